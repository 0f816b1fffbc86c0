// The annotations that stand, each of which can be withdrawn.

import { count, day, percent } from "../parts/wording.js";
import { path } from "../shell/api.js";
import { h } from "../shell/dom.js";
import { show } from "../shell/router.js";
import { toast } from "../shell/states.js";

export function annotationList(view, annotations) {
  const newestFirst = annotations.toSorted((a, b) => b.time.localeCompare(a.time));
  const rows = newestFirst.map((annotation) => row(view, annotation));
  return rows.length > 0 && h("ul.annotations", rows);
}

function row(view, { id, time, lesson }) {
  const { description, tags, concepts, queries, author, items } = lesson;
  const search = (q, label) => h("a.chip", { href: view.href("search", { q }) }, label);
  const chips = [
    ...tags.map((tag) => search(`tag:"${tag}"`, `#${tag}`)),
    ...Object.entries(concepts).map(([name, grade]) => search(name, `${name} ${percent(grade)}`)),
    ...queries.map((query) => search(query, `“${query}”`)),
  ];
  const said = h("div", description && h("p", description), chips.length > 0 && h(".chips", chips));

  async function withdraw() {
    await view.api.delete(path`decisions/${id}`);
    const restore = () => view.api.post("annotations", lesson).then(() => show({ inPlace: true }));
    const action = h("button.quiet", { onclick: restore }, "Undo");
    toast(`Withdrawn from ${count(items.length, "item")}.`, { action });
    const place = element.closest("main");
    element.remove();
    place.focus({ preventScroll: true });
  }

  const label = `Withdraw: ${said.textContent}`;
  const element = h(
    "li",
    said,
    h(
      ".actions.spread",
      h("p.detail", `${author}, ${day(time)} · ${count(items.length, "item")}`),
      view.writes &&
        h("button.quiet.small", { "aria-label": label, onclick: withdraw }, "Withdraw"),
    ),
  );
  return element;
}
