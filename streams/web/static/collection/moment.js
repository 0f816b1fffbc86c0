// All the items of one moment, in order of time.

import { PAGE, pagedList } from "../parts/paging.js";
import { fileName, grid, heading, tile } from "../parts/tiles.js";
import { capitalised, taken } from "../parts/wording.js";
import { path } from "../shell/api.js";
import { h } from "../shell/dom.js";
import { sizeOf, when } from "./moments.js";

export default async function moment(view) {
  const route = path`moments/${view.args[0]}`;
  const found = await view.api.get(route);
  const draw = (item) =>
    tile(view, item, {
      mark: item.id === found.cover && "Cover",
      caption: [h("span.detail", taken(item)), fileName(item.name)],
    });
  const list = await pagedList({
    fetchPage: (cursor) => view.api.get(`${route}/members`, { cursor, limit: PAGE }),
    draw: (items) => grid(items.map(draw)),
  });
  const whole = h(
    "a.button",
    { href: view.href(["occasion", found.occasion]) },
    "The whole occasion",
  );
  const facts = `${when(found)} · ${sizeOf(found)}`;
  return [heading(capitalised(found.title), facts, found.occasion && whole), list];
}
