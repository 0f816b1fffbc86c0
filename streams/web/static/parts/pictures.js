// Pictures from the API. An <img> cannot send a token, so each is fetched as it nears the window.

import { h } from "../shell/dom.js";

/** Of a preview that fills the window. */
export const SHARP_SIZE = 1600;
// One of the browser's six connections holds the events, and one stays free for lists.
const AT_ONCE = 4;
const REMEMBERED = 500;
const LAST_READ_MS = 10_000;
const recent = new Map();
const sources = new WeakMap();
const waiting = new Set();
let running = 0;

const nearness = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting && sources.has(target)) waiting.add(target);
      else waiting.delete(target);
    }
    fetchMore();
  },
  { rootMargin: "400px", scrollMargin: "400px" },
);

// Each watched element costs a little in every frame, so those on a far page of a list rest.
document.addEventListener(
  "contentvisibilityautostatechange",
  ({ target, skipped }) => {
    for (const element of target.querySelectorAll("img.pending")) {
      if (skipped) forget(element);
      else if (sources.has(element)) nearness.observe(element);
    }
  },
  { capture: true },
);

function forget(element) {
  waiting.delete(element);
  nearness.unobserve(element);
}

/**
 * An <img> for a route of the API, such as path`faces/${id}`. With a `checksum` of what it shows,
 * it is remembered for a while, so a list that is drawn anew does not flicker.
 */
export function image(api, route, alt = "", checksum = null) {
  const key = checksum && `${checksum} ${api.url(route)}`;
  if (recent.has(key)) return h("img", { alt, draggable: false, src: recent.get(key) });
  const element = h("img.pending", { alt, draggable: false });
  sources.set(element, { api, route, key });
  nearness.observe(element);
  return element;
}

function remember(key, picture) {
  if (!key || recent.has(key)) return;
  recent.set(key, URL.createObjectURL(picture));
  if (recent.size <= REMEMBERED) return;
  const [[oldest, url]] = recent;
  recent.delete(oldest);
  // An element that was only just given this URL must have time to read it.
  setTimeout(() => URL.revokeObjectURL(url), LAST_READ_MS);
}

function fetchMore() {
  for (const element of waiting) {
    if (running >= AT_ONCE) return;
    forget(element);
    running++;
    const { api, route, key } = sources.get(element);
    sources.delete(element);
    load(element, api, route)
      .then((picture) => remember(key, picture))
      .catch(() => element.parentElement?.classList.add("unavailable"))
      .finally(() => {
        running--;
        fetchMore();
      });
  }
}

/** Fetches the picture into the <img> now, and gives its Blob. */
export async function load(element, api, route, query) {
  const picture = await (await api.send("GET", route, { query })).blob();
  const url = URL.createObjectURL(picture);
  try {
    await new Promise((onload, onerror) => Object.assign(element, { onload, onerror, src: url }));
    element.classList.remove("pending");
    return picture;
  } finally {
    URL.revokeObjectURL(url);
  }
}
