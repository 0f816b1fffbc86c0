// Concepts as three-way toggles: wanted, avoided or off.

import { keepingFocus } from "../parts/focus.js";
import { fill, h } from "../shell/dom.js";

const MOST_OFF = 10;

/** The question with that concept on one side, or with no side on neither. */
export function withConcept(question, name, side) {
  const list = (own) => [...question[own].filter((one) => one !== name), side === own && name];
  return { want: list("want").filter(Boolean), avoid: list("avoid").filter(Boolean) };
}

export function conceptToggles(change, addWord) {
  const element = h(".toggles", { role: "group", "aria-label": "Narrow the search" });
  let shown = [];

  /** `offered` are the concepts and words that the results share. */
  function draw(question, { concepts = shown, keywords = [] } = {}) {
    const on = [...question.want, ...question.avoid];
    const focused = element.querySelector(".toggle:focus-within")?.dataset.name;
    const off = [...new Set(concepts)].filter((name) => !on.includes(name)).slice(0, MOST_OFF);
    const wanted = new Set([...on, ...off, focused].filter(Boolean));
    // What stays keeps its order, so that a toggle can be pressed again where it was.
    shown = [...new Set([...shown.filter((name) => wanted.has(name)), ...wanted])];
    const word = (one) =>
      h("button.word", { "aria-label": `Add ${one}`, onclick: () => addWord(one) }, one);
    keepingFocus(element, () =>
      fill(
        element,
        shown.map((name) => toggle(question, name)),
        keywords.filter((one) => !wanted.has(one)).map(word),
      ),
    );
  }

  function toggle(question, name) {
    const state = ["want", "avoid"].find((side) => question[side].includes(name));
    const button = (side, label, ...content) =>
      h(
        `button.${side}`,
        {
          title: label,
          "aria-label": label,
          "aria-pressed": state === side,
          onclick: () => change(withConcept(question, name, state === side ? null : side)),
        },
        content,
      );
    return h(
      ".toggle",
      { "data-name": name, "data-state": state },
      button("want", `Want ${name}`, name),
      button("avoid", `Avoid ${name}`),
    );
  }

  return { element, draw };
}
