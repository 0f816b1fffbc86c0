// The editor, beside what Keepwell makes of the text.

import { heading } from "../parts/tiles.js";
import { count } from "../parts/wording.js";
import { assign, fill, h } from "../shell/dom.js";
import { empty, toast } from "../shell/states.js";
import { changesPanel } from "./changes.js";
import { Editor } from "./editor.js";
import { namesPanel } from "./names.js";
import { draftOf, isWrittenHere, save, storedText } from "./saving.js";
import { summaryPanel } from "./summary.js";

const PANELS = { names: "Names", simpler: "Simpler", summary: "Summary" };
const BLANK = { title: "", date: "", text: "" };

export default async function write(view) {
  if (!view.writes) return empty("Read only", "Writing needs a token that may write.");
  let id = view.query.get("item");
  let stored = id ? await storedText(view, id) : BLANK;
  const start = draftOf(view, id).get() ?? stored;
  let open = Object.hasOwn(PANELS, view.query.get("panel")) ? view.query.get("panel") : "names";
  let isSaving = false;

  const remember = (more) => view.remember({ ...Object.fromEntries(view.query), ...more });
  const editor = new Editor(start.text, {
    onInput: changed,
    onCaret: (span) => panels.names.reveal(span),
  });
  const title = h("input", { value: start.title, maxlength: 200, oninput: changed });
  const date = h("input", { type: "date", value: start.date, max: "9999-12-31", oninput: changed });
  const panels = {
    names: namesPanel(view, editor),
    simpler: changesPanel(view, editor, () => open === "simpler"),
    summary: summaryPanel(view, editor, () => open === "summary", remember),
  };
  const state = h("p.hint");
  const problem = h("p.problem", { role: "alert" });
  const saveButton = h("button.primary", { onclick: store });
  const discard = h("button.quiet", { onclick: revert }, "Discard changes");
  const fresh = h("a.button", { href: view.href("write") }, "New text");
  const current = () => ({ title: title.value.trim(), date: date.value, text: editor.text });
  const isChanged = () => Object.entries(current()).some(([name, now]) => now !== stored[name]);

  function changed() {
    if (isChanged()) draftOf(view, id).set(current());
    else draftOf(view, id).forget();
    refresh();
  }

  function refresh() {
    const words = count(editor.text.match(/\S+/g)?.length ?? 0, "word");
    const item = id && h("a", { href: view.href(["item", id]) }, "In the collection");
    fill(state, words, isChanged() ? " · Draft, kept in this browser" : item && [" · ", item]);
    const label = id && !isWrittenHere(id) ? "Save as a new document" : "Save to the collection";
    assign(fill(saveButton, isSaving ? "Saving…" : label), { "aria-disabled": isSaving });
    fresh.hidden = !id;
    discard.hidden = !isChanged();
    for (const panel of Object.values(panels)) panel.update();
  }

  async function store() {
    if (isSaving) return;
    const draft = current();
    fill(problem, !draft.text.trim() && "There is no text to save yet.");
    if (problem.hasChildNodes()) return;
    isSaving = true;
    refresh();
    try {
      const saved = await save(view, id, draft);
      // The user may have left, come back and written on.
      const held = draftOf(view, id);
      if (!view.signal.aborted || JSON.stringify(held.get()) === JSON.stringify(draft))
        held.forget();
      [id, stored] = [saved.id, draft];
      remember({ item: id });
      const action = h("a", { href: view.href(["item", id]) }, "Open it");
      const said = saved.problem ? `Saved without its names. ${saved.problem}` : "Saved.";
      toast(said, { action, bad: Boolean(saved.problem) });
    } catch (error) {
      fill(problem, `Not saved. ${error.message}`);
      if (view.signal.aborted) toast(problem.textContent, { bad: true });
    }
    isSaving = false;
    if (!view.signal.aborted) changed();
  }

  function revert() {
    const draft = current();
    const put = (values) => {
      [title.value, date.value] = [values.title, values.date];
      editor.box.value = values.text;
      editor.box.dispatchEvent(new Event("input"));
      editor.box.focus();
    };
    put(stored);
    const action = h("button", { onclick: () => put(draft) }, "Undo");
    toast("The changes were discarded.", { action });
  }

  const bodies = Object.entries(panels).map(([name, { element }]) =>
    h(".margin-body", { "data-panel": name, tabindex: 0, role: "group" }, element),
  );
  const switches = Object.entries(PANELS).map(([name, label]) => {
    const onclick = () => {
      remember({ panel: (open = name) });
      showPanel();
    };
    return h("button", { "data-panel": name, onclick }, label);
  });

  function showPanel() {
    for (const one of switches) assign(one, { "aria-pressed": one.dataset.panel === open });
    for (const one of bodies) {
      assign(one, { hidden: one.dataset.panel !== open, "aria-label": PANELS[one.dataset.panel] });
    }
    refresh();
  }

  showPanel();
  return [
    heading("Write", "Add a text to the collection, with its names linked.", fresh),
    h(
      ".writing",
      h(
        ".manuscript",
        h(".about", h("label.field", "Title", title), h("label.field", "Day it is about", date)),
        editor.element,
        h(".actions.spread", state, h(".actions", discard, saveButton)),
        problem,
      ),
      h(".margin", h(".segments", { role: "group", "aria-label": "Show" }, switches), bodies),
    ),
  ];
}
