// The examples that a search is given: dropped files, items, and results that were marked.

import { keepingFocus } from "../parts/focus.js";
import { image } from "../parts/pictures.js";
import { size } from "../parts/wording.js";
import { ApiError, path } from "../shell/api.js";
import { fill, h } from "../shell/dom.js";
import { keepFile, keptFile } from "./files.js";
import { exampleText, LIKENESSES, readExample } from "./question.js";
import { askForRegion, blobImage, over, sharpest } from "./region.js";

export const MOST_EXAMPLES = 200;
const MOST_BYTES = 96 * 1024 ** 2;
const DRAWABLE = /^image\/(jpeg|png|webp|gif|avif|bmp)$/;

/** The question's `like`, with these files added. */
export async function withFiles(question, files) {
  if (question.like.length + files.length > MOST_EXAMPLES) {
    throw new ApiError(413, `A search takes at most ${MOST_EXAMPLES} examples.`);
  }
  if (files.reduce((sum, file) => sum + file.size, 0) > MOST_BYTES) {
    throw new ApiError(413, `The examples of a search may take ${size(MOST_BYTES)} in all.`);
  }
  const keys = await Promise.all(files.map(keepFile));
  return [...question.like, ...keys.map((file) => exampleText({ file }))];
}

export function exampleTray(view, change) {
  const element = h(".tray", { role: "group", "aria-label": "Examples", hidden: true });
  let drawn = null;

  async function draw(question) {
    const { like, unlike, by } = question;
    const state = (drawn = JSON.stringify([like, unlike, by]));
    const items = await view.api.items([...like, ...unlike].map((one) => readExample(one).item));
    const cards = await Promise.all(
      ["like", "unlike"].flatMap((side) =>
        question[side].map((text) => card(question, side, text, items)),
      ),
    );
    if (state !== drawn) return;
    const choice = h(
      "select",
      { onchange: () => change({ by: choice.value }), "aria-label": "Find by" },
      Object.entries(LIKENESSES).map(([value, label]) =>
        h("option", { value, selected: value === by }, label),
      ),
    );
    const clear = () => change({ like: [], unlike: [], by: "" });
    const how = like.length
      ? h("label.field", "Find by", choice)
      : h("p.hint", "These are left out. Mark a right result too, and the order will change.");
    element.hidden = !cards.length;
    keepingFocus(element, () =>
      fill(
        element,
        h("ul", cards),
        h(".actions", how, h("button.quiet", { onclick: clear }, "Clear")),
      ),
    );
  }

  async function card(question, side, text, items) {
    const example = readExample(text);
    const item = items.get(example.item);
    const file = example.file && (await keptFile(example.file));
    const name = (item ?? file)?.name ?? "An example that has gone";
    const isDrawable = item ? item.kind === "photo" : DRAWABLE.test(file?.type);
    const picture = item
      ? image(view.api, path`thumbnails/${item.id}`)
      : isDrawable && blobImage(file);

    const replace = (...others) => {
      const list = question[side].flatMap((one) => (one === text ? others : one));
      change(side === "like" && !list.length ? { like: [], by: "" } : { [side]: list });
    };
    async function crop() {
      const region = await askForRegion(view, file ?? (await sharpest(view, item)), example.region);
      if (region) replace(exampleText({ ...example, region }));
    }
    const button = (label, description, onclick) =>
      h("button.quiet.small", { "aria-label": description, onclick }, label);
    return h(
      `li.${side}`,
      h(
        ".specimen",
        {
          role: "img",
          title: name,
          "aria-label": `${side === "like" ? "Like" : "Unlike"} ${name}`,
        },
        picture || h("span.detail", name),
        example.region && h(".region", over(example.region)),
      ),
      h(
        "div",
        isDrawable && side === "like" && button("Part", `Choose a part of ${name}`, crop),
        button("Remove", `Remove ${name}`, () => replace()),
      ),
    );
  }

  return { element, draw };
}
