// Moments and occasions, as the timeline and the places show them.

import { tile } from "../parts/tiles.js";
import { capitalised, clock, count, day, number, place } from "../parts/wording.js";
import { fill, fromTemplate, h } from "../shell/dom.js";

const SHOWN = 9;
// More than are shown, because some will be copies.
const SAMPLED = 12;

export function when({ start, end, timed }) {
  if (!start) return "Undated, so grouped by their looks";
  if (!timed) return day(start);
  const last = day(end) === day(start) ? clock(end) : `${day(end)}, ${clock(end)}`;
  return `${day(start)}, ${clock(start)}${last === clock(start) ? "" : ` to ${last}`}`;
}

export const extentOf = (occasion) =>
  `${count(occasion.photos, "item")} in ${count(occasion.count, "moment")}`;

export const sizeOf = (moment) =>
  count(moment.count - moment.missing, "item") +
  (moment.missing ? `, and ${number(moment.missing)} missing` : "");

/** `level` is that of their headings. */
export async function drawMoments(view, moments, level) {
  const samples = moments.map(sample);
  const items = await view.api.items(samples.flat());
  return moments.map((moment, at) => {
    const present = samples[at].map((id) => items.get(id)).filter(Boolean);
    const wanted = present.filter((item) => !item.excluded);
    const unlike = Map.groupBy(wanted.length ? wanted : present, (item) => item.copies ?? item.id);
    const shown = [...unlike.values()].slice(0, SHOWN).map(([first]) => tile(view, first));
    const article = fromTemplate("moment");
    const title = article.querySelector("h4");
    title.ariaLevel = level;
    fill(title, h("a", { href: view.href(["moment", moment.id]) }, capitalised(moment.title)));
    fill(article.querySelector(".when"), when(moment));
    const where = !moment.place && moment.location ? ` · ${place(moment.location)}` : "";
    title.after(h("p.detail", sizeOf(moment) + where));
    fill(article.querySelector(".mosaic"), shown).classList.toggle(
      "covered",
      Boolean(moment.cover),
    );
    return article;
  });
}

/** The cover, then members from start to end. */
function sample({ cover, items }) {
  const length = Math.min(SAMPLED, items.length);
  const spread = Array.from({ length }, (_, n) => items[Math.floor((n * items.length) / length)]);
  return [...new Set([cover, ...spread])].filter(Boolean);
}
