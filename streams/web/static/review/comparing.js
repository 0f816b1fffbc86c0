// One group of copies or one scene side by side, to be settled from the keyboard.

import { keyButton, keyCap, onKeys } from "../parts/keys.js";
import { ratio, tile } from "../parts/tiles.js";
import { count, number } from "../parts/wording.js";
import { path } from "../shell/api.js";
import { assign, clamp, fill, h } from "../shell/dom.js";
import { announce, empty, toast } from "../shell/states.js";
import { oneAtATime, undo } from "./deciding.js";
import { isSettled, verdict } from "./shots.js";
import { keepOnly, splitOff, togglePin } from "./verdicts.js";
import { Zoom } from "./zooming.js";

const AT_ONCE = 8;
const NUDGE = 0.25;
const END = "end";

export async function compare(view, kind) {
  const back = h("a.button", { href: view.href(view.path) }, `All ${kind.title.toLowerCase()}`);
  if (view.args[0] === END) {
    const [href, label] =
      view.path === "copies"
        ? [view.href("scenes"), "On to the scenes"]
        : [view.href("export", { omit: "excluded" }), "Export what you kept"];
    const link = h("a.button.primary", { href }, label);
    return empty(
      "That was the last group",
      "Nothing was deleted. An export can leave out what you excluded.",
      link,
      back,
    );
  }
  const table = new LightTable(view, kind);
  try {
    await table.open(view.args[0]);
  } catch (error) {
    if (error.status !== 404) throw error;
    return empty("This group is gone", "It was split up, or has joined another.", back);
  }
  return table.element;
}

class LightTable {
  constructor(view, kind) {
    Object.assign(this, { view, kind });
    this.title = h("h2");
    this.reason = h("p.why");
    this.counter = h("span.hint");
    this.note = h("p.hint");
    this.coarse = h("p.hint");
    this.magnification = h("span.magnification");
    this.stage = h(".compare.stage", {
      role: "radiogroup",
      "aria-label": "The shot to act on",
      tabindex: -1,
    });
    this.zoom = new Zoom(view.api, this.stage, (scale, problem) => {
      fill(this.magnification, `${Number(scale.toFixed(1))}×`);
      fill(this.coarse, problem && `Only a small picture can be shown. ${problem}`);
    });
    this.buttons = {};
    this.element = h(
      ".review",
      h("header.heading", this.title, this.reason, h(".actions", this.counter, this.steps())),
      h(".toolbar", view.writes && h(".actions", this.verdicts()), h(".actions", this.zooms())),
      this.stage,
      h(".notes", this.note, this.coarse, legend()),
    );
    this.listen();
  }

  button(key, label, command, selector) {
    onKeys(this.view, { [key]: command });
    return (this.buttons[key] = keyButton(label, key, command, selector));
  }

  steps() {
    return [
      this.button(
        "b",
        "Back",
        oneAtATime(() => this.place.previous && this.goTo(this.place.previous)),
      ),
      this.button(
        "n",
        "Next",
        oneAtATime(() => this.goTo(this.place.next)),
      ),
    ];
  }

  verdicts() {
    const { view } = this;
    const keep = async (shot) => {
      if (!shot) return toast("None is suggested, since all are missing or excluded.");
      if (shot.missing) return toast("That file has gone, so it cannot be the one to keep.");
      await keepOnly(view, shot, this.shots);
      await this.goTo(this.place.next);
    };
    const pin = async () => {
      await togglePin(view, this.chosen);
      await this.open(this.group.id, this.chosen.id);
    };
    return [
      this.button(
        "a",
        "Accept",
        oneAtATime(() => keep(this.suggested)),
        "button.primary",
      ),
      this.button(
        "k",
        "Keep selected",
        oneAtATime(() => keep(this.chosen)),
      ),
      this.button("p", "Pin", oneAtATime(pin)),
      this.button(
        "s",
        "Split off",
        oneAtATime(() => this.split()),
      ),
      keyButton("Undo", "u", () => undo(view)),
    ];
  }

  zooms() {
    const { zoom } = this;
    return [
      this.button("z", ["Zoom", this.magnification], () => zoom.toggle()),
      h("button", { "aria-label": "Zoom out", onclick: () => zoom.out() }, "−"),
      h("button", { "aria-label": "Zoom in", onclick: () => zoom.in() }, "+"),
    ];
  }

  listen() {
    const { zoom } = this;
    const arrow = (right, down) => (event) => {
      if (event.shiftKey) zoom.move(right * NUDGE, down * NUDGE);
      else this.select(this.shots.indexOf(this.chosen) + right + down, { focus: true });
    };
    const arrows = {
      ArrowLeft: arrow(-1, 0),
      ArrowRight: arrow(1, 0),
      ArrowUp: arrow(0, -1),
      ArrowDown: arrow(0, 1),
    };
    // Within the group they are a radio group's own keys, which work with the shortcuts off too.
    this.stage.addEventListener("keydown", (event) => {
      if (!Object.hasOwn(arrows, event.key) || event.altKey || event.metaKey) return;
      event.preventDefault();
      arrows[event.key](event);
    });
    onKeys(this.view, {
      ...arrows,
      "+": () => zoom.in(),
      "=": () => zoom.in(),
      "-": () => zoom.out(),
      Escape: () => zoom.to(1),
    });
  }

