// Search: one box, concepts, examples and marks. All of it stands in the URL.

import { acceptDrops } from "../collection/dropping.js";
import { keyButton, onKeys } from "../parts/keys.js";
import { count } from "../parts/wording.js";
import { assign, fill, h } from "../shell/dom.js";
import { empty, failure, loading } from "../shell/states.js";
import { searchBox } from "./box.js";
import { exampleTray, MOST_EXAMPLES, withFiles } from "./examples.js";
import { LAYOUTS } from "./hits.js";
import { saveButton } from "./keeping.js";
import { hitKeys, markButtons } from "./marking.js";
import { queryText, readExample, readQuestion, requestFor } from "./question.js";
import { runSearch } from "./results.js";
import { conceptToggles, withConcept } from "./toggles.js";

const OWN_CONCEPTS = 4;

export default async function search(view) {
  let question = readQuestion(view.query);
  let running = new AbortController();
  let found = null;
  const own = (await view.api.get("concepts", { limit: OWN_CONCEPTS })).results;

  const box = searchBox(view, question.q, (q, concept) =>
    change({ q, ...(concept && withConcept(question, concept.name, concept.side)) }),
  );
  const toggles = conceptToggles(change, (word) => change({ q: `${question.q} ${word}`.trim() }));
  const tray = exampleTray(view, change);
  const tally = h("p.found", { role: "status" });
  const results = h(".results");
  const spinner = loading("");
  const marks = h(".marks", { hidden: true });
  const every = h("input", {
    type: "checkbox",
    onchange: () => change({ every: every.checked ? "1" : "" }),
  });
  const everyLabel = h("label.check", every, "Every shot and copy");
  const layouts = Object.entries(LAYOUTS).map(([layout, label]) =>
    h("button", { value: layout, onclick: () => arrange(layout) }, label),
  );
  const layout = () => (Object.hasOwn(LAYOUTS, question.layout) ? question.layout : "grid");

  function note(changes, options) {
    question = { ...question, ...changes };
    view.remember(question, options);
  }

  /** A new search, and a step in the history. Marks were for the results before it. */
  function change(changes) {
    const before = view.href("search", question);
    const next = { ...question, right: [], wrong: [], ...changes };
    note(next, { push: view.href("search", next) !== before });
    box.input.value = question.q;
    return run();
  }

  async function run() {
    running.abort();
    const { signal } = (running = new AbortController());
    view.title = question.q || "Search";
    document.title = `${view.title} · ${view.collection} · Keepwell`;
    toggles.draw(question);
    drawControls();
    fill(tally, "Searching…");
    assign(results, { "aria-busy": true }).prepend(spinner);
    try {
      const [request] = await Promise.all([requestFor(view, question), tray.draw(question)]);
      const leftOut = question.unlike.map((text) => readExample(text).item);
      const answer = await runSearch(
        view,
        request,
        leftOut,
        AbortSignal.any([signal, view.signal]),
      );
      const content = await drawn(answer);
      if (signal.aborted) return;
      found = answer;
      fill(results, content);
      const isAll = !queryText(question) && !question.like.length;
      const advice = isAll ? "The best first" : "Mark some right or wrong to refine";
      fill(tally, count(found.total, "result"), found.total > 1 && h("span.hint", ` · ${advice}`));
      const concepts = [...found.concepts, ...own.map(({ name }) => name)];
      toggles.draw(question, { concepts, keywords: found.keywords });
    } catch (error) {
      if (signal.aborted) return;
      found = null;
      fill(results, failure(error, run));
      fill(tally);
    }
    assign(results, { "aria-busy": null });
  }

  async function drawn({ total, notices, list }) {
    const advice = "Try fewer or other words, switch a concept off, or drop in a photo like it.";
    return [
      notices.map((notice) => h("p.notice", notice)),
      total ? await list(layout(), controls) : empty("Nothing found", advice),
    ];
  }

  async function arrange(chosen) {
    note({ layout: chosen });
    drawControls();
    const shown = found;
    const content = shown && (await drawn(shown));
    if (content && shown === found && chosen === layout()) fill(results, content);
  }

  function controls(item) {
    const mark =
      question.right.includes(item.id) || (question.wrong.includes(item.id) ? false : null);
    function onMark(value) {
      const list = (ids, isIn) => [
        ...ids.filter((id) => id !== item.id),
        ...(isIn ? [item.id] : []),
      ];
      note({ right: list(question.right, value), wrong: list(question.wrong, value === false) });
      drawControls();
    }
    return h(".marking", markButtons(item, mark, onMark), saveButton(view, item));
  }

  function refine() {
    const { like, unlike, right, wrong, by } = question;
    if (!right.length && !wrong.length) return;
    const joined = (held, more, less) =>
      [...new Set([...held, ...more])].filter((id) => !less.includes(id)).slice(-MOST_EXAMPLES);
    // Marks among the results of words say what kind of thing is meant, and not which very one.
    const likeness = like.length || !right.length ? by : "kind";
    change({
      like: joined(like, right, wrong),
      unlike: joined(unlike, wrong, right),
      by: likeness,
    });
    scrollTo(0, 0);
    tally.closest("main").focus({ preventScroll: true });
  }

  function drawControls() {
    const { right, wrong, like, by } = question;
    for (const button of layouts) button.ariaPressed = button.value === layout();
    every.checked = Boolean(question.every);
    everyLabel.hidden = like.length > 0 && !["kind", "face"].includes(by);
    marks.hidden = !right.length && !wrong.length;
    const said = h("span", `${right.length} right, ${wrong.length} wrong`);
    fill(marks, said, keyButton("Refine", "r", refine, "button.primary"));
  }

  async function addFiles(files) {
    if (files.length) await change({ like: await withFiles(question, files) });
  }

  const picker = h("input", { type: "file", multiple: true, hidden: true });
  picker.onchange = () => addFiles([...picker.files]).finally(() => (picker.value = ""));
  const byPhoto = { title: "Or drop or paste one", onclick: () => picker.click() };
  box.form.append(h("button", byPhoto, "With a photo"), picker);
  acceptDrops(view, (dropped) => addFiles(dropped.flatMap(({ file }) => file ?? [])));
  const onPaste = ({ clipboardData }) =>
    clipboardData.types.includes("text/plain") || addFiles([...clipboardData.files]);
  addEventListener("paste", onPaste, { signal: view.signal });
  onKeys(view, { "/": () => box.input.focus(), r: refine });
  hitKeys(view);

  run();
  const arrangement = h(".segments", { role: "group", "aria-label": "Layout" }, layouts);
  return h(
    ".finding",
    h("h2.unseen", "Search"),
    box.form,
    toggles.element,
    tray.element,
    h(".actions.spread", tally, h(".actions", everyLabel, arrangement)),
    results,
    marks,
  );
}
