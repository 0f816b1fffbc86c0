// A list of any length: pages load as its end nears, and those out of sight cost no layout.

import { fill, h } from "../shell/dom.js";
import { failure, loading } from "../shell/states.js";

export const PAGE = 60;

/**
 * `fetchPage(cursor)` gives { results, next }, and `draw(results, howManyCameBefore)` their
 * elements; both may be async. Resolves once the first page is there. The list's `refresh()` starts
 * it anew if that page has changed, unless the user has gone further or is working in it.
 */
export async function pagedList({ fetchPage, draw, whenEmpty }) {
  const pages = h(".pages");
  const end = h(".list-end");
  const list = h("div", pages, end);
  const nearEnd = new IntersectionObserver((entries) => entries.at(-1).isIntersecting && more(), {
    rootMargin: "800px",
  });
  let next = null;
  let isBusy = false;
  let first = null;
  let length = 0;

  async function add(cursor) {
    isBusy = true;
    try {
      const page = await fetchPage(cursor);
      if (!cursor && first === (first = JSON.stringify([page.results, page.next]))) return;
      const content = page.results.length
        ? await draw(page.results, cursor ? length : 0)
        : !cursor && whenEmpty;
      if (cursor) pages.append(h(".sheet", content));
      else fill(pages, h("div", content));
      next = page.next;
      length = (cursor ? length : 0) + page.results.length;
    } finally {
      isBusy = false;
    }
    nearEnd.disconnect();
    fill(end, next && h("button", { onclick: more }, "Show more"));
    if (next) nearEnd.observe(end);
  }

  async function more() {
    if (isBusy || !next) return;
    fill(end, loading());
    await add(next).catch((error) => {
      nearEnd.disconnect();
      fill(end, failure(error, more));
    });
  }

  list.refresh = async () => {
    const isFurther = pages.children[1]?.getBoundingClientRect().top < innerHeight && scrollY > 0;
    if (!isBusy && !isFurther && !list.matches(":focus-within")) await add(null);
  };
  await add(null);
  return list;
}
