// The controls that rename topics, and that add, move and remove boundaries.
const OFFERS = 3;
const topicWith = (key) => topics.find((topic) => topic.key === key);

// At most one panel is open, under the heading of its topic.
function closePanel() {
  const panel = one(".panel");
  if (panel?.contains(document.activeElement)) panel.closest(".topic").focus({ preventScroll: true });
  panel?.remove();
}
actions.closePanel = closePanel;
addEventListener("edited", closePanel);

// A title that is being typed is applied, and not lost, when the reader turns to something else.
const applyTyping = () => one("form.panel")?.requestSubmit();
addEventListener("click", ({ target }) => {
  if (target.closest("[data-action]") && !target.closest(".panel")) applyTyping();
}, { capture: true });

function openPanel(topic, panel, focused) {
  applyTyping();
  closePanel();
  one("header", sectionOf(topic)).after(panel);
  reveal(one("header", sectionOf(topic)));
  panel.scrollIntoView({ block: "nearest" });
  one(focused, panel).focus({ preventScroll: true });
}

function rename(topic) {
  const form = copyOf("rename");
  const { label, summary } = form.elements;
  const shown = { title: oneLine(topic.title), summary: oneLine(topic.summary) };
  label.value = shown.title;
  label.placeholder = `Topic ${topic.number}`;
  summary.value = shown.summary;
  summary.parentNode.hidden = !shown.summary;
  form.onsubmit = (event) => {
    event.preventDefault();
    const typed = { title: oneLine(label.value), summary: oneLine(summary.value) };
    const changed = Object.entries(typed).filter(([name, text]) => text !== shown[name]);
    closePanel();
    edit(withText(marks, topic.key, Object.fromEntries(changed)), topic.index);
  };
  openPanel(topic, form, "input");
  label.select();
}
actions.rename = (button) => rename(topicOf(button));

function add(index, depth) {
  applyTyping();
  const mark = newMark(index, depth);
  selectLine(null);
  edit(withMark(marks, mark), index);
  rename(topicWith(mark.key));
}
actions.addTopic = () => canStart(0) && add(selected, 0);
actions.addSubtopic = () => add(selected, 1);

function move(topic, index) {
  selectLine(null);
  edit(withBoundaryMoved(marks, topic.index, index), index);
  sectionOf(topic).focus({ preventScroll: true });
  reveal(one("header", sectionOf(topic)));
}
actions.moveCurrent = () => move(currentTopic(), selected);
actions.moveNext = () => move(nextTopic(), selected);

actions.join = (button) => {
  const { key, index } = topicOf(button);
  edit(withoutMark(marks, key), index);
  selectLine(index);
};

// The likeliest places strictly between two positions, each at least `gap` from the others.
function likeliestBetween(low, high, gap, isTaken) {
  const places = [];
  for (const index of meeting.likeliest) {
    if (places.length === OFFERS) break;
    const isApart = places.every((place) => Math.abs(edges[place] - edges[index]) >= gap);
    if (edges[index] > low && edges[index] < high && isApart && !isTaken(index)) places.push(index);
  }
  return places;
}

function offersPanel(places, choose) {
  const panel = copyOf("offers");
  one("p", panel).textContent = places.length
    ? "Choose one of the likeliest places, or select any line of the transcript."
    : "There is no place to suggest. Select any line of the transcript.";
  for (const index of places.toSorted((a, b) => a - b)) {
    const offer = copyOf("offer");
    one("small", offer).textContent = placeOf(index);
    one("span", offer).textContent = lines.slice(index, index + 5).map((l) => l.textContent).join("");
    one("em", offer).hidden = index !== places[0] || places.length === 1;
    offer.onclick = () => choose(index);
    one(".offers", panel).append(offer);
  }
  return panel;
}
const FIRST_CHOICE = "button:enabled:not([hidden])";

actions.offerSplits = (button) => {
  const { index, end, depth, key } = topicOf(button);
  const gap = (edges[end] - edges[index]) / 12;
  const places = likeliestBetween(edges[index] + gap, edges[end] - gap, gap, () => false);
  const panel = offersPanel(places, (place) => add(place, depth));
  for (const step of all("[data-action^=move]", panel)) step.hidden = true;
  openPanel(topicWith(key), panel, FIRST_CHOICE);
};

// A likely place that is nearer to another boundary is an alternative to that one.
function offerMoves(topic) {
  const [before, after] = neighboursOf(marks, topic.index);
  const [low, high] = [before, after].map((index) => (edges[index] + edges[topic.index]) / 2);
  const places = likeliestBetween(low, high, 0, (index) => index === topic.index);
  const panel = offersPanel(places, (place) => move(topic, place));
  one("[data-action=moveEarlier]", panel).disabled = topic.index - 1 === before;
  one("[data-action=moveLater]", panel).disabled = topic.index + 1 === after;
  openPanel(topic, panel, FIRST_CHOICE);
}
actions.offerMoves = (button) => offerMoves(topicOf(button));

// The button stays under the pointer and keeps the focus, so that it can be pressed again.
function moveBy(step, button) {
  const topic = topicOf(button);
  const top = topOf(button);
  move(topic, topic.index + step);
  offerMoves(topicWith(topic.key));
  const again = one(`.panel [data-action=${button.dataset.action}]`);
  scrollBy(0, topOf(again) - top);
  again.focus({ preventScroll: true });
}
actions.moveEarlier = (button) => moveBy(-1, button);
actions.moveLater = (button) => moveBy(1, button);
