// The collection's own concepts, and making a new one.

import { PAGE, pagedList } from "../parts/paging.js";
import { heading } from "../parts/tiles.js";
import { count } from "../parts/wording.js";
import { orNull, path } from "../shell/api.js";
import { fill, h } from "../shell/dom.js";
import { empty } from "../shell/states.js";
import { define, wordFields } from "./defining.js";

export default async function concepts(view) {
  const [list, frequent] = await Promise.all([
    pagedList({
      fetchPage: (cursor) => view.api.get("concepts", { cursor, limit: PAGE }),
      draw: (found) =>
        h(
          "ul.taught",
          found.map((concept) => entry(view, concept)),
        ),
      whenEmpty: empty(
        "No concepts yet",
        "A concept is something that you want to find, such as “gondola” or “our dog”.",
      ),
    }),
    view.api.get("frequent-queries"),
  ]);
  view.onChange(list.refresh);
  return [
    heading("Concepts", "Each works from its words at once, and learns from every label."),
    view.writes ? h(".halved", creation(view, frequent.results), list) : list,
  ];
}

function entry(view, { name, description, positives, negatives, examples }) {
  const taught = [
    positives + negatives ? `${positives} yes, ${negatives} no` : "No labels yet",
    examples && count(examples, "example"),
  ];
  return h(
    "li",
    h(
      "div",
      h("h3", h("a", { href: view.href(["concept", name]) }, name)),
      h("p.detail", [description, ...taught].filter(Boolean).join(" · ")),
    ),
    h(
      "a.button",
      { href: view.href("search", { want: name }), "aria-label": `Search ${name}` },
      "Search",
    ),
  );
}

function creation(view, frequent) {
  const name = h("input", { name: "name", required: true, maxlength: 128, autocomplete: "off" });
  const problem = h("p.problem", { role: "alert" });

  async function onsubmit(event) {
    event.preventDefault();
    const called = name.value.trim().replace(/\s+/g, " ");
    // A query puts a name in quotation marks, and a browser takes dots in a path for folders.
    if (/["“”„«»]|^[. ]*$/.test(called)) {
      return fill(problem, "A name needs a letter or a digit, and no quotation marks.");
    }
    try {
      const known = await orNull(view.api.get(path`concepts/${called}`));
      if (known) {
        const link = h("a", { href: view.href(["concept", known.name]) }, known.name);
        return fill(problem, "There is such a concept already: ", link);
      }
      await define(view, called, new FormData(event.target));
      view.go(["concept", called]);
    } catch (error) {
      fill(problem, error.message);
    }
  }

  const idea = ({ query }) => {
    const onclick = () => Object.assign(name, { value: query }).focus();
    return h("button.small", { onclick }, query);
  };
  return h(
    "form.panel",
    { onsubmit },
    h("h3", "A new concept"),
    h("label.field", "Name", name),
    frequent.length > 0 &&
      h(".actions", h("span.hint", "Often searched for:"), frequent.slice(0, 6).map(idea)),
    wordFields(),
    problem,
    h(".actions", h("button.primary", "Create")),
  );
}
