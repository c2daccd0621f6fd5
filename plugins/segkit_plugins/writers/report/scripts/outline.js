// Redraws the topics after an edit: in the transcript, in the contents and on the timeline.
const transcript = one("#transcript");
const foundTopics = topics;
const sections = new Map(all(".topic").map((section, key) => [key, section]));
const sectionOf = (topic) => sections.get(topic.key);
const topicOf = (node) => topics.find((topic) => sectionOf(topic).contains(node));

function fill(node, topic) {
  for (const slot of all("[data-show]", node)) slot.textContent = oneLine(topic[slot.dataset.show]);
  node.classList.toggle("sub", topic.depth > 0);
  node.style.setProperty("--colour", topic.colour);
  node.style.setProperty("--from", percentAt(edges[topic.index]));
  node.style.setProperty("--to", percentAt(edges[topic.end]));
  if (node.title) node.title = topic.label;
  (node.closest("a") ?? one("a", node))?.setAttribute("href", `#topic-${topic.number}`);
  return node;
}

// What segkit said of a topic is shown only while it is still true.
function drawSection(topic) {
  if (!sectionOf(topic)) sections.set(topic.key, copyOf(`section-${topic.depth}`));
  const section = fill(sectionOf(topic), topic);
  const found = foundTopics[topic.key];
  const hasMoved = found?.index !== topic.index;
  section.id = `topic-${topic.number}`;
  const shown = {
    ".evidence": !hasMoved && topic.isMovable,
    ".keywords": !hasMoved && found.end === topic.end,
    ".placed": hasMoved && topic.isMovable,
    ".movable": topic.isMovable,
  };
  for (const [selector, isShown] of Object.entries(shown)) {
    for (const node of all(selector, section)) node.hidden = !isShown;
  }
  return section;
}

// Only what must move is moved, so that the rest keeps its layout and its focus.
function setChildren(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  children.forEach((child, place) => {
    if (parent.children[place] !== child) parent.insertBefore(child, parent.children[place] ?? null);
  });
}

function drawTranscript() {
  startPagesAt(new Set(topics.map((topic) => topic.index)));
  const pagesOf = new Map(topics.map((topic) => [topic, []]));
  for (const page of pages) pagesOf.get(topicAt(firstIndexIn(page))).push(page);
  setChildren(transcript, topics.map(drawSection));
  for (const [topic, own] of pagesOf) setChildren(one(".speech", sectionOf(topic)), own);
}

addEventListener("edited", () => {
  drawTranscript();
  for (const list of all("[data-list]")) {
    const { list: name, depth } = list.dataset;
    const listed = topics.filter((topic) => !depth || topic.depth === Number(depth));
    list.replaceChildren(...listed.map((topic) => fill(copyOf(name), topic)));
  }
  const count = topics.filter((topic) => !topic.depth).length;
  one("#topic-count").textContent = counted(count, "topic");
  for (const lane of all(".subtopics")) lane.hidden = count === topics.length;
  for (const card of all(".as-found")) card.hidden = !areSame(marks, foundMarks);
});
