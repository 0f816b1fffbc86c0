// A question in a modal dialog.

import { h } from "../shell/dom.js";

/**
 * Gives the FormData of the fields, or null if the user declines. With no `confirm` label, the
 * fields bring their own buttons, and the one that was pressed is in the data.
 */
export function ask(view, title, fields, confirm) {
  return new Promise((resolve) => {
    const onsubmit = (event) => {
      event.preventDefault();
      end(new FormData(event.target, event.submitter));
    };
    const dialog = h(
      "dialog",
      { "aria-label": title, onclose: () => end(null) },
      h(
        "form.question",
        { onsubmit },
        h("h2", title),
        fields,
        h(
          ".actions",
          confirm && h("button.primary", confirm),
          h("button", { onclick: () => end(null) }, "Cancel"),
        ),
      ),
    );
    function end(answer) {
      resolve(answer);
      dialog.close();
      dialog.remove();
    }
    view.signal.addEventListener("abort", () => end(null));
    document.body.append(dialog);
    dialog.showModal();
  });
}
