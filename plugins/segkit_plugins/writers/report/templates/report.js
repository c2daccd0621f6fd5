"use strict";
const one = (selector) => document.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
for (const control of all(".scripted")) control.hidden = false;

const topics = all(".topic");
const entries = all("nav a");
const query = one("#query");

// Timeline: zoom about the middle, and click a lane to read what was said there.
const scroller = one("#scroller");
let zoom = 1;
function zoomBy(factor) {
  const middle = (scroller.scrollLeft + scroller.clientWidth / 2) / scroller.scrollWidth;
  zoom = Math.min(64, Math.max(1, zoom * factor));
  scroller.style.setProperty("--zoom", zoom);
  scroller.scrollLeft = middle * scroller.scrollWidth - scroller.clientWidth / 2;
}
one("#zoom-in").onclick = () => zoomBy(2);
one("#zoom-out").onclick = () => zoomBy(0.5);
one("#signals").onclick = (event) => {
  const box = event.currentTarget.getBoundingClientRect();
  const x = (100 * (event.clientX - box.left)) / box.width;
  const paragraphs = all("[data-x]");
  const target = paragraphs.findLast((paragraph) => paragraph.dataset.x <= x) ?? paragraphs[0];
  target.tabIndex = -1;
  target.focus({ preventScroll: true, focusVisible: true });
  target.scrollIntoView();
};

// Search ignores case, Latin accents and the kind of apostrophe. Folding keeps every offset.
const fold = (text) =>
  text
    .replace(/[\u00c0-\u024f\u1e00-\u1eff]/g, (letter) => letter.normalize("NFD")[0])
    .replaceAll("\u2019", "'")
    .toLowerCase()
    .replaceAll("\u03c2", "\u03c3");
const pages = new Map(all(".page").map((page) => [page, { passages: null, near: false }]));
let needle = "";
let matches = [];
let current = 0;

function passagesOf(page) {
  return (pages.get(page).passages ??= all("[data-x] > :is(b, span)", page).map((node) => ({
    node, page, text: node.textContent, folded: fold(node.textContent), offsets: [], shown: "",
  })));
}

// Matches are marked only near the screen, so a common word costs little in a long meeting.
function paint(page) {
  for (const passage of pages.get(page).passages ?? []) {
    const { node, text, offsets } = passage;
    const wanted = offsets.length ? needle : "";
    if (passage.shown === wanted) continue;
    passage.shown = wanted;
    node.replaceChildren();
    let end = 0;
    for (const offset of offsets) {
      const mark = document.createElement("mark");
      mark.textContent = text.slice(offset, offset + needle.length);
      node.append(text.slice(end, offset), mark);
      end = offset + needle.length;
    }
    node.append(text.slice(end));
  }
}
const nearScreen = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) {
    pages.get(target).near = isIntersecting;
    if (isIntersecting) paint(target);
  }
}, { rootMargin: "100%" });
for (const page of pages.keys()) nearScreen.observe(page);

function search() {
  needle = fold(query.value.normalize().trim().replace(/\s+/g, " "));
  matches = [];
  const places = new Set();
  topics.forEach((topic, number) => {
    const before = matches.length;
    for (const passage of all(".page", topic).flatMap(passagesOf)) {
      passage.offsets = [];
      let offset = needle ? passage.folded.indexOf(needle) : -1;
      if (offset >= 0) places.add(Number(passage.node.parentNode.dataset.x).toFixed(2));
      for (; offset >= 0; offset = passage.folded.indexOf(needle, offset + needle.length)) {
        matches.push([passage, passage.offsets.push(offset) - 1]);
      }
    }
    entries[number].querySelector(".hits").textContent = matches.length - before || "";
  });
  one("#found").setAttribute("d", [...places].map((x) => `M${x} 0v1`).join(""));
  for (const [page, { near }] of pages) if (near) paint(page);
  showMatch(0);
}

function showMatch(number) {
  one("mark.current")?.classList.remove("current");
  if (!matches.length) {
    one("#count").value = needle && "No matches";
    return;
  }
  current = (number + matches.length) % matches.length;
  one("#count").value = `${current + 1} of ${matches.length}`;
  const [passage, place] = matches[current];
  paint(passage.page);
  const mark = passage.node.children[place];
  mark.classList.add("current");
  mark.scrollIntoView({ block: "center" });
}
query.oninput = search;
one("#previous").onclick = () => showMatch(current - 1);
one("#search").onsubmit = (event) => {
  event.preventDefault();
  showMatch(current + 1);
};
query.onkeydown = (event) => {
  if (event.key === "Escape") {
    query.value = "";
    search();
    one("#transcript").focus({ preventScroll: true });
  } else if (event.key === "Enter" && event.shiftKey) {
    event.preventDefault();
    showMatch(current - 1);
  }
};

// The contents follow the reader, who can step between topics.
const reading = () => topics.findLastIndex((topic) => topic.getBoundingClientRect().top < 100);
addEventListener("scroll", () => {
  const entry = entries[reading()];
  if (entry?.hasAttribute("aria-current")) return;
  one("nav [aria-current]")?.removeAttribute("aria-current");
  if (!entry) return;
  entry.setAttribute("aria-current", "true");
  one("nav").scrollTop = entry.offsetTop - one("nav").clientHeight / 2;
});
addEventListener("keydown", (event) => {
  if (event.target === query || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/") {
    event.preventDefault();
    query.focus();
    query.select();
  } else if (event.key === "j" || event.key === "k") {
    // The last topics may be too short to reach the top, so a focused one on the screen counts.
    const focused = topics.indexOf(document.activeElement);
    const top = topics[focused]?.getBoundingClientRect().top;
    const from = top >= 0 && top < innerHeight ? focused : reading();
    const topic = topics[from + (event.key === "j" ? 1 : -1)];
    topic?.focus({ preventScroll: true });
    topic?.scrollIntoView();
  }
});
