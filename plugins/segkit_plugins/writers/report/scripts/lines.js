// The selected line, and the tools that play it or start a topic at it.
const lineTools = one("#line-tools");
const lineTool = (action) => one(`[data-action=${action}]`, lineTools);
let selected = null;

// The topics whose start could move to the selected line. A sub-topic's topic comes before it.
const currentTopic = () => topics.find((topic) => topic.index === topicAt(selected).index);
const nextTopic = () => topics.find((topic) => topic.index > selected);
const canStart = (depth) => !marks.some((m) => m.index === selected && m.depth <= depth);

function drawLineTools() {
  lineTools.hidden = selected === null;
  if (selected === null) return;
  one("small", lineTools).textContent = placeOf(selected);
  lineTool("addTopic").disabled = !canStart(0);
  lineTool("addSubtopic").disabled = !canStart(1);
  for (const [action, topic] of [["moveCurrent", currentTopic()], ["moveNext", nextTopic()]]) {
    lineTool(action).hidden = !topic?.isMovable || !canStart(1);
    lineTool(action).textContent = `Move ${topic?.number} here`;
    lineTool(action).title = `Move the start of “${topic?.label}” to this line`;
  }
}
addEventListener("edited", drawLineTools);

function selectLine(index) {
  lines[selected]?.classList.remove("selected");
  selected = index;
  drawLineTools();
  if (index === null) return;
  lines[index].classList.add("selected");
  lines[index].tabIndex = -1;
  lines[index].focus({ preventScroll: true });
  reveal(lines[index]);
}

actions.deselect = () => {
  if (lineTools.contains(document.activeElement)) lines[selected].focus({ preventScroll: true });
  selectLine(null);
};
actions.playLine = () => play(selected);

transcript.addEventListener("click", ({ target }) => {
  const paragraph = target.closest(".page p");
  // Someone who drags over words wants to copy them.
  if (!paragraph || !getSelection().isCollapsed) return;
  const index = lineIndex.get(target.closest(LINE)) ?? firstIndexIn(paragraph);
  selectLine(index === selected ? null : index);
});
