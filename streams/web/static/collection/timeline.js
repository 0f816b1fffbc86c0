// Occasions in order of time, each with its first moments, and a chart to jump by.

import { pagedList } from "../parts/paging.js";
import { heading } from "../parts/tiles.js";
import { capitalised, count } from "../parts/wording.js";
import { orNull, path } from "../shell/api.js";
import { fill, h } from "../shell/dom.js";
import { empty } from "../shell/states.js";
import { drawMoments, extentOf } from "./moments.js";

const OCCASIONS_AT_ONCE = 3;
const FIRST_MOMENTS = 6;
const MONTH = new Intl.DateTimeFormat("en", { month: "short", timeZone: "UTC" });
const UNDATED = "undated";

export default async function timeline(view) {
  const from = view.query.get("from");
  const chart = h("div");
  let start = null;

  async function drawChart() {
    const found = await view.api.get("calendar");
    const months = found.months.map((entry) => ({ ...entry, month: entry.month ?? UNDATED }));
    start = from && (months.find(({ month }) => month >= from) ?? months.at(-1));
    if (!chart.matches(":focus-within")) fill(chart, calendar(view, months, start?.month));
  }

  await drawChart();
  const list = await pagedList({
    fetchPage: (cursor) =>
      view.api.get("occasions", { cursor: cursor ?? start?.cursor, limit: OCCASIONS_AT_ONCE }),
    draw: (occasions) => Promise.all(occasions.map((occasion) => drawOccasion(view, occasion))),
    whenEmpty: empty("No moments yet", "Photos and dated documents appear here once analysed."),
  });
  view.onChange(() => drawChart().then(list.refresh));
  const explanation =
    "A moment is one activity at one place. Moments that belong together make an occasion.";
  return [heading("Timeline", explanation), chart, list];
}

async function drawOccasion(view, occasion) {
  const href = view.href(["occasion", occasion.id]);
  const route = path`occasions/${occasion.id}/members`;
  // While files arrive, an occasion may have joined another since it was listed.
  const first = await orNull(view.api.get(route, { limit: FIRST_MOMENTS }));
  if (!first) return null;
  return [
    h(
      "h3.occasion",
      h("a", { href }, capitalised(occasion.title)),
      h("span.detail", extentOf(occasion)),
    ),
    await drawMoments(view, first.results, 4),
    first.next && h("a.button", { href }, `All ${count(occasion.count, "moment")}`),
  ];
}

/** Years, and the months of the chosen one. */
function calendar(view, months, chosen) {
  if (months.length < 2) return null;
  const years = Map.groupBy(months, ({ month }) => (month === UNDATED ? month : month.slice(0, 4)));
  const [year, within] = [...years].find(([name]) => (chosen ?? months[0].month).startsWith(name));
  const yearBars = [...years].map(([name, own]) => ({
    from: name,
    label: capitalised(name),
    items: own.reduce((sum, { items }) => sum + items, 0),
  }));
  const monthBars = within.map(({ month, items }) => ({
    from: month,
    label: month !== UNDATED && MONTH.format(new Date(month)),
    items,
  }));
  return h(
    ".calendar",
    years.size > 1 && bars(view, "Years", yearBars, year),
    within.length > 1 && bars(view, `Months of ${year}`, monthBars, chosen ?? within[0].month),
  );
}

function bars(view, name, entries, current) {
  const most = Math.max(...entries.map(({ items }) => items));
  const bar = ({ from, label, items }) =>
    h(
      "a",
      {
        href: view.href("timeline", { from }),
        title: count(items, "item"),
        "aria-current": from === current || null,
        style: { "--share": items / most },
      },
      label,
    );
  return h(".bars", { role: "navigation", "aria-label": name }, entries.map(bar));
}
