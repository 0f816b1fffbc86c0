// One person: naming them, merging them with another, and taking out faces that are not theirs.

import { ask } from "../parts/asking.js";
import { keyButton, onKeys } from "../parts/keys.js";
import { PAGE, pagedList } from "../parts/paging.js";
import { image } from "../parts/pictures.js";
import { grid, heading } from "../parts/tiles.js";
import { count } from "../parts/wording.js";
import { orNull, path } from "../shell/api.js";
import { h } from "../shell/dom.js";
import { empty, toast } from "../shell/states.js";
import { decide, oneAtATime, undo } from "./deciding.js";

const PEOPLE_AT_ONCE = 24;
const LONGEST_NAME = 256;

export const nameOf = (person) => person.name ?? "Unnamed";
export const photosOf = (person) => count(person.photos, "photo");

const facePicture = (view, face) => h(".picture", image(view.api, path`faces/${face.id}`));

export function faceMosaic(view, person, most) {
  const unlike = new Map(person.faces.map((face) => [face.id, face]));
  return h(
    ".faces",
    [...unlike.values()].slice(0, most).map((face) => h("div", facePicture(view, face))),
  );
}

/** Passers-by are unnamed and in one photo only. They come last, so the list can end at them. */
export async function fetchPeople(view, cursor, withPassersBy) {
  const page = await view.api.get("people", { cursor, limit: PEOPLE_AT_ONCE });
  const results = page.results.filter((one) => withPassersBy || one.name || one.photos > 1);
  return { results, next: results.length === page.results.length ? page.next : null };
}

export async function personPage(view) {
  const route = path`people/${view.args[0]}`;
  const everyone = h("a.button", { href: view.href("people") }, "All people");
  const person = await orNull(view.api.get(route));
  if (!person)
    return empty(
      "This person is gone",
      "They were merged with another, or their photos were deleted.",
      everyone,
    );

  const selected = new Map();
  const faces = await pagedList({
    fetchPage: (cursor) => view.api.get(`${route}/members`, { cursor, limit: PAGE }),
    async draw(found) {
      const items = await view.api.items(found.map((face) => face.item));
      const present = found.filter((face) => items.has(face.item));
      return grid(
        present.map((face) => faceTile(view, face, items.get(face.item), selected)),
        { compact: true },
      );
    },
  });
  faces.addEventListener("keydown", moveAmongFaces);
  return [
    heading(nameOf(person), photosOf(person), everyone),
    view.writes && toolbar(view, person, selected),
    faces,
  ];
}

function faceTile(view, face, item, selected) {
  const box = h("input", {
    type: "checkbox",
    "aria-label": `Select the face in ${item.name}`,
    onchange: () => (box.checked ? selected.set(face.id, face) : selected.delete(face.id)),
  });
  return h(
    ".face",
    h(view.writes ? "label" : "div", facePicture(view, face), view.writes && box),
    h(
      "a.detail",
      { href: view.href(["item", item.id]), title: item.name },
      item.name.split("/").at(-1),
    ),
  );
}

function moveAmongFaces(event) {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step || event.altKey) return;
  const boxes = [...event.currentTarget.querySelectorAll("input")];
  boxes[boxes.indexOf(event.target.closest(".face")?.querySelector("input")) + step]?.focus();
}

function toolbar(view, person, selected) {
  const [own] = person.faces;
  const name = h("input", {
    value: person.name,
    placeholder: "Who is this?",
    "aria-label": "Name",
    required: true,
    pattern: ".*\\S.*",
    maxlength: LONGEST_NAME,
  });

  const rename = oneAtATime(async () => {
    const given = name.value.trim();
    await decide(view, `Named ${given}.`, {
      make: [{ action: "name", faces: [own.id], name: given }],
    });
    await follow(view, own);
  });

  const merge = oneAtATime(async () => {
    const answer = await ask(view, "Who is the same person?", await others(view, person));
    if (!answer) return;
    const faces = [own.id, answer.get("face")];
    await decide(view, "Merged two people.", {
      make: [{ action: "merge", group: "person", faces }],
    });
    await follow(view, own);
  });

  const disown = oneAtATime(async () => {
    if (!selected.size) return toast("First select the faces that are somebody else's.");
    const said = `Took ${count(selected.size, "face")} out of ${person.name ?? "this person"}.`;
    await decide(view, said, {
      make: [{ action: "split", group: "person", faces: [...selected.keys()] }],
    });
    await follow(view, person.faces.find((face) => !selected.has(face.id)) ?? own);
  });

  const onsubmit = (event) => {
    event.preventDefault();
    rename();
  };
  onKeys(view, { n: () => name.select(), m: merge, x: disown });
  return h(
    ".toolbar",
    h("form.actions", { onsubmit }, name, h("button.primary", "Save name")),
    h(
      ".actions",
      keyButton("Merge with…", "m", merge),
      keyButton("Not this person", "x", disown),
      keyButton("Undo", "u", () => undo(view)),
    ),
  );
}

function others(view, person) {
  const choice = (other) =>
    h(
      "button.candidate",
      { name: "face", value: other.faces[0].id },
      faceMosaic(view, other, 3),
      h("span", nameOf(other), " ", h("span.detail", photosOf(other))),
    );
  return pagedList({
    async fetchPage(cursor) {
      const page = await fetchPeople(view, cursor, true);
      return { ...page, results: page.results.filter(({ id }) => id !== person.id) };
    },
    draw: (found) => h(".candidates", found.map(choice)),
    whenEmpty: h("p.hint", "There is nobody else in this collection."),
  });
}

/** A decision can change a person's id, so they are found again by a face. */
async function follow(view, face) {
  const item = await view.api.get(path`items/${face.item}`);
  const person = item.faces.find(({ id }) => id === face.id)?.person;
  view.remember({}, { args: person ? [person] : [] });
  await view.reload();
}
