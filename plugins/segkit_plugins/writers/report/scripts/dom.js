// Finding elements, and running the action that a button names.
document.documentElement.classList.add("live");

const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const copyOf = (name) =>
  document.importNode(one(`#${name}-template`).content.firstElementChild, true);
const counted = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

const actions = {};
addEventListener("click", ({ target }) => {
  const button = target.closest("[data-action]");
  if (button) actions[button.dataset.action](button);
});
