// What copies and scenes have in common: shots to choose between, one of which is suggested.

import { fileName } from "../parts/tiles.js";
import { capitalised, count, extent, percent, size, timeCode } from "../parts/wording.js";
import { ALWAYS_TOLD, QUALITIES, TELLING_DIFFERENCE } from "../shell/constants.js";
import { h, svg } from "../shell/dom.js";

/** By the name of their list. A shot is an item, with `files`: itself and what goes with it. */
export const KINDS = {
  copies: {
    title: "Copies",
    explanation:
      "The same picture, clip or text, saved more than once. Wasteful groups are at the top.",
    nothing: ["No copies", "Every file here is different."],
    group: "copies",
    mark: "Keep",
    suggested: (group) => group.keep,
    noun: () => "file",
    shots: (_, items) => items.map((item) => ({ ...item, files: [item] })),
    caption: (group, shot) => [
      h("span.lead", shot.id === group.keep ? "The one to keep" : differences(group, shot)),
      h("span.detail", `${extent(shot)} · ${size(shot.size)}`),
      fileName(shot.name),
    ],
  },
  scenes: {
    title: "Scenes",
    explanation:
      "Separate shots of the same thing, or versions of one text. Large groups are at the top.",
    nothing: ["No scenes", "Nothing here was photographed or drafted twice."],
    group: "scene",
    mark: "Best",
    suggested: (group) => group.best,
    noun: (group) => group.kind.slice(0, -1),
    shots: foldCopies,
    caption: (_, shot, shots) => [
      scores(shot, shots),
      h(
        "span.detail",
        extent(shot),
        shot.files.length > 1 && ` · and ${count(shot.files.length - 1, "copy")}`,
      ),
      fileName(shot.name),
    ],
  },
};

function differences(group, shot) {
  const words = group.differences[shot.id] ?? ["a copy"];
  const said = capitalised(words.join(", "));
  if (!words.includes("trimmed")) return said;
  const { other_start: start, duration } = group.overlaps[shot.id];
  return `${said}: ${timeCode(start)} to ${timeCode(start + duration)} of the keeper`;
}

/** Each picture once, by the best of its files that is still wanted. */
function foldCopies(group, items) {
  const merit = (item) => [item.id === group.best, !item.excluded && !item.missing, item.size];
  const better = (a, b) =>
    merit(b)
      .map((value, n) => value - merit(a)[n])
      .find(Boolean) ?? 0;
  const pictures = Map.groupBy(items, (item) => item.copies ?? item.id);
  return [...pictures.values()].map((files) => ({ ...files.toSorted(better)[0], files }));
}

function scores(shot, shots) {
  const isTelling = (quality) => {
    const values = shots.map((one) => one.qualities?.[quality]);
    if (values.some((value) => value == null)) return false;
    const loss = values[0] - Math.min(...values);
    return ALWAYS_TOLD.includes(quality) || loss >= TELLING_DIFFERENCE;
  };
  return QUALITIES.filter(([, quality]) => isTelling(quality)).map(([label, quality]) => {
    const width = percent(shot.qualities[quality]);
    const bar = svg(
      "svg",
      { role: "img", "aria-label": width },
      svg("rect", { width, height: "100%" }),
    );
    return h("span.score", label, bar);
  });
}

/** Whether a person has had the last word: only one shot is left, apart from pinned ones. */
export function isSettled(shots) {
  return (
    shots.filter((shot) => !shot.excluded && !shot.pinned).length <= 1 &&
    shots.some((shot) => shot.excluded || shot.pinned)
  );
}

/** Which shot is suggested, and why. */
export function verdict(kind, group, shots) {
  const shot = shots.find(({ id }) => id === kind.suggested(group));
  return [shot && h("strong", `${kind.mark}: ${shot.name}. `), capitalised(group.reason)];
}
