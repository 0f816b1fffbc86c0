// One-key commands, and the buttons that show them.

import { h } from "../shell/dom.js";

const SHOWN = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Escape: "Esc" };
const TYPED_IN = "input:not([type=checkbox]), textarea, select, [contenteditable]";

/** { a: accept, ArrowLeft: back }, while the view is shown and the user is not typing. */
export function onKeys(view, commands) {
  const listener = (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const isTaken =
      event.defaultPrevented ||
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      event.target.closest(`dialog, ${TYPED_IN}`) ||
      ([" ", "Enter"].includes(key) && event.target.closest("a, button, input, summary"));
    if (isTaken || !Object.hasOwn(commands, key) || localStorage.getItem("keys") === "off") return;
    event.preventDefault();
    // A key that is held down must not decide about things that nobody has seen.
    if (!event.repeat || key.startsWith("Arrow")) commands[key](event);
  };
  document.addEventListener("keydown", listener, { signal: view.signal });
}

export function keyCap(key) {
  return h("kbd", { "aria-hidden": true }, SHOWN[key] ?? key.toUpperCase());
}

/** A button that names its key. `selector` adds classes, as in "button.primary". */
export function keyButton(label, key, onclick, selector = "button") {
  return h(selector, { onclick, "aria-keyshortcuts": key }, label, keyCap(key));
}
