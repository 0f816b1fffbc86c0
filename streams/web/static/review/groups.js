// The list of copies or of scenes. With a group's id in the URL, that group is reviewed.

import { pagedList } from "../parts/paging.js";
import { heading, ratio, tile } from "../parts/tiles.js";
import { count, number, size } from "../parts/wording.js";
import { assign, fill, fromTemplate, h } from "../shell/dom.js";
import { empty } from "../shell/states.js";
import { compare } from "./comparing.js";
import { undoKey } from "./deciding.js";
import { isSettled, KINDS, verdict } from "./shots.js";

const GROUPS_AT_ONCE = 12;
const SHOWN = 6;
const FETCHED = 12;

export default async function groups(view) {
  const kind = KINDS[view.path];
  undoKey(view);
  if (view.args.length) return compare(view, kind);

  const start = h(
    "a.button.primary",
    { hidden: true },
    view.writes ? "Review" : "Compare",
    " one by one",
  );
  const list = await pagedList({
    fetchPage: (cursor) => view.api.get(view.path, { cursor, limit: GROUPS_AT_ONCE }),
    async draw(found, before) {
      const items = await view.api.items(found.flatMap((group) => group.items.slice(0, FETCHED)));
      const cards = found.map((group) => card(view, kind, group, items));
      const first = cards.find((one) => !one.querySelector(".settled")) ?? cards[0];
      if (!before)
        assign(start, { hidden: false, href: first.querySelector("h3 a").getAttribute("href") });
      return h(".cards", cards);
    },
    whenEmpty: empty(...kind.nothing),
  });
  view.onChange(list.refresh);
  return [heading(kind.title, kind.explanation, start), list];
}

function card(view, kind, group, items) {
  const fetched = group.items
    .slice(0, FETCHED)
    .map((id) => items.get(id))
    .filter(Boolean);
  const shots = kind.shots(group, fetched);
  const shown = shots.slice(0, SHOWN);
  const href = view.href([view.path, group.id]);
  const isWhole = group.count <= FETCHED;

  const article = assign(fromTemplate("card"), { class: `card of-${shown.length}` });
  const waste = fill(
    article.querySelector(".waste"),
    group.wasted_bytes > 0 && `${size(group.wasted_bytes)} wasted`,
  );
  fill(
    article.querySelector("h3"),
    h("a", { href }, isWhole ? count(shots.length, kind.noun(group)) : count(group.count, "file")),
    isSettled(shots) ? h("span.settled", "Reviewed") : waste,
  );
  fill(article.querySelector("header p"), verdict(kind, group, shots));
  const draw = (shot) =>
    tile(view, shot, {
      href,
      mark: shot.id === kind.suggested(group) && kind.mark,
      caption: kind.caption(group, shot, shown),
    });
  assign(fill(article.querySelector(".compare"), shown.map(draw)), {
    style: { "--ratio": ratio(shown[0] ?? {}) },
  });
  if (!isWhole || shots.length > SHOWN) {
    article.append(h("p.left-out", `Showing the first ${number(shown.length)}.`));
  }
  return article;
}
