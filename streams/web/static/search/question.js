// What is being searched for: as it stands in the URL, and as the API takes it.

import { base64 } from "../parts/encoding.js";
import { SHARP_SIZE } from "../parts/pictures.js";
import { ApiError, path } from "../shell/api.js";
import { keptFile } from "./files.js";

const LISTS = ["want", "avoid", "like", "unlike", "right", "wrong"];
const SINGLES = ["q", "by", "every", "layout"];

export const LIKENESSES = {
  looks: "Looks alike",
  kind: "Same kind of thing",
  object: "Same object or place",
  face: "Same person",
};

/** `right` and `wrong` are marks that have not been applied yet. */
export function readQuestion(query) {
  const question = Object.fromEntries([
    ...LISTS.map((name) => [name, [...new Set(query.getAll(name))].filter(Boolean)]),
    ...SINGLES.map((name) => [name, query.get(name) ?? ""]),
  ]);
  if (!Object.hasOwn(LIKENESSES, question.by)) question.by = "";
  return question;
}

/** In the URL: "ITEM" or "file KEY", then perhaps " x,y,width,height" as shares. No id has a space. */
export function readExample(text) {
  const [, file, id, box] = text.match(/^(file (?=\w+( |$)))?(\S*) ?(.*)/s).toSpliced(2, 1);
  const region = box.split(",").map(Number);
  const isRegion = region.length === 4 && region.every((share) => share >= 0 && share <= 1);
  return { [file ? "file" : "item"]: id, region: isRegion ? region : null };
}

export function exampleText({ item, file, region }) {
  const box = region?.map((share) => Number(share.toFixed(3))).join(",");
  return [file && "file", item ?? file, box].filter(Boolean).join(" ");
}

export const conceptTerm = (name) => `concept:"${name}"`;

export function queryText({ q, want, avoid }) {
  const terms = [...want.map(conceptTerm), ...avoid.map((name) => `-${conceptTerm(name)}`)];
  const words = terms.length && /\b(AND|OR)\b/.test(q) ? `(${q})` : q;
  // The terms come first, so that an unclosed quotation mark cannot swallow them.
  return [...terms, words].join(" ").trim();
}

/** The body of the request, without its limit. */
export async function requestFor(view, question) {
  const examples = (side) =>
    Promise.all(question[side].map((text) => exampleFor(view, readExample(text), question.by)));
  const request = { query: queryText(question), collapse: question.every ? false : null };
  if (!question.like.length) return request;
  const [like, unlike] = await Promise.all([examples("like"), examples("unlike")]);
  return { ...request, like, unlike, by: question.by || "looks" };
}

async function exampleFor(view, { item, file, region }, by) {
  if (file) {
    const kept = await keptFile(file);
    if (!kept) {
      throw new ApiError(404, "An example is a file that this browser no longer has. Remove it.");
    }
    return asContent(kept, kept.name, region);
  }
  if (!region) return { item };
  const found = await view.api.get(path`items/${item}`);
  // The server would cut the region from the thumbnail. Faces were found in the original already.
  const sharp = by !== "face" && (await preview(view, found));
  return sharp ? asContent(sharp, found.name, region) : { item, region: inPixels(region, found) };
}

/** Null if the server may not read the original, or it has gone. */
export async function preview(view, item) {
  if (item.kind !== "photo") return null;
  try {
    const query = { size: SHARP_SIZE };
    return await (await view.api.send("GET", path`previews/${item.id}`, { query })).blob();
  } catch (error) {
    if (!error.status) throw error;
    return null;
  }
}

async function asContent(blob, name, region) {
  const example = { content: await base64(blob), name };
  return region ? { ...example, region: inPixels(region, await createImageBitmap(blob)) } : example;
}

function inPixels([left, top, across, down], { width, height }) {
  const length = (share, whole) => Math.max(1, Math.round(share * whole));
  const corner = [Math.floor(left * width), Math.floor(top * height)];
  return [...corner, length(across, width), length(down, height)];
}
