// Make each slide's body as large as fits. What does not fit at the floor goes on to another slide.
"use strict";

const TEXT_SIZES = [34, 32, 30, 28, 26]; // px; code and tables are at least 0.8 of it
const MOST_ENLARGED = 1.6; // beyond this, a chart's pixels show
const NARROWEST_CAPTION = 300;

const tooWide = (body) => [body, ...body.querySelectorAll("pre")].some((box) => box.scrollWidth > box.clientWidth + 1);
const tooTall = (body) => body.scrollHeight > body.clientHeight + 1;

// Find the largest chart that leaves room for its words, below it or else beside it.
function placeChart(figure, body) {
  const { naturalWidth, naturalHeight } = figure.querySelector("img");
  const room = body.clientWidth;
  for (let width = Math.min(room, naturalWidth * MOST_ENLARGED); width > 100; width -= 12) {
    const height = (width * naturalHeight) / naturalWidth;
    if (height > body.clientHeight) continue;
    figure.style.cssText = `--width: ${width}px; --height: ${height}px`;
    for (const beside of [false, room - width >= NARROWEST_CAPTION]) {
      figure.classList.toggle("beside", beside);
      if (figure.offsetHeight <= body.clientHeight) return;
    }
  }
}

// Where a body could be cut, in order: between blocks, and then between rows, lines and sentences.
function* cuts(body, fine) {
  const walker = document.createTreeWalker(body, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  const blocks = fine ? "tbody > tr + tr" : ":is(.body, .admonition, .cell, .cell_output, ul, ol) > * + *";
  for (let node; (node = walker.nextNode()); ) {
    if (node.parentElement.closest("figure, .math")) continue;
    if (node.matches?.(blocks)) yield [node.parentNode, [...node.parentNode.childNodes].indexOf(node)];
    if (!fine || !node.data || node.parentElement.closest("table")) continue;
    const ends = node.parentElement.closest("pre") ? /\n/g : /[.?!] (?=[A-Z])/g;
    for (const end of node.data.matchAll(ends)) yield [node, end.index + end[0].length];
  }
}

// Move what lies past the last good cut to a new slide, and return that slide.
function carryOver(section, body) {
  const { top, bottom, height } = body.getBoundingClientRect();
  const kept = (cut) => {
    const range = new Range();
    range.setStart(body, 0);
    range.setEnd(...cut);
    return range;
  };
  const end = (cut) => kept(cut).getBoundingClientRect().bottom;
  const fits = (cut) => end(cut) <= bottom - 20;
  // A good cut leaves neither slide nearly empty, and does not part a colon from what it announces.
  const good = (cut) => Math.min(end(cut) - top, top + body.scrollHeight - end(cut)) >= height / 3 && !/:\s*$/.test(kept(cut));
  const coarse = [...cuts(body, false)];
  const cut = coarse.filter(fits).findLast(good) ?? coarse.findLast(fits) ?? [...cuts(body, true)].findLast(fits) ?? coarse[0];
  if (!cut) return;
  const rest = new Range();
  rest.selectNodeContents(body);
  rest.setStart(...cut);
  const head = cut[0].closest?.("table")?.tHead;
  const next = section.cloneNode(true);
  next.querySelector(".body").replaceChildren(rest.extractContents());
  if (head) next.querySelector(".body table").prepend(head.cloneNode(true));
  if (!next.querySelector("h2 .continued")) next.querySelector("h2").insertAdjacentHTML("beforeend", ' <span class="continued">(continued)</span>');
  section.after(next);
  return next;
}

function fit(section) {
  const body = section.querySelector(".body");
  for (const figure of body.querySelectorAll("figure:has(img)")) placeChart(figure, body);
  body.classList.remove("wrapped");
  for (const size of TEXT_SIZES) {
    body.style.fontSize = `${size}px`;
    if (!tooWide(body) && !tooTall(body)) return;
  }
  body.classList.toggle("wrapped", tooWide(body));
  for (const equation of body.querySelectorAll("mjx-container > svg")) equation.style.maxWidth = "100%";
  const next = tooTall(body) && carryOver(section, body);
  if (next) [section, next].forEach(fit);
}
