// Making and withdrawing decisions, so that each step can be undone, also after a reload.

import { onKeys } from "../parts/keys.js";
import { author, orNull, path } from "../shell/api.js";
import { h } from "../shell/dom.js";
import { show } from "../shell/router.js";
import { toast } from "../shell/states.js";

const REMEMBERED_STEPS = 50;
const MOST_NAMED = 1000;
const QUEUED = " It is queued, and shows once the server has applied it.";

const main = document.querySelector("main");

const steps = {
  of: (view) => JSON.parse(sessionStorage.getItem(`undo ${view.collection}`)) ?? [],
  save(view, all) {
    sessionStorage.setItem(`undo ${view.collection}`, JSON.stringify(all.slice(-REMEMBERED_STEPS)));
  },
};

/** Drops a command that comes while another is under way: it was meant for what is still shown. */
export function oneAtATime(command) {
  return async (...given) => {
    if (main.ariaBusy) return;
    main.ariaBusy = true;
    try {
      await command(...given);
    } finally {
      main.ariaBusy = null;
    }
  };
}

/** One step, told as `said`. `withdraw` are standing decisions, and `make` new ones. */
export async function decide(view, said, { withdraw = [], make = [] }) {
  const step = { said, at: location.hash, withdrawn: [], made: [] };
  let receipt = {};
  try {
    for (const decision of withdraw) {
      receipt = await view.api.delete(path`decisions/${decision.id}`);
      step.withdrawn.push(decision);
    }
    for (const decision of make) {
      receipt = await view.api.post("decisions", { author: author.get(), ...decision });
      step.made.push(receipt.id);
    }
  } finally {
    if (step.withdrawn.length + step.made.length) steps.save(view, [...steps.of(view), step]);
  }
  const action = h("button.quiet", { onclick: () => undo(view) }, "Undo");
  toast(said + (receipt.version === null ? QUEUED : ""), { action });
}

/** As many decisions as it takes to name all these items. */
export function onItems(action, ids) {
  return Array.from({ length: Math.ceil(ids.length / MOST_NAMED) }, (_, n) => ({
    action,
    items: ids.slice(n * MOST_NAMED, (n + 1) * MOST_NAMED),
  }));
}

/** The change that frees these items from every standing pin, or from every exclusion. */
export async function lifting(view, action, ids) {
  const standing = await Promise.all(ids.map((id) => view.api.all("decisions", { about: id })));
  const byId = new Map(standing.flat().map((decision) => [decision.id, decision]));
  const withdraw = [...byId.values()].filter((decision) => decision.action === action);
  const others = await view.api.items(
    withdraw.flatMap(({ items }) => items).filter((id) => !ids.includes(id)),
  );
  // Made again, a decision would beat the later ones, so it names only those on which it still holds.
  const holds = (id) => others.get(id)?.[action === "pin" ? "pinned" : "excluded"];
  const make = withdraw
    .map(({ items, author }) => ({ action, author, items: items.filter(holds) }))
    .filter(({ items }) => items.length);
  return { withdraw, make };
}

/** Takes back the last step, and returns to where it was made. */
export const undo = oneAtATime(async (view) => {
  const step = steps.of(view).at(-1);
  if (!step) return toast("There is nothing to undo here. Decisions lists all that stand.");
  for (const id of step.made) await orNull(view.api.delete(path`decisions/${id}`));
  for (const { id, time, ...decision } of step.withdrawn) {
    await orNull(view.api.put(path`decisions/${id}`, decision));
  }
  steps.save(view, steps.of(view).slice(0, -1));
  toast(`Undone: ${step.said}`);
  const inPlace = location.hash === step.at;
  if (!inPlace) history.pushState(null, "", step.at);
  await show({ inPlace });
});

export function undoKey(view) {
  if (view.writes) onKeys(view, { u: () => undo(view) });
}
