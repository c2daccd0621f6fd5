// The keyboard. Every key works from the reader's place, and none loses it.
const hasLineOnScreen = () => selected !== null && isOnScreen(lines[selected]);

function topicInHand() {
  if (hasLineOnScreen()) return topicAt(selected);
  const focused = document.activeElement;
  return (isOnScreen(focused) && topicOf(focused)) || (topicBeingRead() ?? topics[0]);
}

function stepToTopic(step) {
  const topic = topics[topics.indexOf(topicBeingRead()) + step];
  if (!topic) return;
  selectLine(null);
  goToTopic(topic);
}

function stepToLine(step) {
  const index = hasLineOnScreen() ? selected + step : lineIndex.get(firstLineOnScreen());
  if (lines[index]) selectLine(index);
}

const KEYS = {
  "/": () => {
    query.focus({ preventScroll: true });
    query.select();
  },
  j: () => stepToTopic(1),
  k: () => stepToTopic(-1),
  n: () => stepToLine(1),
  p: () => stepToLine(-1),
  b: () => selected !== null && actions.addTopic(),
  r: () => rename(topicInHand()),
  l: () => (video.paused ? play(hasLineOnScreen() ? selected : topicInHand().index) : video.pause()),
  u: actions.undo,
  U: actions.redo,
};
const CONTROL_KEYS = { z: actions.undo, Z: actions.redo, y: actions.redo, s: actions.download };

// Left alone, Tab would go on from an element that the reader has scrolled away from.
function tabFromPlace(event) {
  const focused = document.activeElement;
  if (focused.closest("#bar, #dock") || !topicBeingRead()) return;
  if (focused === transcript && event.shiftKey) return;
  if (focused === lines[selected] && hasLineOnScreen() && !event.shiftKey) {
    one(FIRST_CHOICE, lineTools).focus();
  } else if (focused === document.body || topOf(focused) < 0 || topOf(focused) > innerHeight) {
    selectLine(lineIndex.get(firstLineOnScreen()));
  } else return;
  event.preventDefault();
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.defaultPrevented || event.isComposing || event.altKey || one("dialog[open]")) return;
  if (key === "Tab") return tabFromPlace(event);
  if (key === "Escape") return one(".panel") ? closePanel() : actions.deselect();
  const hasControl = event.ctrlKey || event.metaKey;
  if (target.matches("input, textarea") && !(hasControl && key === "s")) return;
  const action = hasControl ? CONTROL_KEYS[event.shiftKey ? key.toUpperCase() : key] : KEYS[key];
  if (!action) return;
  event.preventDefault();
  action();
});
