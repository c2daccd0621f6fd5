// Text and times, spelt as segkit's writers spell them.
const CONTROL = /[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]/gu;

const oneLine = (text) =>
  text.replace(CONTROL, " ").split(/[^\S\ufeff]+/).filter(Boolean).join(" ");

function clock(seconds) {
  const whole = Math.trunc(Math.abs(seconds));
  const parts = [Math.trunc(whole / 3600), Math.trunc(whole / 60) % 60, whole % 60];
  const [first, ...rest] = parts[0] ? parts : parts.slice(1);
  const sign = seconds <= -1 ? "-" : "";
  return sign + [first, ...rest.map((part) => String(part).padStart(2, "0"))].join(":");
}
