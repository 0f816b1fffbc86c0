// One item, with everything that is known about it.

import { onKeys } from "../parts/keys.js";
import { heading } from "../parts/tiles.js";
import { decide, lifting, oneAtATime, onItems, undoKey } from "../review/deciding.js";
import { saveButton } from "../search/keeping.js";
import { exampleText } from "../search/question.js";
import { askForRegion, sharpest } from "../search/region.js";
import { path } from "../shell/api.js";
import { h } from "../shell/dom.js";
import { later } from "../shell/states.js";
import { clipExhibit } from "./clip.js";
import { documentExhibit, photoExhibit } from "./exhibits.js";
import { contents, facts, fileFacts, qualities } from "./facts.js";
import { groupsOf, peopleIn, saidOf } from "./relations.js";

export default async function itemPage(view) {
  const item = await view.api.get(path`items/${view.args[0] ?? "?"}`);
  const exhibit = item.clip ? clipExhibit : item.document ? documentExhibit : photoExhibit;
  const save = saveButton(view, item, "Save");
  onKeys(view, { s: () => save.click() });
  undoKey(view);
  const title = item.document?.title ?? item.name.split("/").at(-1);
  return [
    heading(title, item.caption),
    h(
      ".dossier",
      h(".exhibit", h(".actions", save, actions(view, item)), exhibit(view, item)),
      h(
        ".record",
        facts(view, item),
        item.faces.length > 0 && later(() => peopleIn(view, item)),
        contents(view, item),
        later(() => saidOf(view, item)),
        qualities(item),
        fileFacts(item),
      ),
      later(() => groupsOf(view, item)),
    ),
  ];
}

function actions(view, item) {
  const link = (label, route, query) => h("a.button", { href: view.href(route, query) }, label);

  async function searchForPart() {
    const region = await askForRegion(view, await sharpest(view, item));
    if (region) view.go("search", { like: exampleText({ item: item.id, region }) });
  }

  function toggle(action, isOn, [label, done, undone]) {
    const onclick = oneAtATime(async () => {
      const ids = [item.id];
      const change = isOn ? await lifting(view, action, ids) : { make: onItems(action, ids) };
      await decide(view, `${isOn ? undone : done} ${item.name}.`, change);
      await view.reload();
      document.querySelector(`[data-action=${action}]`)?.focus();
    });
    const attributes = { "aria-pressed": isOn, "data-action": action, onclick };
    return h("button", attributes, label);
  }

  return [
    item.kind !== "audio" && link("Find similar", "search", { like: item.id }),
    item.kind === "photo" && h("button", { onclick: searchForPart }, "Search for a part"),
    view.writes && [
      item.document && link("Open in the editor", "write", { item: item.id }),
      link("Annotate", "annotate", { item: item.id }),
      toggle("pin", item.pinned, ["Pin", "Pinned", "Unpinned"]),
      toggle("exclude", item.excluded, ["Exclude", "Excluded", "Took back in"]),
    ],
  ];
}
