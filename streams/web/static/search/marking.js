// The buttons on a result, and the keys that move among results and press them.

import { onKeys } from "../parts/keys.js";
import { h } from "../shell/dom.js";

const WAYS = { yes: { key: "y", word: "Right" }, no: { key: "n", word: "Wrong" } };

/** `onMark` gets true, false, or null if the mark was taken off. */
export function markButtons(item, mark, onMark) {
  const buttons = Object.entries(WAYS).map(([way, { key, word }]) => {
    const value = way === "yes";
    const onclick = () => {
      onMark((mark = mark === value ? null : value));
      show();
    };
    const names = {
      title: `${word} (${key.toUpperCase()})`,
      "aria-label": `${word}: ${item.name}`,
    };
    return h(`button.${way}`, { "data-key": key, ...names, onclick });
  });
  const show = () => buttons.forEach((one, at) => (one.ariaPressed = mark === !at));
  show();
  return buttons;
}

export function hitKeys(view) {
  const current = () => document.activeElement.closest(".hit");
  const press = (key) => () => current()?.querySelector(`[data-key="${key}"]`)?.click();
  const move = (across, down) => () => {
    const hits = [...document.querySelectorAll(".hit")];
    const columns = getComputedStyle(current().parentElement).gridTemplateColumns.split(" ").length;
    hits[hits.indexOf(current()) + across + down * columns]?.querySelector("a").focus();
  };
  const moves = {
    ArrowLeft: move(-1, 0),
    ArrowRight: move(1, 0),
    ArrowUp: move(0, -1),
    ArrowDown: move(0, 1),
  };
  const commands = { y: press("y"), n: press("n"), s: press("s") };
  onKeys(view, commands);
  // Elsewhere, the arrows still scroll the page.
  const onFocus = () => {
    if (current()) Object.assign(commands, moves);
    else for (const key in moves) delete commands[key];
  };
  document.addEventListener("keydown", onFocus, { capture: true, signal: view.signal });
}
