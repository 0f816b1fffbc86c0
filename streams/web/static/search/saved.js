// The saved list, or one that somebody shared by its link.

import { PAGE, pagedList } from "../parts/paging.js";
import { heading } from "../parts/tiles.js";
import { count } from "../parts/wording.js";
import { decide, onItems, undoKey } from "../review/deciding.js";
import { h } from "../shell/dom.js";
import { empty, toast } from "../shell/states.js";
import { MOST_EXAMPLES } from "./examples.js";
import { drawHits } from "./hits.js";
import { saveButton, savedList } from "./keeping.js";
import { hitKeys } from "./marking.js";

export default async function saved(view) {
  const shared = view.query.getAll("id");
  const items = await view.api.items(shared.length ? shared : savedList.get(view));
  if (!shared.length) savedList.set(view, items.keys());
  if (!items.size) {
    const advice = shared.length
      ? "The items of this link are no longer in the collection."
      : "Press the star on a result, or S, to put it aside here.";
    const search = h("a.button.primary", { href: view.href("search") }, "Search");
    return [heading("Saved"), empty("Nothing saved", advice, search)];
  }

  // A star that is taken off leaves its tile in place, so that it can be put back.
  const ids = () => (shared.length ? [...items.keys()] : savedList.get(view));
  const hits = [...items.keys()].map((item) => ({ item, matches: [] }));
  const controls = (item) => h(".marking", saveButton(view, item));
  const list = await pagedList({
    fetchPage(cursor) {
      const end = (cursor ?? 0) + PAGE;
      return { results: hits.slice(end - PAGE, end), next: end < hits.length ? end : null };
    },
    draw: (some) => drawHits(view, some, items, "grid", controls),
  });

  async function pin() {
    await decide(view, `Pinned ${count(ids().length, "item")}.`, { make: onItems("pin", ids()) });
    await view.reload();
  }

  function replace(next, said) {
    const before = savedList.get(view);
    const put = (all) => {
      savedList.set(view, all);
      view.reload();
    };
    put(next);
    const undo = h("button.quiet", { onclick: () => put(before) }, "Undo");
    toast(said, { action: undo });
  }

  const button = (label, onclick) => h("button", { onclick }, label);
  const more = () => view.go("search", { like: ids().slice(0, MOST_EXAMPLES), by: "kind" });
  const actions = [
    button("Find more like these", more),
    view.writes && button("Annotate", () => view.go("annotate", { item: ids() })),
    view.writes && button("Pin all", pin),
    ...(shared.length
      ? [button("Save all", () => replace([...ids(), ...savedList.get(view)], "Saved them all."))]
      : [
          button("Share", () => view.go("saved", { id: ids() })),
          button("Clear", () => replace([], "The list was cleared.")),
        ]),
  ];
  hitKeys(view);
  undoKey(view);
  const where = shared.length ? "This page's address holds the list" : "Kept in this browser";
  const title = shared.length ? "A shared list" : "Saved";
  return [heading(title, `${count(items.size, "item")} · ${where}`, ...actions), list];
}
