// The simplification, as tracked changes to accept or to leave.

import { keepingFocus } from "../parts/focus.js";
import { count } from "../parts/wording.js";
import { fill, h } from "../shell/dom.js";
import { announce, empty } from "../shell/states.js";
import { inUnits, withSpans } from "./editor.js";
import { following, textService } from "./service.js";

const CONTEXT = 24;
const MOST_LISTED = 50;
const RULES = {
  "trailing-clause": "A trailing clause",
  "opening-adverb": "An opening adverb",
  "empty-opening": "An empty opening",
  "category-word": "A word that goes without saying",
  filler: "A filler",
  "roundabout-phrase": "A roundabout phrase",
  "relative-clause": "A clause that can be shorter",
  "verb-as-noun": "A verb made into a noun",
};

const tracked = ({ original, replacement }) => [
  h("del", original),
  replacement && h("ins", replacement),
];

export function changesPanel(view, editor, isWanted) {
  const body = h("div");
  const declined = new Set();
  let [text, found] = ["", []];

  // Known by the words around it, so that it stays declined when the text before it changes.
  const identity = ({ start, end }) => text.slice(Math.max(0, start - CONTEXT / 2), end);

  const service = following(view, editor, {
    isWanted,
    ask: (asked) => textService(view, "simplify", asked),
    show(answer, asked) {
      [text, found] = [asked, inUnits(asked, answer?.edits ?? [])];
      draw();
    },
  });

  function draw() {
    const edits = found.filter((edit) => !declined.has(identity(edit)));
    const advice = "Needless words in an English text show here as tracked changes.";
    const all = h("button.small", { onclick: () => accept(edits) }, "Accept all");
    const content = edits.length
      ? [
          h(".actions.spread", h("h3", count(edits.length, "change")), all),
          h("ul.edits", edits.slice(0, MOST_LISTED).map(row)),
          h("h3", "The whole text"),
          h("p.prose.tracked", withSpans(text, edits, tracked)),
        ]
      : empty("Nothing to simplify", advice);
    keepingFocus(body, () => fill(body, content));
  }

  function row(edit) {
    const button = (label, onclick) => {
      const name = `${label}: ${edit.original.trim()}`;
      return h("button.small", { onclick, "aria-label": name }, label);
    };
    const decline = () => {
      declined.add(identity(edit));
      draw();
    };
    const before = text.slice(Math.max(0, edit.start - CONTEXT), edit.start);
    const after = text.slice(edit.end, edit.end + CONTEXT);
    return h(
      "li",
      h(
        "div",
        h(
          "p.tracked",
          edit.start > CONTEXT ? before.replace(/^\S*\s/, "… ") : before,
          tracked(edit),
          edit.end + CONTEXT < text.length ? after.replace(/\s\S*$/, " …") : after,
        ),
        h("p.detail", RULES[edit.rule]),
      ),
      h(
        ".actions",
        button("Accept", () => accept([edit])),
        button("Reject", decline),
      ),
    );
  }

  function accept(edits) {
    // What is shown is for an older text, and its successor is on the way.
    if (editor.text !== text) return;
    const [{ start }, { end }] = [edits[0], edits.at(-1)];
    const whole = withSpans(text, edits, (edit) => edit.replacement).join("");
    const shift = whole.length - text.length;
    editor.replace(start, end, whole.slice(start, end + shift));
    text = editor.text;
    found = found
      .filter((edit) => edit.end <= start || edit.start >= end)
      .map((edit) =>
        edit.start >= end ? { ...edit, start: edit.start + shift, end: edit.end + shift } : edit,
      );
    announce(`${count(edits.length, "change")} accepted.`);
    draw();
  }

  return { element: [body, service.status], update: service.update };
}
