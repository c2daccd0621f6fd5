// Where the reader is. The contents and the address follow, and the place can be kept and restored.
const topOf = (node) => node.getBoundingClientRect().top;
const barHeight = () => one("#bar").offsetHeight;
const dockTop = () => Math.min(innerHeight, topOf(one("#dock")));
const isOnScreen = (node) => topOf(node) >= barHeight() && topOf(node) < dockTop() - 24;

// There is none above the transcript.
const topicBeingRead = () => topics.findLast((topic) => topOf(sectionOf(topic)) < barHeight() + 40);

function firstLineOnScreen() {
  const top = barHeight();
  for (const page of pages) {
    if (page.getBoundingClientRect().bottom <= top) continue;
    const line = all(LINE, page).find((line) => topOf(line) >= top);
    if (line) return line;
  }
  return lines.at(-1);
}

// Far pages of a long transcript have only a guessed height, which would shift the target of a jump.
function layOutAround(node) {
  const list = [...pages];
  const isAfter = (page) => node.compareDocumentPosition(page) & Node.DOCUMENT_POSITION_FOLLOWING;
  const next = list.findLastIndex((page) => !isAfter(page)) + 1;
  for (const page of list.slice(Math.max(0, next - 3), next + 2)) page.classList.add("laid-out");
}
addEventListener("click", ({ target }) => {
  const linked = document.getElementById(target.closest("a")?.hash.slice(1));
  if (linked) layOutAround(linked);
});

// A line marks the place, since the height of a long transcript changes as it is laid out.
function placeNow() {
  const line = firstLineOnScreen();
  return { line, top: topOf(line) };
}

function returnTo({ line, top }) {
  layOutAround(line);
  scrollBy(0, topOf(line) - top);
}

function reveal(node) {
  layOutAround(node);
  if (!isOnScreen(node)) node.scrollIntoView({ block: "center" });
}

function goToTopic(topic) {
  layOutAround(sectionOf(topic));
  sectionOf(topic).focus({ preventScroll: true });
  sectionOf(topic).scrollIntoView();
  followReader();
}

function followReader() {
  const topic = topicBeingRead();
  const contents = one("#contents");
  const entry = all("ol a", contents)[topics.indexOf(topic)];
  const current = one("[aria-current]", contents) ?? undefined;
  if (entry === current) return;
  current?.removeAttribute("aria-current");
  entry?.setAttribute("aria-current", "true");
  if (entry) contents.scrollTop = entry.offsetTop - contents.clientHeight / 2;
  const address = new URL(location);
  // An address such as #timeline is still right above the transcript.
  if (topic || address.hash.startsWith("#topic-")) address.hash = topic ? sectionOf(topic).id : "";
  history.replaceState(null, "", address);
}
addEventListener("scroll", followReader);
addEventListener("edited", followReader);

addEventListener("revisited", ({ detail: index }) => {
  const section = sectionOf(topicAt(index));
  reveal(topicAt(index).index === index ? one("header", section) : lines[index]);
});
