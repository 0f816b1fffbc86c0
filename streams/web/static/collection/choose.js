// The first view: the collections that the token may read, and starting a new one.

import { PAGE, pagedList } from "../parts/paging.js";
import { image } from "../parts/pictures.js";
import { heading } from "../parts/tiles.js";
import { contents, size } from "../parts/wording.js";
import { address } from "../shell/address.js";
import { Api, path } from "../shell/api.js";
import { fill, h } from "../shell/dom.js";
import { empty } from "../shell/states.js";
import { acceptDrops } from "./dropping.js";
import { upload } from "./uploading.js";

const COVERS = 3;
const LONGEST_NAME = 128;

export default async function choose(view) {
  const { writes, collections: only } = view.rights;
  const advice = writes
    ? "Name one, or drop a folder of photos, videos and documents here."
    : "None that this token may read has any items.";
  const list = await pagedList({
    fetchPage: (cursor) => view.api.get("collections", { cursor, limit: PAGE / 5 }),
    draw: (entries) =>
      h(
        ".shelf",
        entries.map((entry) => card(view, entry)),
      ),
    whenEmpty: empty("No collections yet", advice),
  });
  if (writes) {
    acceptDrops(view, (files) => {
      const folder = files[0]?.name.match(/^([^/]+)\//)?.[1].slice(0, LONGEST_NAME);
      const name = only?.includes(folder) === false || !folder ? (only?.[0] ?? "Photos") : folder;
      upload(name, files);
      location.hash = address(name);
    });
  }
  const explanation = writes ? "Choose one, or drop a folder here." : "Choose one.";
  return [heading("Collections", explanation, writes && starter(only)), list];
}

function card(view, { name, totals }) {
  const api = new Api(name, view.signal);
  const covers = h(".covers");
  api.get("summary", { limit: COVERS }).then(({ results }) => {
    const pictures = results.map((pick) => image(api, path`thumbnails/${pick.item}`));
    fill(
      covers,
      pictures.map((picture) => h(".picture", picture)),
    );
  });
  return h(
    "a.album",
    { href: address(name) },
    covers,
    h("h3", name),
    h("p.detail", `${contents(totals)} · ${size(totals.bytes)}`),
  );
}

function starter(only) {
  const name = only
    ? h(
        "select",
        { "aria-label": "New collection" },
        only.map((one) => h("option", one)),
      )
    : h("input", {
        "aria-label": "New collection",
        placeholder: "Name a new collection",
        required: true,
        maxlength: LONGEST_NAME,
        pattern: "[^\\/]*[^\\/. ][^\\/]*",
        title: "A name with no slash, and more than dots",
      });
  const start = (event) => {
    event.preventDefault();
    location.hash = address(name.value.trim());
  };
  return h("form.actions", { onsubmit: start }, name, h("button.primary", "Start"));
}
