// The current marks and topics, and the way back. Every change fires the event "edited".
let marks = foundMarks;
let topics = topicsOf(marks);
const earlier = [];
const later = [];

const areSame = (some, others) => {
  const content = (list) => JSON.stringify(list, ["index", "depth", "title", "summary"]);
  return content(some) === content(others);
};

function setMarks(next) {
  marks = next;
  topics = topicsOf(marks);
  dispatchEvent(new Event("edited"));
}

// `index` is where the edit happens, so that undoing it can show the place.
function edit(next, index) {
  if (areSame(next, marks)) return;
  earlier.push({ marks, index });
  later.length = 0;
  setMarks(next);
}

function travel(from, to) {
  const step = from.pop();
  if (!step) return;
  to.push({ marks, index: step.index });
  setMarks(step.marks);
  dispatchEvent(new CustomEvent("revisited", { detail: step.index }));
}
actions.undo = () => travel(earlier, later);
actions.redo = () => travel(later, earlier);

const topicAt = (index) => topics.findLast((topic) => topic.index <= index);
