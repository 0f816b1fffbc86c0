// The bar above every view: the collection, its sections and their views, and who is working.

import { author, token } from "./api.js";
import { fill, h } from "./dom.js";
import { VIEWS } from "./views.js";

const part = (id) => document.getElementById(id);
let drawn = null;

export function drawFrame(view) {
  // Drawing the same links again would take the focus from them.
  const state = JSON.stringify([view.collection, view.path, token.get()]);
  if (state !== drawn) drawLinks(view);
  drawn = state;
  if (view.rights) part("read-only").hidden = view.writes;
}

function drawLinks(view) {
  const views = view.collection ? VIEWS : [];
  const here = views.find(({ path }) => path === view.path);
  const link = (entry, label, current) =>
    h("a", { href: view.href(entry.path), "aria-current": current || null }, label);
  const firsts = views.filter(
    (entry) => entry.section && entry === views.find(({ section }) => section === entry.section),
  );
  const tabs = views.filter((entry) => entry.tab && entry.section === here?.section);

  fill(part("place"), h(view.collection ? "h1" : "h1.unseen", view.collection ?? "Keepwell"));
  fill(
    part("sections"),
    firsts.map((entry) => link(entry, entry.section, entry.section === here?.section && "true")),
  );
  fill(
    part("tabs"),
    tabs.map((entry) => link(entry, entry.tab, (here.under ?? here.path) === entry.path && "page")),
  );
  part("sections").hidden = !firsts.length;
  part("tabs").hidden = tabs.length < 2;
  fill(part("account"), h("span.chip", { id: "read-only", hidden: true }, "Read only"), menu());
}

function menu() {
  const signOut = () => {
    token.forget();
    location.reload();
  };
  const name = h("input", {
    value: author.get(),
    maxlength: 100,
    autocomplete: "name",
    oninput: () => author.set(name.value),
  });
  const keys = h("input", {
    type: "checkbox",
    checked: localStorage.getItem("keys") !== "off",
    onchange: () => localStorage.setItem("keys", keys.checked ? "on" : "off"),
  });
  return [
    h("button.quiet", { type: "button", popovertarget: "menu" }, "You"),
    h(
      ".menu",
      { id: "menu", popover: true },
      h("label.field", "Your name, kept with your decisions", name),
      h("label.check", keys, "One-key shortcuts"),
      h("a", { href: "docs" }, "HTTP API"),
      token.get() && h("button", { onclick: signOut }, "Sign out"),
    ),
  ];
}