  async open(id, chosenId) {
    const { view, kind } = this;
    const route = `${view.path}/${path`${id}`}`;
    const [group, place, items] = await Promise.all([
      view.api.get(route),
      view.api.get(`${route}/neighbours`),
      view.api.all(`${route}/members`),
    ]);
    const isNew = group.id !== this.group?.id;
    // The order in the list can change with a decision, and the review goes on from where it was.
    if (isNew) this.place = place;
    if (isNew) this.zoom.reset();
    this.group = group;
    this.shots = kind.shots(group, items);
    this.suggested = this.shots.find((shot) => shot.id === kind.suggested(group));
    this.first = null;

    const position = `${number(this.place.number)} of ${number(this.place.count)}`;
    view.title = `${kind.title}, ${position}`;
    fill(this.title, count(this.shots.length, kind.noun(group)));
    fill(
      this.reason,
      isSettled(this.shots) && h("span.settled", "Reviewed"),
      " ",
      verdict(kind, group, this.shots),
    );
    fill(this.counter, position);
    assign(this.buttons.b, { "aria-disabled": !this.place.previous });
    const wanted = this.shots.findIndex((shot) => shot.id === (chosenId ?? this.suggested?.id));
    this.select(wanted, { focus: this.stage.matches(":focus-within") });
  }

  async goTo(id) {
    if (!id) return this.view.go([this.view.path, END]);
    this.view.remember({}, { push: true, args: [id] });
    // The router explains a group that has gone, or a server that has.
    await this.open(id).catch(() => this.view.reload());
    document.title = `${this.view.title} · ${this.view.collection} · Keepwell`;
    announce(`${this.counter.textContent}. ${this.title.textContent}. ${this.reason.textContent}`);
  }

  async split() {
    const stays = this.shots.find((shot) => shot !== this.chosen);
    const isLastPair = this.shots.length === 2;
    await splitOff(this.view, this.kind, this.chosen);
    const rest =
      !isLastPair && (await this.view.api.items([stays.id])).get(stays.id)?.[this.kind.group];
    if (rest === this.group.id) await this.open(rest);
    else await this.goTo(rest || this.place.next);
  }

  select(wanted, { focus = false } = {}) {
    const at = clamp(wanted, 0, this.shots.length - 1);
    this.chosen = this.shots[at];
    const first = at - (at % AT_ONCE);
    if (first !== this.first) this.drawShots(first);
    for (const [n, radio] of this.radios.entries()) {
      assign(radio, { "aria-checked": first + n === at, tabindex: first + n === at ? 0 : -1 });
    }
    if (focus) this.radios[at - first].focus();
    this.buttons.p?.setAttribute("aria-pressed", this.chosen.pinned);
  }

  drawShots(first) {
    const { view, kind, group, shots } = this;
    this.first = first;
    const shown = shots.slice(first, first + AT_ONCE);
    const figures = shown.map((shot, n) => {
      const caption = [
        kind.caption(group, shot, shown),
        h(
          "a.detail",
          { href: view.href(["item", shot.id]), "aria-label": `Details of ${shot.name}` },
          "Details",
        ),
      ];
      const figure = tile(view, shot, {
        href: null,
        mark: shot === this.suggested && kind.mark,
        caption,
      });
      assign(figure.querySelector("figcaption"), { id: `shot-${n}` });
      const badges = [...figure.querySelectorAll(".badge")].map((badge) => badge.textContent);
      assign(figure.querySelector(".picture"), {
        role: "radio",
        title: null,
        "aria-label": [shot.name, ...badges, shot.caption].filter(Boolean).join(", "),
        "aria-describedby": `shot-${n}`,
        onclick: () => this.select(first + n),
      });
      return figure;
    });
    this.radios = figures.map((figure) => figure.querySelector(".picture"));
    const columns = shown.length > 4 ? Math.ceil(shown.length / 2) : shown.length;
    assign(fill(this.stage, figures), {
      style: { "--ratio": ratio(shots[0]), "--photos": Math.max(columns, 2) },
    });
    this.zoom.show(shown.map((item, n) => ({ item, element: this.radios[n] })));
    this.drawRange(first, shown.length);
  }

  drawRange(first, length) {
    const total = this.shots.length;
    const turn = (label, to) =>
      h("button", { onclick: () => this.select(to, { focus: true }) }, label);
    fill(
      this.note,
      total > AT_ONCE && `Showing ${first + 1} to ${first + length} of ${number(total)}. `,
      first > 0 && turn("Earlier shots", first - AT_ONCE),
      " ",
      first + length < total && turn("More shots", first + AT_ONCE),
    );
  }
}

function legend() {
  const keys = (...names) =>
    names.map((name) => [assign(keyCap(name), { "aria-hidden": null }), " "]);
  return h(
    "p.hint",
    "Accepting keeps the marked one and any that are pinned, and excludes the rest from summaries. No file is deleted. ",
    h(
      "span.keys",
      keys("ArrowLeft", "ArrowRight"),
      "select, ",
      keys("+", "-"),
      "or a double click zooms, and dragging or Shift with an arrow moves all the pictures.",
    ),
  );
}
