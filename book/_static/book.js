// What the book's pages do beyond the theme. They can be read without any of it.
"use strict";

// Mark each of `texts` in `root`, even where one runs across links or coloured code.
function highlight(root, texts) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes = [];
  let whole = "";
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.parentElement.closest(".math, .headerlink, .explorer, .hide > summary, style, script")) continue;
    nodes.push({ node, start: whole.length, end: (whole += node.data).length });
  }
  const escaped = texts.map((text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/\s+/g, "\\s+"));
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])(?:${escaped.join("|")})(?![\\p{L}\\p{N}])`, "giu");
  // From last to first, so that splitting a node leaves the earlier places true.
  for (const hit of [...whole.matchAll(pattern)].reverse()) {
    const [from, to] = [hit.index, hit.index + hit[0].length];
    for (const { node, start, end } of nodes.filter(({ start, end }) => start < to && end > from)) {
      const range = new Range();
      range.setStart(node, Math.max(from, start) - start);
      range.setEnd(node, Math.min(to, end) - start);
      range.surroundContents(Object.assign(document.createElement("span"), { className: "highlighted" }));
    }
  }
  return [...root.querySelectorAll(".highlighted")];
}

// A search result's address says what to find, and in which section.
async function landOnPassage(article, ready) {
  const texts = new URLSearchParams(location.search).getAll("find").filter((text) => text.trim());
  if (!texts.length) return;
  const section = document.getElementById(decodeURIComponent(location.hash.slice(1))) ?? article;
  const marks = highlight(article, texts).filter(
    (mark) => section.compareDocumentPosition(mark) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  const first = marks.find((mark) => mark.textContent.toLowerCase() === texts[0] && section.contains(mark)) ?? marks[0];
  if (!first) return;
  for (const fold of article.querySelectorAll("details")) fold.open ||= fold.contains(first);
  await ready;
  history.replaceState(null, "", location.pathname + location.hash);
  first.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  first.classList.add("landed");
}

// An explorer loads one frame until it is touched, and then has all the others ready.
function prepareFrames(explorer) {
  const load = () => {
    for (const frame of explorer.querySelectorAll("img[loading=lazy]")) {
      Object.assign(frame, { loading: "eager", decoding: "sync" });
      frame.decode().catch(() => {}); // the browser reports a missing picture itself
    }
  };
  for (const touch of ["pointerenter", "focusin", "input"]) explorer.addEventListener(touch, load, { once: true });
}

// An equation in a sentence cannot be wider than the line, so a long one breaks at its operators.
function breakAtOperators(equation) {
  let term;
  for (const symbol of [...equation.children]) {
    if (!term || symbol.matches("mjx-mo[space]")) term = equation.appendChild(document.createElement("span"));
    term.append(symbol);
  }
  equation.classList.add("broken");
}

// A displayed equation shrinks, to 80% at most. Whatever is still too wide is shaded where it goes on.
function fitWideBoxes(article) {
  const shade = (box) => {
    box.classList.toggle("more-left", box.scrollLeft > 2);
    box.classList.toggle("more-right", box.scrollWidth - box.clientWidth - box.scrollLeft > 2);
  };
  const fit = (box) => {
    const equation = box.querySelector(":scope > mjx-container > mjx-math");
    if (equation && box.matches("div.math") && box.clientWidth) {
      const natural = equation.getBoundingClientRect().width / (parseFloat(box.style.fontSize) || 1);
      const scale = Math.max(0.8, Math.min(1, (box.clientWidth - 4) / natural));
      box.style.fontSize = `${Math.floor(scale * 50) / 50}em`;
    } else if (equation?.matches(":not(.broken)") && box.scrollWidth > box.clientWidth + 2) {
      breakAtOperators(equation);
    }
    shade(box);
    if (box.matches(".more-left, .more-right")) box.tabIndex = 0;
  };
  const observer = new ResizeObserver((changes) => requestAnimationFrame(() => changes.forEach(({ target }) => fit(target))));
  for (const box of article.querySelectorAll(".math, pre, .output:not(:has(.explorer)), .apa-table > [role=group], .pst-scrollable-table-container")) {
    if (getComputedStyle(box).overflowX === "visible") continue;
    observer.observe(box);
    box.addEventListener("scroll", () => shade(box), { passive: true });
  }
}

// A page opened from a folder can neither download a neighbouring file nor read it, but it may run
// a script. So each notebook has a twin that calls this (see coursebook/build/downloads.py).
function saveNotebook(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

function offerDownload(link) {
  link.download = "";
  link.removeAttribute("target");
  if (location.protocol !== "file:") return;
  link.addEventListener("click", (click) => {
    click.preventDefault();
    document.head.append(Object.assign(document.createElement("script"), { src: `${link.href}.js` }));
  });
}

document.addEventListener("DOMContentLoaded", () => {
  const article = document.querySelector("article.bd-article");
  if (!article) return;
  const ready = new Promise((loaded) => addEventListener("load", loaded))
    .then(() => window.MathJax?.startup?.promise)
    .then(() => document.fonts.ready)
    .then(() => fitWideBoxes(article));
  landOnPassage(article, ready);
  article.querySelectorAll(".explorer").forEach(prepareFrames);
  document.querySelectorAll("a.btn-download-notebook-button").forEach(offerDownload);
});
