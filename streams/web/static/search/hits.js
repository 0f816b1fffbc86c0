// One result, in each of the three layouts, with what matched.

import { image } from "../parts/pictures.js";
import { fileName, grid, tile } from "../parts/tiles.js";
import { capitalised, count, extent, taken, timeCode } from "../parts/wording.js";
import { path, queryString } from "../shell/api.js";
import { assign, fill, h } from "../shell/dom.js";
import { over, sharesOf } from "./region.js";

export const LAYOUTS = { grid: "Grid", compact: "Compact", detailed: "Detailed" };

const SOURCES = {
  picture: "What it shows",
  meaning: "Its subject",
  name: "File name",
  speech: "What is said",
  color: "Colour",
  related: "Like the best results",
  "text-in-picture": "Text in the picture",
  "automatic-caption": "Keepwell's caption",
  "annotation-description": "Description",
  "annotation-tags": "Tag",
  "annotation-concepts": "Graded concept",
  "annotation-query": "Annotated search",
  looks: "Looks alike",
  geometry: "Same object",
  scene: "Same scene",
  classifier: "Same kind",
  face: "Same face",
};

const sourceOf = ({ source }) => SOURCES[source] ?? capitalised(source.replaceAll("-", " "));
// A face's term is its box, which is drawn instead.
const termsOf = ({ source, terms }) => (source === "face" ? "" : terms.join(", "));
const told = (match) => [sourceOf(match), termsOf(match)].filter(Boolean).join(": ");

/** `controls(item)` gives the buttons that go with each. */
export function drawHits(view, hits, items, layout, controls) {
  const present = hits.filter((hit) => items.has(hit.item));
  const cells = present.map((hit) => {
    const item = items.get(hit.item);
    const figure = picture(view, hit, item, layout);
    return layout === "detailed"
      ? h("article.hit", figure, details(view, hit, item), controls(item))
      : h(".hit", figure, controls(item));
  });
  return layout === "detailed" ? h(".rows", cells) : grid(cells, { compact: layout === "compact" });
}

const hrefOf = (view, { item }, time) => view.href(["item", item], { t: time });

function picture(view, hit, item, layout) {
  const why = hit.matches.map(told).join(" · ");
  const caption = layout === "grid" && [
    fileName(item.name),
    hit.excerpt && h("p.detail.passage", highlighted(hit)),
    h("p.detail", why || taken(item)),
  ];
  const figure = tile(view, item, { caption, href: hrefOf(view, hit, hit.time) });
  const frame = figure.querySelector(".picture");
  if (hit.keyframe != null) {
    const keyframe = queryString({ keyframe: hit.keyframe });
    fill(frame, image(view.api, path`thumbnails/${item.id}` + keyframe));
  }
  if (layout === "compact" && why) {
    assign(frame, { title: `${frame.title}\n${why}`, "aria-label": `${frame.title} ${why}` });
  }
  const face = hit.matches.find(({ source }) => source === "face")?.terms[0]?.split(",");
  if (face && item.kind === "photo") frame.append(faceFrame(item, face));
  if (hit.time != null) {
    fill(figure.querySelector("[data-if=clip]"), `▶ from ${timeCode(hit.time)}`);
    frame.ariaLabel += ` Play from ${timeCode(hit.time)}`;
  }
  if (hit.collapsed && layout === "grid") {
    figure.querySelector(".badges").append(h("span.badge", `+${hit.collapsed} alike`));
  }
  return figure;
}

/** A layer that is cut as the picture is, so that the box lies on the face. */
function faceFrame(item, box) {
  const style = { "--shape": item.width / item.height };
  return h(".overlay", { style }, h(".ring", over(sharesOf(box, item))));
}

function details(view, hit, item) {
  const most = Math.max(1, ...hit.matches.map(({ score }) => score));
  const reason = (match) =>
    h(
      "li",
      h("meter", { max: most, value: match.score, "aria-label": `${sourceOf(match)}, its score` }),
      h(
        "span",
        told(match),
        match.time != null && [
          " at ",
          h("a", { href: hrefOf(view, hit, match.time) }, timeCode(match.time)),
        ],
      ),
    );
  const alike = hit.collapsed > 0 && `${count(hit.collapsed, "similar item")} not shown`;
  return h(
    ".particulars",
    h("h3", h("a", { href: hrefOf(view, hit, hit.time) }, item.document?.title ?? item.name)),
    h("p.detail", [taken(item), extent(item), item.device, alike].filter(Boolean).join(" · ")),
    h("p", hit.excerpt ? highlighted(hit) : item.caption),
    hit.matches.length > 0 &&
      h("ul.reasons", { "aria-label": "What matched" }, hit.matches.map(reason)),
  );
}

const bare = (word) => word.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** The terms are the query's words, and the text may have them with another ending. */
function highlighted({ excerpt, matches }) {
  const terms = matches.flatMap(({ terms }) => terms.flatMap((term) => bare(term).split(" ")));
  const fits = (word) => (term) =>
    word === term ||
    (Math.abs(word.length - term.length) <= 3 &&
      term.length > 2 &&
      word.startsWith(term.slice(0, Math.max(4, term.length - 3))));
  return excerpt
    .split(/([\p{L}\p{M}\p{N}]+)/u)
    .map((part, at) => (at % 2 && terms.some(fits(bare(part))) ? h("mark", part) : part));
}
