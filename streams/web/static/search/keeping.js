// The saved list. It holds ids alone, in this browser, so a token that only reads has one too.

import { assign, h } from "../shell/dom.js";
import { announce } from "../shell/states.js";

export const savedList = {
  get: (view) => JSON.parse(localStorage.getItem(`saved/${view.collection}`)) ?? [],
  set(view, ids) {
    localStorage.setItem(`saved/${view.collection}`, JSON.stringify([...new Set(ids)]));
  },
};

/** `label` shows beside its star. */
export function saveButton(view, item, label) {
  const isSaved = () => savedList.get(view).includes(item.id);
  function onclick() {
    const others = savedList.get(view).filter((id) => id !== item.id);
    savedList.set(view, isSaved() ? others : [item.id, ...others]);
    assign(button, { "aria-pressed": isSaved() });
    announce(isSaved() ? "Saved." : "No longer saved.");
  }
  const button = h(
    "button.star",
    {
      title: "Save (S)",
      "data-key": "s",
      "aria-label": label ? null : `Save ${item.name}`,
      "aria-pressed": isSaved(),
      onclick,
    },
    label,
  );
  return button;
}
