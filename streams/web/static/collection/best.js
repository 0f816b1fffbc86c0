// A collection's first view: its totals, the slider, and the summary with its reasons.

import { PAGE, pagedList } from "../parts/paging.js";
import { fileName, grid, heading, tile } from "../parts/tiles.js";
import { capitalised, contents, count, number, size } from "../parts/wording.js";
import { fill, h } from "../shell/dom.js";
import { empty } from "../shell/states.js";
import { acceptDrops, pickers } from "./dropping.js";
import { fading } from "./fading.js";
import { upload } from "./uploading.js";

export default async function best(view) {
  const take = (files) => upload(view.collection, files);
  if (view.writes) acceptDrops(view, take);
  const hasItems = () => Boolean(view.overview?.totals.items || view.overview?.totals.missing);
  const hadItems = hasItems();
  view.onChange(() => hasItems() !== hadItems && view.reload());
  if (!hadItems) return invitation(view, take);

  const totals = h("div");
  const drawTotals = () => hasItems() && fill(totals, figures(view));
  drawTotals();
  const picks = await pagedList({
    fetchPage: (cursor) => view.api.get("summary", { cursor, limit: PAGE }),
    draw: (page, before) => drawPicks(view, page, before),
    whenEmpty: empty("Nothing to recommend", "No item here is both present and wanted."),
  });
  view.onChange(drawTotals);
  view.onChange(() => hasItems() && picks.refresh());
  return [
    heading("The best of it", null, view.writes && pickers(take)),
    totals,
    fading(view),
    h(
      "section",
      h(
        "header.heading",
        h("h3.subject", "Worth keeping"),
        h("p", "In order of worth: stop anywhere, and what you have is a good summary."),
      ),
      picks,
    ),
  ];
}

function invitation(view, take) {
  const notice = h("p");
  const drawNotice = () => {
    const skipped = view.overview?.totals.skipped;
    const text = `${count(skipped ?? 0, "file")} could not be analysed`;
    fill(notice, skipped > 0 && h("a", { href: view.href("skipped") }, text));
  };
  drawNotice();
  view.onChange(drawNotice);
  const advice =
    "Keepwell finds the copies, the best shots and the moments while you watch. " +
    "The server keeps a copy of each file; yours are never changed.";
  const box = view.writes
    ? empty(
        "Drop photos, videos, documents or a folder here",
        advice,
        pickers(take, { prominent: true }),
      )
    : empty("Nothing here yet", "This collection has no items, and this token may only read.");
  box.classList.add("invitation");
  box.append(notice);
  return box;
}

function figures(view) {
  const { totals, unavailable } = view.overview;
  const figure = (n, noun, to, more = "") =>
    n > 0 && h("li", h("a", { href: view.href(to) }, count(n, noun), more));
  const waste = totals.wasted_bytes ? ` wasting ${size(totals.wasted_bytes)}` : "";
  return [
    h(
      "ul.figures",
      h("li", capitalised(`${contents(totals)}, ${size(totals.bytes)}`)),
      figure(totals.copies, "copy", "copies", waste),
      figure(totals.scenes + totals.versions, "scene", "scenes"),
      figure(totals.moments, "moment", "timeline"),
      figure(totals.people, "person", "people"),
      figure(totals.missing, "missing file", "skipped"),
      figure(totals.skipped, "file", "skipped", " skipped"),
    ),
    unavailable.length > 0 &&
      h(
        "p.notice",
        "Part of the analysis could not run. ",
        h("a", { href: view.href("skipped") }, "See what was left out"),
      ),
  ];
}

async function drawPicks(view, picks, before) {
  const items = await view.api.items(picks.map((pick) => pick.item));
  const draw = ({ item: id, reasons }, at) => {
    const caption = [
      h("span.rank", number(before + at + 1)),
      reasons.map((reason, n) => h(n ? "span.detail" : "span.lead", reason)),
      fileName(items.get(id).name),
    ];
    return tile(view, items.get(id), { caption });
  };
  return grid(picks.map((pick, at) => items.has(pick.item) && draw(pick, at)));
}
