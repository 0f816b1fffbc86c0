// What ties an item to the rest: its people, what was said of it, and its groups.

import { when } from "../collection/moments.js";
import { image } from "../parts/pictures.js";
import { grid, tile } from "../parts/tiles.js";
import { capitalised, count, day } from "../parts/wording.js";
import { exampleText } from "../search/question.js";
import { sharesOf } from "../search/region.js";
import { path } from "../shell/api.js";
import { clamp, h } from "../shell/dom.js";
import { annotationList } from "../teach/annotations.js";
import { section } from "./facts.js";

const NEIGHBOURS = 8;
const DECIDED = { pin: "Pinned", exclude: "Excluded", split: "Split off", merge: "Merged" };

export async function peopleIn(view, item) {
  const ids = [...new Set(item.faces.map(({ person }) => person).filter(Boolean))];
  const people = await Promise.all(ids.map((id) => view.api.get(path`people/${id}`)));
  function face({ id, person, box }) {
    const known = people[ids.indexOf(person)];
    const region = sharesOf(box, item).map((share) => clamp(share, 0, 1));
    const like = exampleText({ item: item.id, region });
    const href = known ? view.href(["people", person]) : view.href("search", { like, by: "face" });
    const label = known ? (known.name ?? "No name yet") : "Search this face";
    const picture = h(".picture", image(view.api, path`faces/${id}`));
    return h("li", h("a", { href }, picture, label));
  }
  return section("People", h("ul.portraits", item.faces.map(face)));
}

export async function saidOf(view, item) {
  const [annotations, labels, decisions] = await Promise.all([
    view.api.all("annotations", { item: item.id }),
    view.api.get("labels", { item: item.id }),
    view.api.all("decisions", { about: item.id }),
  ]);
  const line = (what, author, time) => h("p", what, h("span.detail", ` · ${author}, ${day(time)}`));
  const label = ({ time, lesson: { concept, present, author } }) => {
    const link = h("a", { href: view.href(["concept", concept]) }, concept);
    return line([present ? "Shows " : "Does not show ", link], author, time);
  };
  const lines = [
    ...labels.results.map(label),
    ...decisions.map(({ action, group, author, time }) =>
      line(DECIDED[action] + (group ? ` (${group})` : ""), author, time),
    ),
  ];
  const isAny = annotations.length + lines.length > 0;
  return isAny && section("What people said", annotationList(view, annotations), lines);
}

export async function groupsOf(view, item) {
  const kinds = Object.entries({
    copies: [item.copies, copiesText],
    scenes: [item.scene, sceneText],
    moments: [item.moment, momentText],
    topics: [item.topic, topicText],
  }).filter(([, [id]]) => id);

  async function draw([list, [id, describe]]) {
    const group = await view.api.get(`${list}/${encodeURIComponent(id)}`);
    const { title, route, note, chosen, mark } = describe(group, item);
    const from = Math.min(
      group.items.indexOf(item.id) - NEIGHBOURS / 2,
      group.items.length - NEIGHBOURS,
    );
    const near = await view.api.items(group.items.slice(Math.max(0, from)).slice(0, NEIGHBOURS));
    const tiles = [...near.values()].map((one) => {
      const figure = tile(view, one, { mark: one.id === chosen && mark });
      if (one.id === item.id) figure.querySelector("a").ariaCurrent = "page";
      return figure;
    });
    return h(
      "section.kin",
      h("h3", route ? h("a", { href: view.href(route) }, title) : title),
      h("p.hint", [count(group.count, "item"), note].filter(Boolean).join(" · ")),
      grid(tiles, { compact: true }),
    );
  }
  return Promise.all(kinds.map(draw));
}

function copiesText({ id, keep, reason, differences }, item) {
  const differs = differences[item.id]?.join(", ");
  const note = differs ? `This one: ${differs} · The one to keep: ${reason}` : reason;
  return { title: "Copies", route: ["copies", id], note, chosen: keep, mark: "Keep" };
}

function sceneText({ id, kind, best, reason }) {
  const title = kind === "versions" ? "Versions" : "Shots of this scene";
  return { title, route: ["scenes", id], note: reason, chosen: best, mark: "Best" };
}

function momentText(moment) {
  const note = [when(moment), moment.place].filter(Boolean).join(" · ");
  return { title: capitalised(moment.title), route: ["moment", moment.id], note };
}

const topicText = ({ terms }) => ({ title: "On the same topic", note: terms.join(", ") });
