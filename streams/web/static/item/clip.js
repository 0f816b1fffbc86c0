// A video or a sound recording: the player, its storyboard and its words.

import { image } from "../parts/pictures.js";
import { timeCode } from "../parts/wording.js";
import { path, queryString } from "../shell/api.js";
import { fill, h } from "../shell/dom.js";
import { later } from "../shell/states.js";

const UNPLAYABLE = "This browser cannot play its format.";

export function clipExhibit(view, item) {
  const route = path`originals/${item.id}`;
  const start = Math.max(0, parseFloat(view.query.get("t")));
  const problem = h("p.problem", { role: "alert" });
  const player = h(item.kind, {
    controls: true,
    playsinline: true,
    preload: "metadata",
    "aria-label": item.name,
    style: item.width ? { "aspect-ratio": `${item.width} / ${item.height}` } : null,
    onerror: explain,
    onloadedmetadata: () => Number.isFinite(start) && playFrom(start),
  });

  async function explain() {
    // A player is not told why the server refused it.
    const refusal = await view.api.send("GET", route, { headers: { range: "bytes=0-0" } }).then(
      () => UNPLAYABLE,
      (error) => error.message,
    );
    fill(problem, `It cannot be played. ${refusal}`);
  }

  function playFrom(time) {
    view.remember({ t: time });
    player.currentTime = time;
    player.scrollIntoView({ block: "nearest" });
    // A browser may refuse to start by itself. The player then waits at the time code.
    player.play().catch(() => {});
  }

  view.api.get(path`tickets/${item.id}`).then(({ ticket }) => {
    player.src = view.api.url(route, { ticket });
  });
  // Left alone, it would go on loading and hold one of the browser's connections.
  view.signal.addEventListener("abort", () => {
    player.removeAttribute("src");
    player.load();
  });

  const cue = (selector, time, ...content) =>
    h(selector, { onclick: () => playFrom(time) }, content);
  const panel = ({ keyframe, start: time, concepts }) =>
    cue(
      "button.quiet",
      time,
      h(".picture", image(view.api, path`thumbnails/${item.id}` + queryString({ keyframe }))),
      h("span.detail", [timeCode(time), concepts[0]].filter(Boolean).join(" · ")),
    );
  const lines = (title, passages, lang) =>
    passages.length > 0 &&
    h(
      "section",
      h("h3", title),
      h(
        "ol.cues",
        { lang },
        passages.map(({ start: time, text }) =>
          h("li", cue("button.quiet.small", time, timeCode(time)), h("span", text)),
        ),
      ),
    );
  const { storyboard } = item.clip;
  return [
    player,
    problem,
    storyboard.length > 1 &&
      h(".storyboard", { role: "group", "aria-label": "Storyboard" }, storyboard.map(panel)),
    later(async () => {
      const { speech, on_screen, language } = await view.api.get(path`words/${item.id}`);
      return [lines("What is said", speech, language), lines("On the screen", on_screen)];
    }),
  ];
}
