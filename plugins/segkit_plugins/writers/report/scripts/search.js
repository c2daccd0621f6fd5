// Search in the transcript. It starts from the reader's place, and gives that place back.
const query = one("#query");
// Only this many matches on each side of the screen are coloured, so a common word costs little.
const COLOURED = 500;
let passages = null;
let matches = [];
let current = 0;
// Where the reader was when they began to type. Stepping to a match gives it up.
let origin = null;

function findMatches() {
  const pattern = patternOf(query.value);
  matches = [];
  if (pattern) {
    passages ??= all(".page p > :is(b, span)").map((node) => ({
      node,
      index: firstIndexIn(node.parentNode),
      folded: fold(node.textContent),
    }));
    for (const { node, index, folded } of passages) {
      for (const { index: start, 0: text } of folded.matchAll(pattern)) {
        matches.push({ node, index, start, end: start + text.length });
      }
    }
  }
  let counting = 0;
  all("#contents .hits").forEach((hits, place) => {
    const before = counting;
    while (matches[counting]?.index < (topics[place + 1]?.index ?? size)) counting++;
    hits.textContent = counting - before || "";
  });
  drawLines(one("#found"), matches.map((match) => edges[match.index]));
}

function rangeOf({ node, start, end }) {
  const range = new Range();
  const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  for (let passed = 0; passed < end && walker.nextNode(); passed += walker.currentNode.length) {
    const text = walker.currentNode;
    if (passed <= start && start < passed + text.length) range.setStart(text, start - passed);
    if (end <= passed + text.length) range.setEnd(text, end - passed);
  }
  return range;
}

function firstMatchFrom(line) {
  const index = firstIndexIn(line.closest("p"));
  return matches.findIndex((match) => match.index >= index);
}

function colourMatches() {
  if (!CSS.highlights) return;
  CSS.highlights.clear();
  if (!matches.length) return;
  const next = firstMatchFrom(firstLineOnScreen());
  const middle = next < 0 ? matches.length : next;
  const near = matches.slice(Math.max(0, middle - COLOURED), middle + COLOURED);
  CSS.highlights.set("match", new Highlight(...near.map(rangeOf)));
  CSS.highlights.set("current", new Highlight(rangeOf(matches[current])));
}
addEventListener("scroll", colourMatches);

function setCurrent(number) {
  current = matches.length ? (number + matches.length) % matches.length : 0;
  const none = query.value.trim() && "No matches";
  one("#count").value = matches.length ? `${current + 1} of ${matches.length}` : none;
}

function showMatch(number) {
  setCurrent(number);
  if (matches.length) reveal(rangeOf(matches[current]).startContainer.parentNode);
  colourMatches();
}

function search() {
  origin ??= placeNow();
  findMatches();
  returnTo(origin);
  showMatch(Math.max(0, firstMatchFrom(origin.line)));
  if (!query.value) origin = null;
}
query.oninput = search;

function stepBy(step) {
  if (!matches.length) return;
  origin = null;
  showMatch(current + step);
}
actions.previousMatch = () => stepBy(-1);
one("#search").onsubmit = (event) => {
  event.preventDefault();
  stepBy(1);
};
query.onblur = () => (origin = null);
query.onkeydown = (event) => {
  if (event.key === "Escape") {
    event.preventDefault();
    query.value = "";
    search();
    transcript.focus({ preventScroll: true });
  } else if (event.key === "Enter" && event.shiftKey) {
    event.preventDefault();
    stepBy(-1);
  }
};

addEventListener("edited", () => {
  passages = null;
  findMatches();
  setCurrent(current);
  colourMatches();
});

// A folder's index links to "#topic-3&find=words". The topic may have those words apart.
function searchFromAddress() {
  const [id, words] = location.hash.slice(1).split(/&(?=find=)/);
  const topic = words && topics.find((topic) => sectionOf(topic).id === id);
  if (!topic) return;
  goToTopic(topic);
  const phrase = new URLSearchParams(words).get("find");
  const isInside = (match) => match.index >= topic.index && match.index < topic.end;
  for (const attempt of [phrase, ...phrase.split(/\s+/).sort((a, b) => b.length - a.length)]) {
    query.value = attempt;
    findMatches();
    if (matches.some(isInside)) return showMatch(matches.findIndex(isInside));
  }
  setCurrent(0);
}
addEventListener("hashchange", searchFromAddress);
searchFromAddress();
