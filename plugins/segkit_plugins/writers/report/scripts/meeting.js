// The data that the page was written with, and places on its axis. An index counts utterances.
const meeting = JSON.parse(one("#meeting").textContent);
const { edges, unit } = meeting;
const size = edges.length - 1;
const isTimed = unit === "seconds";

// No recording lasts a year, so a later start time must be a Unix timestamp.
const recordingStart = edges[0] > 365 * 24 * 3600 ? edges[0] : 0;

const percentAt = (position) => (100 * (position - edges[0])) / (edges[size] - edges[0]);
const indexAt = (position) =>
  Math.max(0, edges.findLastIndex((edge, index) => index < size && edge <= position));

const placeOf = (index) =>
  isTimed ? clock(edges[index]) : `${unit.slice(0, -1)} ${(edges[index] + 1).toLocaleString("en")}`;

function lengthOf(start, end) {
  const length = Math.trunc(edges[end]) - Math.trunc(edges[start]);
  return isTimed ? clock(length) : counted(length, unit.slice(0, -1));
}
