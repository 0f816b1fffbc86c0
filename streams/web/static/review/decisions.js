// Every decision that stands, whoever made it and when, each of which can be withdrawn.

import { PAGE, pagedList } from "../parts/paging.js";
import { heading } from "../parts/tiles.js";
import { count, duration, number } from "../parts/wording.js";
import { h } from "../shell/dom.js";
import { empty } from "../shell/states.js";
import { decide, oneAtATime, undoKey } from "./deciding.js";

const NAMED = 3;
const TIME = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

export default async function decisions(view) {
  const list = await pagedList({
    fetchPage: (cursor) => view.api.get("decisions", { cursor, limit: PAGE }),
    async draw(found) {
      const items = await view.api.items(found.flatMap((one) => one.items.slice(0, NAMED)));
      const newestFirst = found.toSorted((a, b) => b.time.localeCompare(a.time));
      return h(
        "dl.causes.roomy",
        newestFirst.map((decision) => row(view, decision, items)),
      );
    },
    whenEmpty: empty(
      "No decisions yet",
      "What you settle under Copies, Scenes, People and Clocks is listed here.",
    ),
  });
  view.onChange(list.refresh);
  undoKey(view);
  return [heading("Decisions", "Keepwell advises, and a person's decision always wins."), list];
}

function row(view, decision, items) {
  const link = (id) =>
    items.has(id)
      ? h("a", { href: view.href(["item", id]) }, items.get(id).name)
      : "a deleted item";
  const more = decision.items.length - NAMED;
  const what = h(
    "dt",
    h("strong", wording(decision)),
    decision.items.slice(0, NAMED).map((id, n) => [n ? ", " : " ", link(id)]),
    more > 0 && ` and ${number(more)} more`,
  );
  const withdraw = oneAtATime(async () => {
    await decide(view, `Withdrew “${what.textContent}”.`, { withdraw: [decision] });
    await view.reload();
  });
  const label = `Withdraw: ${what.textContent}`;
  return h(
    "div",
    what,
    h("dd", `${decision.author}, ${TIME.format(new Date(decision.time))}`),
    view.writes &&
      h("dd.actions", h("button", { "aria-label": label, onclick: withdraw }, "Withdraw")),
  );
}

function wording({ action, group, faces, name, device, offset_seconds: offset }) {
  const isPerson = group === "person";
  const whole = group === "copies" ? "group of copies" : group;
  return {
    pin: "Pinned",
    exclude: "Excluded",
    split: isPerson
      ? `Took ${count(faces.length, "face")} out of a person`
      : `Split from a ${whole}:`,
    merge: isPerson ? "Merged people" : `Merged into one ${whole}:`,
    name: `Named a person ${name}`,
    "set-clock": `Moved the times of ${device} ${duration(offset)} ${offset < 0 ? "back" : "on"}`,
    "ignore-faces": "Switched faces off",
  }[action];
}
