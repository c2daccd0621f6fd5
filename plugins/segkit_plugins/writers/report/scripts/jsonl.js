// The transcript with the given marks, as segkit's `jsonl` format has it. Each utterance's line is
// copied and never parsed, so that no number in it is rounded or spelt anew.
const LEVELS = ["topic", "subtopic"];

const jsonOf = (text) =>
  JSON.stringify(text).replace(CONTROL, (c) => `\\u${c.charCodeAt().toString(16).padStart(4, "0")}`);
const plainTitle = (title) => title.replace(/^[\s\x1c-\x1f\x85]+|[\s\x1c-\x1f\x85]+$/g, "")
  .toLowerCase().toUpperCase();

function toJsonLines(marks) {
  const rows = one("#utterances").textContent
    .replace(/\\(\\|u003c)/g, (escape, rest) => (rest === "\\" ? escape : "<"))
    .split("\n");
  const addField = (index, name, json) =>
    (rows[index] = `${rows[index].slice(0, -1)}, "${name}": ${json}}`);
  const titles = new Map();
  const repeats = new Map();
  for (const { index, depth, title, summary } of marks) {
    const level = LEVELS[depth];
    addField(index, level, jsonOf(title));
    if (summary) addField(index, `${level}_summary`, jsonOf(summary));
    // A title that repeats the line above would be read as the same topic going on.
    const plain = plainTitle(title);
    titles.set(`${level} ${index}`, plain);
    if (plain && titles.get(`${level} ${index - 1}`) === plain) {
      repeats.set(index, [...(repeats.get(index) ?? []), `"${level}"`]);
    }
  }
  for (const [index, levels] of repeats) addField(index, "opens", `[${levels.join(", ")}]`);
  return rows.join("\n");
}
