// A concept's words and example pictures, and forgetting it.

import { ask } from "../parts/asking.js";
import { count } from "../parts/wording.js";
import { author, path } from "../shell/api.js";
import { h } from "../shell/dom.js";
import { toast } from "../shell/states.js";

export const listed = (text) => [
  ...new Set(text.split(/[,;，、\n]/).flatMap((part) => part.trim() || [])),
];

export function wordFields({ description, keywords = [] } = {}) {
  const field = (label, attributes) =>
    h("label.field", label, h("input", { autocomplete: "off", ...attributes }));
  return [
    field("What a photo of it shows (optional)", {
      name: "description",
      value: description,
      maxlength: 1024,
      placeholder: "a black boat on a canal",
    }),
    field("Other words for it, with commas (optional)", {
      name: "keywords",
      value: keywords.join(", "),
    }),
  ];
}

export function define(view, name, form) {
  return view.api.put(path`concepts/${name}`, {
    author: author.get(),
    description: form.get("description").trim() || null,
    keywords: listed(form.get("keywords")),
  });
}

export function conceptActions(view, concept) {
  const { name } = concept;

  async function reword() {
    const form = await ask(view, `The words of “${name}”`, wordFields(concept), "Save");
    if (!form) return;
    await define(view, name, form);
    await view.reload();
  }

  async function forget() {
    const warning = h("p", "Its words, labels and examples go, and cannot be brought back.");
    if (!(await ask(view, `Forget “${name}”?`, warning, "Forget"))) return;
    await view.api.delete(path`concepts/${name}`);
    view.go("teach");
  }

  async function addExamples(files) {
    const problems = [];
    for (const [at, file] of files.entries()) {
      toast(`Learning from picture ${at + 1} of ${files.length}…`);
      const query = { concept: name, author: author.get(), name: file.name };
      await view.api
        .send("POST", "concept-examples", { query, body: file })
        .catch((error) => problems.push(`${file.name}: ${error.message}`));
    }
    const learnt = `Learnt from ${count(files.length - problems.length, "picture")}.`;
    toast([learnt, ...problems.slice(0, 3)].join(" "), { bad: problems.length > 0 });
    await view.reload();
  }

  const picker = h("input", { type: "file", accept: "image/*", multiple: true, hidden: true });
  picker.onchange = () => addExamples([...picker.files]);
  const button = (label, onclick) => h("button", { onclick }, label);
  return [
    button("Edit the words", reword),
    button("Add example pictures", () => picker.click()),
    picker,
    button("Forget", forget),
  ];
}
