// Edits to a list of marks, each of which returns a new list. A mark opens a topic (depth 0) or a
// sub-topic (depth 1) at an utterance, and keeps its key through every edit.
const foundMarks = meeting.marks.map((mark, key) => ({ ...mark, key }));
let unusedKey = foundMarks.length;
const newMark = (index, depth) => ({ index, depth, title: "", summary: "", key: unusedKey++ });

// Sub-topics must cover their topic, so the first one starts with it. A lone blank one is dropped.
function tidied(marks) {
  const sorted = marks.toSorted((a, b) => a.index - b.index || a.depth - b.depth);
  return sorted.flatMap((mark, place) => {
    const [before, after] = [sorted[place - 1], sorted[place + 1]];
    if (!mark.depth) {
      return after?.depth && after.index > mark.index ? [mark, newMark(mark.index, 1)] : [mark];
    }
    const isLone = before.index === mark.index && !after?.depth;
    return isLone && !mark.title && !mark.summary ? [] : [mark];
  });
}

const withMark = (marks, mark) => tidied([...marks, mark]);
const withoutMark = (marks, key) => tidied(marks.filter((mark) => mark.key !== key));
const withText = (marks, key, text) =>
  marks.map((mark) => (mark.key === key ? { ...mark, ...text } : mark));

// A topic takes its first sub-topic along.
const withBoundaryMoved = (marks, from, to) =>
  marks.map((mark) => (mark.index === from ? { ...mark, index: to } : mark));

// The boundaries on either side, between which a boundary can move.
const neighboursOf = (marks, index) => [
  marks.findLast((mark) => mark.index < index)?.index ?? 0,
  marks.find((mark) => mark.index > index)?.index ?? size,
];

// The marks as topics, with everything that the page shows of them.
function topicsOf(marks) {
  let [major, minor] = [0, 0];
  return marks.map((mark, place) => {
    [major, minor] = mark.depth ? [major, minor + 1] : [major + 1, 0];
    let next = place + 1;
    while (marks[next]?.depth > mark.depth) next++;
    const end = marks[next]?.index ?? size;
    const number = minor ? `${major}.${minor}` : `${major}`;
    return {
      ...mark,
      end,
      number,
      subtopics: next - place - 1,
      isMovable: mark.index > 0 && minor !== 1,
      label: oneLine(mark.title) || `Topic ${number}`,
      colour: meeting.colours[(major - 1) % meeting.colours.length],
      place: placeOf(mark.index),
      length: lengthOf(mark.index, end),
    };
  });
}
