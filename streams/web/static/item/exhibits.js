// A photo or a document itself.

import { load, SHARP_SIZE } from "../parts/pictures.js";
import { path } from "../shell/api.js";
import { fill, h } from "../shell/dom.js";
import { later } from "../shell/states.js";

/** The thumbnail at once, then a picture from the original if the server may read that. */
export function photoExhibit(view, item) {
  const picture = () => h("img", { alt: item.caption || item.name });
  const [small, sharp] = [picture(), picture()];
  const frame = h(".canvas", { style: { "--shape": item.width / item.height } }, small);
  const note = h("p.detail");
  load(small, view.api, path`thumbnails/${item.id}`).catch(() => {});
  load(sharp, view.api, path`previews/${item.id}`, { size: SHARP_SIZE }).then(
    () => small.replaceWith(sharp),
    (error) => fill(note, `This is the thumbnail. ${error.message}`),
  );
  return [frame, note];
}

export function documentExhibit(view, item) {
  const part = (number) =>
    later(async () => {
      const { text, parts } = await view.api.get(path`texts/${item.id}`, { part: number });
      const onclick = () => more.replaceWith(part(number + 1));
      const more = h("button", { onclick }, "Show more");
      const { language } = item.document;
      const attributes = { lang: language === "und" ? null : language, dir: "auto" };
      return [h("p.prose", attributes, text), number + 1 < parts && more];
    });
  return h(".panel.leaf", part(0));
}
