// The four ways to annotate: a description, tags, graded concepts, and the search that should find it.

import { percent } from "../parts/wording.js";
import { assign, fill, h } from "../shell/dom.js";
import { listed } from "./defining.js";

const OFFERED = 5;

/** `offered` are concepts that it seems to show. `send` gets the API's fields. */
export function annotationForm(offered, send) {
  const description = h("textarea", { rows: 3, maxlength: 4096 });
  const tags = h("input", { placeholder: "holiday, grandparents" });
  const query = h("input", { maxlength: 1024, placeholder: "first day of school" });
  const grades = new Map();
  const graded = h("ul.grades");
  const problem = h("p.problem", { role: "alert" });
  const concept = h("input", {
    "aria-label": "A concept to grade",
    maxlength: 128,
    onkeydown(event) {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      addTyped();
    },
  });
  let isSending = false;

  function addTyped() {
    for (const name of listed(concept.value)) add(name);
    concept.value = "";
  }

  function add(name) {
    if (grades.has(name)) return;
    const shown = h("span.detail");
    const slider = h("input", { type: "range", max: 1, step: 0.1, value: 1, oninput: tell });
    function tell() {
      grades.set(name, slider.valueAsNumber);
      assign(slider, { "aria-valuetext": percent(grades.get(name)) });
      fill(shown, percent(grades.get(name)));
    }
    function remove() {
      grades.delete(name);
      row.remove();
      concept.focus();
    }
    const cross = { "aria-label": `Remove ${name}`, onclick: remove };
    const row = h(
      "li",
      h("label", h("span", name), slider),
      shown,
      h("button.quiet.small", cross, "×"),
    );
    tell();
    graded.append(row);
  }

  async function onsubmit(event) {
    event.preventDefault();
    if (isSending) return;
    addTyped();
    const said = {
      description: description.value.trim() || null,
      tags: listed(tags.value).flatMap((tag) => tag.replace(/^#/, "") || []),
      concepts: Object.fromEntries(grades),
      queries: query.value.trim() ? [query.value] : [],
    };
    if (!said.description && !said.tags.length && !grades.size && !said.queries.length) {
      return fill(problem, "Fill in at least one of the four.");
    }
    isSending = true;
    try {
      await send(said);
      form.reset();
      grades.clear();
      for (const part of [graded, problem]) fill(part);
    } catch (error) {
      fill(problem, error.message);
    }
    isSending = false;
  }

  const offer = (name) =>
    h("button.word", { "aria-label": `Grade ${name}`, onclick: () => add(name) }, name);
  const form = h(
    "form.panel",
    { onsubmit },
    h("p.hint", "Any one of the four will do."),
    h("label.field", "Describe it", description),
    h("label.field", "Tag it, with commas", tags),
    h(
      "fieldset.field",
      h("legend", "Grade how well concepts apply"),
      h(".adding", concept, h("button", { onclick: addTyped }, "Add")),
      offered.length > 0 && h(".chips", offered.slice(0, OFFERED).map(offer)),
      graded,
    ),
    h("label.field", "What would you type to find it?", query),
    problem,
    h(".actions", h("button.primary", "Save the annotation")),
  );
  return form;
}
