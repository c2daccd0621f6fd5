// What a search ignores: case, Latin accents, the kind of apostrophe, and how words are joined.

// Folding keeps every offset.
const fold = (text) =>
  text
    .replace(/[\u00c0-\u024f\u1e00-\u1eff]/g, (letter) => letter.normalize("NFD")[0])
    .replaceAll("\u2019", "'")
    .toLowerCase()
    .replaceAll("\u03c2", "\u03c3");

const JOINER = "[\\s\\p{Pd}_]";

// "EIP-8024" finds "EIP 8024" and "EIP8024", and "e-mail" finds "email". "1 5" does not find "15".
function patternOf(query) {
  const literal = fold(query.normalize().trim()).replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  const gaps = /(?<=\S)[\s\p{Pd}_]+(?=\S)|(?<=\p{L})(?=\d)|(?<=\d)(?=\p{L})/gu;
  const source = literal.replace(gaps, (gap, at) => {
    const digits = [literal[at - 1], literal[at + gap.length]].filter((c) => /\d/.test(c)).length;
    const isOptional = digits === 1 || (digits === 0 && !/\s/.test(gap));
    return JOINER + (isOptional ? "*" : "+");
  });
  return source ? new RegExp(source, "gu") : null;
}
