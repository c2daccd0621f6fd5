// The transcript's elements. A page holds paragraphs, and a paragraph has a line for each utterance.
const LINE = ".page p > span > span";
const lines = all(LINE);
const lineIndex = new Map(lines.map((line, index) => [line, index]));
const pages = document.getElementsByClassName("page");
const firstIndexIn = (node) => lineIndex.get(one(LINE, node));

// The lines at which an edit has split a paragraph.
const splits = new Set();

function withFollowing(node) {
  const siblings = [...node.parentNode.children];
  return siblings.slice(siblings.indexOf(node));
}

function splitParagraph(index) {
  const line = lines[index];
  const paragraph = line.closest("p");
  const rest = paragraph.cloneNode(true);
  rest.lastElementChild.replaceChildren(...withFollowing(line));
  one("small", rest)?.replaceChildren(placeOf(index));
  paragraph.after(rest);
  splits.add(index);
}

function rejoinParagraph(index) {
  const page = lines[index].closest(".page");
  const paragraph = lines[index].closest("p");
  lines[index - 1].after(...withFollowing(lines[index]));
  paragraph.remove();
  if (!page.children.length) page.remove();
  splits.delete(index);
}

function startPageAt(index) {
  if (lines[index].previousElementSibling) splitParagraph(index);
  let first = lines[index].closest("p");
  if (first.previousElementSibling?.matches(".mark")) first = first.previousElementSibling;
  if (!first.previousElementSibling) return;
  const page = first.parentNode;
  const rest = page.cloneNode();
  rest.append(...withFollowing(first));
  page.after(rest);
  for (const part of [page, rest]) part.style.setProperty("--rows", part.children.length);
}

// Makes a page start at each of the indices, and mends the paragraphs that need no split any more.
function startPagesAt(indices) {
  for (const index of splits) if (!indices.has(index)) rejoinParagraph(index);
  for (const index of indices) startPageAt(index);
}
