// How far each device's clock was out, and setting that by hand.

import { PAGE, pagedList } from "../parts/paging.js";
import { heading } from "../parts/tiles.js";
import { capitalised, count, duration, number, percent } from "../parts/wording.js";
import { decide, undoKey } from "../review/deciding.js";
import { ask } from "../parts/asking.js";
import { h } from "../shell/dom.js";
import { empty } from "../shell/states.js";

const UNITS = { Days: 86400, Hours: 3600, Minutes: 60, Seconds: 1 };

export default async function clocks(view) {
  const list = await pagedList({
    fetchPage: (cursor) => view.api.get("clocks", { cursor, limit: PAGE }),
    draw: (found) =>
      h(
        "dl.causes.roomy",
        found.map((clock) => row(view, clock)),
      ),
    whenEmpty: empty("No clocks", "No photo here names the device that timed it."),
  });
  view.onChange(list.refresh);
  undoKey(view);
  const explanation =
    "How far each device's clock was out. The timeline shows corrected times; the files keep theirs.";
  return [heading("Clocks", explanation), list];
}

function row(view, clock) {
  const button = (text, onclick) =>
    h("button", { onclick, "aria-label": `${text}: ${clock.device}` }, text);
  return h(
    "div",
    h("dt", clock.device),
    h("dd", h("strong", capitalised(state(clock))), `: ${basis(clock)}`),
    view.writes &&
      h(
        "dd.actions",
        clock.basis === "user" && button("Leave to Keepwell", () => change(view, clock, null)),
        button("Adjust", () => correct(view, clock)),
      ),
  );
}

function error(offset) {
  return offset ? `${duration(offset)} ${offset > 0 ? "behind" : "ahead"}` : "right";
}

function state(clock) {
  const fixed = { none: "left alone", reference: "taken as right" }[clock.basis];
  return fixed ?? clock.spans.map((span) => error(span.offset_seconds)).join(", then ");
}

function basis({ basis, scenes, confidence }) {
  return {
    none: "too few scenes in common with other devices",
    reference: "the other devices are compared with it",
    user: "set by hand",
    gps: `from ${number(scenes)} GPS times and shared scenes, ${percent(confidence)} sure`,
    scenes: `from ${count(scenes, "shared scene")}, ${percent(confidence)} sure`,
  }[basis];
}

async function correct(view, clock) {
  let rest = Math.abs(clock.offset_seconds);
  const amounts = Object.entries(UNITS).map(([name, length]) => {
    const value = Math.floor(rest / length);
    rest %= length;
    return h("label.field", name, h("input", { type: "number", name, value, min: 0, max: 70000 }));
  });
  const direction = h(
    "select",
    { name: "sign" },
    h("option", { value: 1 }, "behind: its times are too early"),
    h("option", { value: -1, selected: clock.offset_seconds < 0 }, "ahead: its times are too late"),
  );
  const fields = [h(".amounts", amounts), h("label.field", "The clock was", direction)];
  const answer = await ask(view, `Adjust ${clock.device}`, fields, "Save");
  if (!answer) return;
  const seconds = Object.entries(UNITS).reduce(
    (sum, [name, length]) => sum + answer.get(name) * length,
    0,
  );
  await change(view, clock, answer.get("sign") * seconds);
}

async function change(view, { device }, offset) {
  const standing = await view.api.all("decisions", { about: "all clocks" });
  await decide(view, `${device}: ${offset === null ? "left to Keepwell" : error(offset)}.`, {
    withdraw: standing.filter((decision) => decision.device === device),
    make: offset === null ? [] : [{ action: "set-clock", device, offset_seconds: offset }],
  });
  await view.reload();
}
