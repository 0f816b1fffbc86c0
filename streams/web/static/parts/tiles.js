// Items as tiles, and the headings and grids around them, in the report's markup.

import { path } from "../shell/api.js";
import { assign, clamp, fill, fromTemplate, h } from "../shell/dom.js";
import { image } from "./pictures.js";
import { capitalised, timeCode } from "./wording.js";

const NARROWEST = 0.75;
const WIDEST = 2.4;

export function heading(title, explanation, ...actions) {
  const header = fromTemplate("heading");
  fill(header.querySelector("h2"), title);
  fill(header.querySelector("p"), explanation);
  if (actions.some(Boolean)) header.append(h(".actions", actions));
  return header;
}

export function ratio(item) {
  return clamp((item.width ?? (item.clip ? 1 : 0)) / (item.height ?? 1), NARROWEST, WIDEST);
}

/**
 * `item` needs only an id and a name. `mark` labels the chosen one of a group, and `caption` is
 * what stands below. The picture links to the item's page, or to `href`; null makes no link.
 */
export function tile(view, item, { mark, caption, href = view.href(["item", item.id]) } = {}) {
  const figure = fromTemplate("tile");
  assign(figure, { "data-item": item.id, style: { "--ratio": ratio(item) } });
  figure.classList.toggle("page", item.kind === "document");
  figure.classList.toggle("chosen", Boolean(mark));
  figure.classList.toggle("faded", Boolean(item.missing || item.excluded));

  const label = [item.name, item.caption].filter(Boolean).join(": ");
  const picture = assign(figure.querySelector(".picture"), { "aria-label": label, title: label });
  picture.append(image(view.api, path`thumbnails/${item.id}`, "", item.sha256));
  if (href) figure.prepend(h("a", { href }, picture));

  const badges = { ...item, mark, clip: item.clip && `▶ ${timeCode(item.clip.duration)}` };
  for (const badge of figure.querySelectorAll("[data-if]")) {
    const value = badges[badge.dataset.if];
    if (!value) badge.remove();
    else if (value !== true) fill(badge, capitalised(value));
  }
  if (caption) fill(figure.querySelector("figcaption"), caption);
  else figure.querySelector("figcaption").remove();
  return figure;
}

export function fileName(name) {
  const parts = name.split("/");
  return h(
    "code.file",
    parts.map((part, at) => (at ? ["/", h("wbr"), part] : part)),
  );
}

/** Even cells. Its columns always divide 60, so pages of 60 join without a gap. */
export function grid(tiles, { compact = false } = {}) {
  return h(compact ? ".grid.compact" : ".grid", tiles);
}
