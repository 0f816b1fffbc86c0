// What could not be analysed, and why.

import { PAGE, pagedList } from "../parts/paging.js";
import { fileName, heading } from "../parts/tiles.js";
import { capitalised, count } from "../parts/wording.js";
import { h } from "../shell/dom.js";
import { empty } from "../shell/states.js";

export default async function skipped(view) {
  const { totals, unavailable } = view.overview;
  const row = ({ name, reason }) => h("div", h("dt", fileName(name)), h("dd", reason));
  const list = await pagedList({
    fetchPage: (cursor) => view.api.get("skipped", { cursor, limit: PAGE }),
    draw: (files) => h("dl.causes", files.map(row)),
    whenEmpty: empty(
      "No file was skipped",
      "One that cannot be read is listed here, with the cause.",
    ),
  });
  view.onChange(list.refresh);
  const notice = (title, text) => h("p.notice", h("strong", `${title}. `), text);
  const gone =
    "They are left out of the totals and never recommended. Put them back and condense again, " +
    "or forget them with “keepwell condense --prune”.";
  return [
    heading(
      "Skipped",
      "Files that could not be analysed. An export of everything still keeps them.",
    ),
    h(
      ".notices",
      unavailable.map(({ analysis, reason }) =>
        notice(`${capitalised(analysis)} left out`, reason),
      ),
      totals.missing > 0 && notice(`${count(totals.missing, "file")} gone from the disk`, gone),
    ),
    list,
  ];
}
