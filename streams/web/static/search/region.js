// Choosing a part of a picture: by dragging over it, or with four sliders.

import { ask } from "../parts/asking.js";
import { path } from "../shell/api.js";
import { assign, h } from "../shell/dom.js";
import { preview } from "./question.js";

const EDGES = ["Left", "Top", "Right", "Bottom"];
const MIDDLE = [0.25, 0.25, 0.5, 0.5];
const SMALLEST = 0.03;

/** Places an element over that part of its parent. */
export function over([left, top, width, height]) {
  const shares = Object.entries({ left, top, width, height });
  return { style: Object.fromEntries(shares.map(([name, share]) => [name, `${share * 100}%`])) };
}

/** A box in an item's pixels, as shares of its sides. */
export const sharesOf = (box, { width, height }) =>
  box.map((pixels, at) => pixels / (at % 2 ? height : width));

export async function sharpest(view, item) {
  const thumbnail = async () => (await view.api.send("GET", path`thumbnails/${item.id}`)).blob();
  return (await preview(view, item)) ?? thumbnail();
}

export function blobImage(blob) {
  const image = h("img", { alt: "", draggable: false, src: URL.createObjectURL(blob) });
  image.onload = image.onerror = () => URL.revokeObjectURL(image.src);
  return image;
}

/** Gives x, y, width and height as shares of the picture, or null if the user declines. */
export async function askForRegion(view, blob, region) {
  const [x, y, width, height] = region ?? MIDDLE;
  const sliders = [x, y, x + width, y + height].map((value) =>
    h("input", { type: "range", min: 0, max: 100, value: Math.round(value * 100), oninput: draw }),
  );
  const box = h(".region");
  const image = blobImage(blob);
  await image.decode();
  const style = { "--shape": image.naturalWidth / image.naturalHeight };
  const canvas = h(".canvas", { style, onpointerdown }, image, box);

  function chosen() {
    const [left, top, right, bottom] = sliders.map((slider) => slider.valueAsNumber / 100);
    const span = (a, b) => [Math.min(a, b, 1 - SMALLEST), Math.max(Math.abs(a - b), SMALLEST)];
    const [across, down] = [span(left, right), span(top, bottom)];
    return [across[0], down[0], across[1], down[1]];
  }

  function draw() {
    assign(box, over(chosen()));
  }

  function pointOf({ clientX, clientY }) {
    const frame = canvas.getBoundingClientRect();
    return [(clientX - frame.left) / frame.width, (clientY - frame.top) / frame.height];
  }

  function onpointerdown(pressed) {
    const from = pointOf(pressed);
    canvas.setPointerCapture(pressed.pointerId);
    canvas.onlostpointercapture = () => (canvas.onpointermove = null);
    canvas.onpointermove = (moved) => {
      const to = pointOf(moved);
      const edges = [Math.min, Math.max].flatMap((end) => [0, 1].map((n) => end(from[n], to[n])));
      edges.forEach((share, at) => (sliders[at].value = share * 100));
      draw();
    };
  }

  draw();
  const fields = [
    h("p.hint", "Drag over the thing that you are looking for."),
    canvas,
    h(
      ".edges",
      sliders.map((slider, at) => h("label.field", EDGES[at], slider)),
    ),
  ];
  return (await ask(view, "Search for a part", fields, "Search for this part")) && chosen();
}
