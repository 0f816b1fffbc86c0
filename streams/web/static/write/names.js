// The people, places and organisations of the text, and who each may be.

import { keepingFocus } from "../parts/focus.js";
import { capitalised, count, number, percent } from "../parts/wording.js";
import { Api } from "../shell/api.js";
import { fill, h } from "../shell/dom.js";
import { announce, empty, toast } from "../shell/states.js";
import { inUnits } from "./editor.js";
import { following, textService } from "./service.js";

// The model reads some thousands of characters a second, and a forwarded request has 30 seconds.
const LONGEST = 50_000;
const SOURCES = {
  knowledge: "Your knowledge file",
  collection: "This collection",
  places: "GeoNames",
  wikidata: "Wikidata",
};

/** What is found, with offsets that fit JavaScript's strings. */
export async function findNames(view, text) {
  const read = text.slice(0, LONGEST);
  if (!read.trim()) return { mentions: [], pronouns: [], referents: [] };
  // Before its first item there is no collection, and so no people to link to.
  const found = await textService(view, "entities", read, view.overview ? { api: view.api } : {});
  const cut = `Names are looked for in the first ${number(LONGEST)} characters.`;
  return {
    ...found,
    notice: [found.notice, text.length > LONGEST && cut].filter(Boolean).join(" "),
    mentions: inUnits(read, found.mentions),
    pronouns: inUnits(read, found.pronouns),
  };
}

export function namesPanel(view, editor) {
  const root = new Api();
  const mayJudge = view.rights.collections === null;
  const list = h("div");
  let verdicts = [];

  const service = following(view, editor, {
    async ask(text) {
      if (mayJudge) ({ verdicts } = await root.get("text/links"));
      return findNames(view, text);
    },
    show(found, text) {
      const pronouns = found?.pronouns.map((one) => ({ ...one, isPronoun: true })) ?? [];
      const spans = [...(found?.mentions ?? []), ...pronouns].sort((a, b) => a.start - b.start);
      editor.underline(text, spans);
      const cards = found?.referents.map((referent, at) => card(referent, at, spans)) ?? [];
      const advice = "People, places and organisations are underlined as you type.";
      keepingFocus(list, () =>
        fill(list, cards.length ? h("ul.referents", cards) : empty("No names yet", advice)),
      );
    },
  });

  function card(referent, at, spans) {
    const { name, type, entity, confirmed, suggestions } = referent;
    const times = spans.filter((span) => span.referent === at).length;
    const said = verdicts.filter(({ mention }) => mention.toLowerCase() === name.toLowerCase());
    const rejected = said.filter(({ verdict }) => verdict === "rejected").length;
    const state = confirmed ? "confirmed" : entity ? "linked" : "not linked";
    const takeBack = () => withdraw(name);
    return h(
      "li.referent",
      { "data-type": type, "data-referent": at, onfocusin: () => choose(at) },
      h(
        "h3",
        h("mark", { class: entity ? "linked" : "open", "data-type": type }, name),
        h("span.detail", ` ${capitalised(type)} · ${count(times, "mention")} · ${state}`),
      ),
      suggestions.length
        ? h(
            "ol.meanings",
            (confirmed ? suggestions.slice(0, 1) : suggestions).map((one) => choice(referent, one)),
          )
        : h("p.detail", rejected ? "No other candidate." : "Nothing known has this name."),
      mayJudge &&
        (confirmed || rejected > 0) &&
        h(
          "button.quiet.small",
          { onclick: takeBack, "aria-description": name },
          confirmed ? "Withdraw" : `Restore ${number(rejected)} rejected`,
        ),
    );
  }

  function choice(referent, candidate) {
    const { name, description, source, related, score, entity } = candidate;
    const whom = [name, description].filter(Boolean).join(", ");
    const button = (label, verdict) =>
      h(
        "button.small",
        {
          "aria-label": `${label}: ${referent.name} is ${whom}`,
          onclick: () => judge(referent.name, candidate, verdict),
        },
        label,
      );
    const why = related.length > 0 && `related to ${related.join(", ")}`;
    return h(
      entity === referent.entity ? "li.taken" : "li",
      h(
        "div",
        h(
          "p.lead",
          h("strong", name),
          " ",
          !referent.confirmed && (score < 0.01 ? "under 1%" : percent(score)),
        ),
        h("p.detail", [description, why, SOURCES[source]].filter(Boolean).join(" · ")),
      ),
      mayJudge &&
        !referent.confirmed &&
        h(".actions", button("Confirm", "confirmed"), button("Reject", "rejected")),
    );
  }

  async function judge(mention, { entity, name }, verdict) {
    await root.post("text/links", { mention, entity, verdict });
    const undo = h("button", { onclick: () => withdraw(mention, entity) }, "Undo");
    const is = verdict === "confirmed" ? "is" : "is not";
    toast(`“${mention}” ${is} ${name}, here and in later texts.`, { action: undo });
    service.update({ anew: true });
  }

  async function withdraw(mention, entity) {
    await root.send("DELETE", "text/links", { query: { mention, entity } });
    toast(`Withdrawn for “${mention}”.`);
    service.update({ anew: true });
  }

  /** Marks one thing in both the text and the list, and gives its card. */
  function choose(referent) {
    editor.choose(referent);
    const cards = [...list.querySelectorAll(".referent")];
    cards.forEach((one, at) => one.classList.toggle("lit", at === referent));
    return cards[referent];
  }

  function reveal(span) {
    const before = list.querySelector(".referent.lit");
    const chosen = choose(span?.referent);
    if (!chosen || chosen === before) return;
    // Only the panel scrolls: the page must stay where the user is typing.
    chosen.closest(".margin-body").scrollTop = chosen.offsetTop - 8;
    announce(chosen.querySelector("h3").textContent);
  }

  const limited = "Confirming a link needs a token for all collections.";
  const element = [list, service.status, !mayJudge && h("p.hint", limited)];
  return { element, update: service.update, reveal };
}
