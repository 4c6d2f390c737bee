// Start a deck. With ?print-pdf it is a column of pages instead, and with ?handout a hand-out.
"use strict";

const SLIDER_KEYS = ["QW", "ER", "TY", "UI"]; // down and up, for a slide's first slider and so on
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const sliders = (within) => all(".body .explorer input", within);

function showKeys(section) {
  sliders(section).slice(0, SLIDER_KEYS.length).forEach((slider, place) => {
    const [down, up] = SLIDER_KEYS[place];
    slider.insertAdjacentHTML("beforebegin", `<kbd>${down}</kbd>`);
    slider.parentElement.insertAdjacentHTML("beforeend", `<kbd>${up}</kbd>`);
    slider.setAttribute("aria-keyshortcuts", `${down} ${up}`);
  });
}

function move(slider, value) {
  const before = slider.value;
  slider.value = value;
  if (slider.value !== before) slider.dispatchEvent(new Event("input", { bubbles: true }));
}

function bindKeys() {
  SLIDER_KEYS.forEach((pair, place) => [...pair].forEach((key, up) => {
    const description = `Slider ${place + 1} ${up ? "up" : "down"}`;
    Reveal.addKeyBinding({ keyCode: key.charCodeAt(0), key, description }, () => {
      const slider = sliders(Reveal.getCurrentSlide())[place];
      if (slider) move(slider, slider.valueAsNumber + (up ? 1 : -1));
    });
  }));
  // reveal.js ignores the keyboard while an input has the focus.
  addEventListener("keydown", ({ key, target }) => target.type === "range" && !["Tab", "Shift"].includes(key) && target.blur(), true);
  for (const slider of sliders()) slider.setAttribute("data-prevent-swipe", "");
}

// The speaker's window holds copies of the deck in frames. Opened from a folder they have
// different origins, so they share their sliders by messages, through the audience's window.
function shareSliders() {
  const audience = parent === window ? null : parent.opener;
  let speaker, following;
  const tell = (except) => {
    const others = audience ? [audience] : Array.from(speaker ?? []);
    const values = sliders().map((slider) => slider.value);
    for (const other of others) if (other !== except) other.postMessage(JSON.stringify({ sliders: values }), "*");
  };
  addEventListener("input", () => following || tell());
  addEventListener("message", ({ source, data }) => {
    if (audience ? source !== audience : source?.top?.opener !== window) return;
    if (!audience) speaker = source.top;
    const { sliders: values, joined } = JSON.parse(data);
    following = true;
    values?.forEach((value, place) => move(sliders()[place], value));
    following = false;
    if (joined) tell();
    else if (values && !audience) tell(source);
  });
  audience?.postMessage(JSON.stringify({ joined: true }), "*");
}

function moveAnswersToEnd() {
  for (const answer of all("section.answer")) {
    const { number } = answer.previousElementSibling.querySelector(".page").dataset;
    answer.querySelector(".page").dataset.number = `Answer to slide ${number}`;
    answer.parentElement.append(answer);
  }
}

async function start() {
  const query = new URLSearchParams(location.search);
  await MathJax.startup.defaultPageReady();
  await Promise.allSettled(all(".body img").map((image) => image.complete || image.decode()));
  // The speaker's window lacks the style that hides each formula's twin for screen readers.
  for (const twin of all(".notes mjx-assistive-mml")) twin.remove();
  all("section").forEach(showKeys);
  all("section:has(.body)").forEach(fit);
  all(".page").forEach((page, index) => (page.dataset.number = index + 1));
  if (query.has("handout") || query.has("print-pdf")) {
    document.documentElement.classList.add("paper");
    document.documentElement.classList.toggle("handout", query.has("handout"));
    if (query.has("handout")) moveAnswersToEnd();
    return;
  }
  document.querySelector("main").classList.add("reveal");
  await Reveal.initialize({
    width: 1280, height: 720, margin: 0, maxScale: 8, center: false, hash: true, controls: false,
    transition: "none", scrollActivationWidth: null, plugins: [RevealNotes],
  });
  bindKeys();
  shareSliders();
}

window.MathJax = { options: { enableMenu: false }, startup: { pageReady: start } };
