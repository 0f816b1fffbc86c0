// The slider that fades from everything to the best handful, and shows the space saved.

import { tile } from "../parts/tiles.js";
import { count, number, percent, size } from "../parts/wording.js";
import { assign, fill, h } from "../shell/dom.js";
import { later } from "../shell/states.js";

export function fading(view) {
  const figure = h("p.saving");
  const explanation = h("p.hint");
  const exportLink = h("a.button", "Export these");
  const slider = h("input", { type: "range", min: 0, "aria-label": "How much to keep" });
  // The slider and the list below say all that the wall shows.
  const wall = h(".wall", { "aria-hidden": true });
  let keep = Number(view.query.get("keep")) || Infinity;
  let steps = [];
  let recommended = 0;
  let tiles = new Map();

  async function load() {
    const found = await view.api.get("fading");
    const items = await view.api.items(found.steps.map((step) => step.item));
    // Everything is on the left, where the slider starts.
    steps = found.steps.toReversed();
    recommended = found.recommended;
    tiles = new Map(
      inTime(items.values()).map((item) => [item.id, tiles.get(item.id) ?? brick(view, item)]),
    );
    fill(wall, [...tiles.values()]);
    wall.classList.toggle("crowded", tiles.size > 36);
    slider.max = steps.length - 1;
    const at = steps.findIndex((step) => step.count <= keep);
    slider.value = at < 0 ? slider.max : at;
    draw();
  }

  function draw() {
    if (!steps.length) return fill(figure, "Every file is missing.");
    const [all, step] = [steps[0], steps[slider.value]];
    const saved = all.bytes - step.bytes;
    const isAll = step === all;
    const kept = isAll
      ? `All ${count(all.count, "item")}`
      : `The best ${number(step.count)} of ${number(all.count)}`;
    const space = isAll
      ? size(all.bytes)
      : `saves ${size(saved)} (${percent(Math.min(saved / all.bytes, 0.99))})`;
    fill(figure, h("span", kept), " ", h("strong", space));
    slider.setAttribute("aria-valuetext", `${kept}, ${space}`);
    const sample = all.count > steps.length ? ` The wall shows ${steps.length} of the items.` : "";
    fill(explanation, meaning(step, isAll) + sample);
    assign(exportLink, { href: view.href("export", { keep: isAll ? null : step.count }) });
    for (const { item, count } of steps)
      tiles.get(item)?.classList.toggle("let-go", count > step.count);
  }

  function meaning(step, isAll) {
    if (isAll) return "Slide to see what would go first. Nothing is deleted.";
    if (step.count >= recommended) return "Only copies and excluded items are left out.";
    return `They take ${size(step.bytes)}. Nothing is deleted.`;
  }

  slider.oninput = () => {
    keep = slider.value > 0 ? steps[slider.value].count : Infinity;
    draw();
  };
  slider.onchange = () => view.remember({ keep: keep === Infinity ? null : keep });

  const panel = later(async () => {
    await load();
    return [
      h(".fading-head", h("div", figure, explanation), view.writes && exportLink),
      h(".slider", h("span", "Everything"), slider, h("span", "The best")),
      wall,
    ];
  });
  view.onChange(() => view.overview.totals.items && load());
  panel.classList.add("panel", "fading");
  return panel;
}

/** They come best first. Copies may have lost their time, so they stand with their keeper. */
function inTime(items) {
  const pictures = Map.groupBy([...items], (item) => item.copies ?? item.id).values();
  const when = ([keeper]) => `${keeper.taken_at ?? "undated"} ${keeper.name}`;
  return [...pictures].sort((a, b) => when(a).localeCompare(when(b))).flat();
}

function brick(view, item) {
  const figure = tile(view, item);
  figure.querySelector("a").tabIndex = -1;
  figure.querySelector(".badges").remove();
  return figure;
}
