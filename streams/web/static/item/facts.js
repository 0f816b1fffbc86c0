// What an item's own record says.

import * as say from "../parts/wording.js";
import { QUALITIES } from "../shell/constants.js";
import { h } from "../shell/dom.js";

const TIME_SOURCES = {
  producer: "as it was given",
  sidecar: "from a sidecar file",
  name: "from the file's name",
  stated: "as the document states",
  "date-line": "from its date line",
  created: "when the file was made",
};
const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });

export const section = (title, ...content) => h("section", h("h3", title), content);

/** Rows with nothing to say are left out. */
function table(rows) {
  const said = rows.filter(([, value]) => value && value.length !== 0);
  return h(
    "dl.known",
    said.map(([name, value]) => h("div", h("dt", name), h("dd", value))),
  );
}

function when(item) {
  const { time_source: source, clock_correction: moved, taken_at: time } = item;
  const notes = [
    time?.match(/[+-]\d\d:\d\d$/)?.[0].replace(/^/, "UTC"),
    source && (TIME_SOURCES[source.replace(/-day$/, "")] ?? "by the camera"),
    moved && `moved ${say.duration(moved)} ${moved < 0 ? "back" : "on"}`,
    item.document?.date_problem,
  ];
  return [say.taken(item), h("p.detail", say.capitalised(notes.filter(Boolean).join(", ")))];
}

export function facts(view, item) {
  const { document: text, clip } = item;
  const states = ["pinned", "excluded", "missing", "damaged"].filter((state) => item[state]);
  const captions = Object.entries(item.captions);
  return table([
    ["State", say.capitalised([...states, item.clutter].filter(Boolean).join(", "))],
    [text ? "Written" : "Taken", when(item)],
    ["Position", item.location && say.place(item.location)],
    ["Device", item.device],
    ["Owner", item.owner],
    ["Author", text?.author],
    ["Language", text && text.language !== "und" && LANGUAGES.of(text.language)],
    ["Length", clip ? say.timeCode(clip.duration) : text && say.extent(item)],
    ["Pages", text?.pages && `${text.pages}${text.scanned_pages ? ", read by OCR" : ""}`],
    ["Shots", clip?.shot_count && say.number(clip.shot_count)],
    ["Caption", captions.map(([code, words]) => h("p", words, h("span.detail", ` ${code}`)))],
    ["Words in it", item.text],
  ]);
}

export function contents(view, item) {
  const chip = (query, ...label) => h("a.chip", { href: view.href("search", query) }, label);
  const share = (value) => h("span.detail", ` ${say.percent(value)}`);
  const swatch = (name) => h("span.swatch", { style: { background: name } });
  const chips = (list) => list.length > 0 && h(".chips", list);
  const { document: text, clip } = item;
  const concepts = Object.entries(item.concepts).map(([name, score]) =>
    chip({ want: name }, name, share(score)),
  );
  const colors = Object.entries(item.colors).map(([name, part]) =>
    chip({ q: `color:${name}` }, swatch(name), name, share(part)),
  );
  const sentences = (text ?? clip?.digest)?.sentences.slice(0, 3);
  return table([
    ["Shows", chips(concepts)],
    ["Colours", chips(colors)],
    ["Tags", chips(item.tags.map((tag) => chip({ q: `tag:"${tag}"` }, tag)))],
    [
      "Key terms",
      chips(text?.key_terms.slice(0, 12).map(({ word }) => chip({ q: word }, word)) ?? []),
    ],
    ["In brief", sentences?.map((sentence) => h("p", sentence))],
  ]);
}

export function qualities(item) {
  const known = [["Overall", "score"], ...QUALITIES].filter(
    ([, name]) => item.qualities?.[name] != null,
  );
  const row = ([label, name]) => {
    const value = item.qualities[name];
    return [label, [h("meter", { value, "aria-label": label }), ` ${say.percent(value)}`]];
  };
  return known.length > 0 && section("Quality", table(known.map(row)));
}

export function fileFacts(item) {
  const { clip } = item;
  const code = (text) => h("code.file", text);
  const format = [
    item.format,
    clip?.codec,
    item.width && `${item.width} × ${item.height}`,
    clip?.frame_rate && `${Math.round(clip.frame_rate)} frames a second`,
    clip?.hdr && "HDR",
    say.size(item.size),
  ];
  const companion = ({ name, size, problem }) =>
    h("p", code(name), h("span.detail", ` ${say.size(size)} ${problem ?? ""}`));
  return section(
    "File",
    table([
      ["Name", code(item.name)],
      ["Format", format.filter(Boolean).join(" · ")],
      ["Companions", item.companions.map(companion)],
      ["Changed", item.modified_ns && say.day(new Date(item.modified_ns / 1e6).toISOString())],
      ["Added", item.published_at && say.day(item.published_at)],
      ["Source", code(item.uri)],
      ["SHA-256", code(item.sha256)],
      ["Id", code(item.id)],
    ]),
  );
}
