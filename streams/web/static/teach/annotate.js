// Annotating: #/…/annotate suggests what to take up, and ?moment=ID or ?item=ID takes it up.

import { when } from "../collection/moments.js";
import { PAGE, pagedList } from "../parts/paging.js";
import { grid, heading, tile } from "../parts/tiles.js";
import { capitalised, count, number } from "../parts/wording.js";
import { author, path } from "../shell/api.js";
import { fill, h } from "../shell/dom.js";
import { empty, later, toast } from "../shell/states.js";
import { annotationList } from "./annotations.js";
import { annotationForm } from "./form.js";

const SUGGESTED = 10;

export default function annotate(view) {
  if (!view.writes) return empty("Read only", "Annotating needs a token that may write.");
  return view.query.has("moment") || view.query.has("item") ? subject(view) : choice(view);
}

const targetOf = ({ moment, item }) => (moment ? { moment } : { item });

async function choice(view) {
  async function cards(entries) {
    const items = await view.api.items(entries.map(({ item }) => item));
    const card = (entry) =>
      tile(view, items.get(entry.item), {
        href: view.href("annotate", targetOf(entry)),
        caption: [h("p.lead", capitalised(entry.title)), h("p.detail", entry.note)],
      });
    return grid(entries.filter(({ item }) => items.has(item)).map(card));
  }
  const { suggestions, annotated, items } = await view.api.get("annotations/sample", {
    count: SUGGESTED,
  });
  const suggested = suggestions.length
    ? await cards(suggestions.map((one) => ({ ...one, note: count(one.count, "item") })))
    : empty("Every moment is annotated", "You can still add to any of them.");
  const entry = (moment) => {
    const { id, cover, title, items: members } = moment;
    return { moment: id, item: cover ?? members[0], title, note: when(moment) };
  };
  const all = () =>
    pagedList({
      fetchPage: (cursor) => view.api.get("moments", { cursor, limit: PAGE }),
      draw: (moments) => cards(moments.map(entry)),
    });
  const state = `${number(annotated)} of ${count(items, "item")} have an annotation.`;
  return [
    heading("Annotate", `Say it once for a whole moment, and search finds each item. ${state}`),
    h("section.kin", h("h3", "Most worth annotating"), suggested),
    view.overview.totals.moments > suggestions.length &&
      h("section.kin", h("h3", "Every moment"), later(all)),
  ];
}

async function subject(view) {
  const id = view.query.get("moment");
  const moment = id && (await view.api.get(path`moments/${id}`));
  const given = moment ? null : await view.api.items(view.query.getAll("item"));
  const total = moment ? moment.count : given.size;
  if (!total) return empty("Nothing to annotate", "Those items are not in the collection.");
  const without = new Set();
  const first = moment ? (moment.cover ?? moment.items[0]) : given.keys().next().value;
  const sample = given?.get(first) ?? (await view.api.get(path`items/${first}`));

  const reach = h("p.hint", { role: "status" });
  const tell = () =>
    fill(reach, `It goes to ${number(total - without.size)} of ${count(total, "item")}.`);
  function member(item) {
    const onchange = () => {
      without[box.checked ? "delete" : "add"](item.id);
      tell();
    };
    const box = h("input", { type: "checkbox", checked: true, "aria-label": item.name, onchange });
    return h("label.member", tile(view, item, { href: null }), box);
  }
  const members = await pagedList({
    fetchPage: (cursor) =>
      moment
        ? view.api.get(path`moments/${id}/members`, { cursor, limit: PAGE })
        : { results: [...given.values()] },
    draw: (items) => grid(items.map(member)),
  });

  const standing = h("div");
  async function drawStanding(item) {
    const list = annotationList(view, await view.api.all("annotations", { item }));
    fill(standing, list && h("section", h("h3", "Said so far"), list));
  }

  async function send(said) {
    const about = moment ? { moments: [id] } : { items: [...given.keys()] };
    const body = { author: author.get(), ...about, without: [...without], ...said };
    const receipt = await view.api.post("annotations", body);
    const action = h("button.quiet", { onclick: next }, "Next suggestion");
    toast(`Annotated ${count(receipt.count, "item")}.`, { action });
    const taken = [first, ...(moment?.items ?? given.keys())].find((one) => !without.has(one));
    await drawStanding(taken ?? first);
  }

  async function next() {
    const { suggestions } = await view.api.get("annotations/sample", { count: 2 });
    const other = suggestions.find((one) => (one.moment ?? one.item) !== (id ?? first));
    view.go("annotate", other && targetOf(other));
  }

  tell();
  await drawStanding(first);
  const title = moment ? capitalised(moment.title) : total > 1 ? count(total, "item") : sample.name;
  const whole = !moment && total === 1 && sample.moment;
  return [
    heading(
      title,
      moment ? when(moment) : "",
      whole &&
        h("a.button", { href: view.href("annotate", { moment: whole }) }, "Its whole moment"),
      h("button", { onclick: next }, "Next suggestion"),
    ),
    h(
      ".halved",
      h("div", annotationForm(Object.keys(sample.concepts), send), standing),
      h("section.members", h("h3", "Untick what does not belong"), reach, members),
    ),
  ];
}
