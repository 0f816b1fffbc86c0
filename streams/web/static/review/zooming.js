// Zooming and moving several pictures as one, so that the same detail stands side by side.

import { load } from "../parts/pictures.js";
import { path } from "../shell/api.js";
import { assign, clamp, h } from "../shell/dom.js";

const MOST = 16;
const STEP = 2;
const CLOSE_LOOK = 4;
const [NORMAL_SIZE, FULL_SIZE] = [1280, 4096];
const DRAG_PX = 4;

export class Zoom {
  /** `stage` holds the frames. `report` gets the scale, and any reason why it stays coarse. */
  constructor(api, stage, report) {
    Object.assign(this, { api, stage, report });
    this.reset();
    stage.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    stage.addEventListener("pointerdown", (event) => this.onPress(event));
    stage.addEventListener("dblclick", (event) => this.toggle(pointIn(event)));
  }

  reset() {
    this.frames = [];
    this.scale = 1;
    /** The point of each frame that stays in place, from 0 to 1. */
    this.origin = { x: 0.5, y: 0.5 };
    this.problem = null;
  }

  /** Frames are { element, item }. */
  show(frames) {
    this.frames = frames;
    this.draw();
  }

  in(at) {
    this.to(this.scale * STEP, at);
  }

  out() {
    this.to(this.scale / STEP);
  }

  toggle(at) {
    this.to(this.scale > 1 ? 1 : CLOSE_LOOK, at);
  }

  to(scale, at) {
    const next = clamp(scale, 1, MOST);
    for (const axis of at && next > 1 ? ["x", "y"] : []) {
      // What is under the pointer stays under it.
      const under = this.origin[axis] + (at[axis] - this.origin[axis]) / this.scale;
      this.origin[axis] = clamp((under * next - at[axis]) / (next - 1), 0, 1);
    }
    this.scale = next;
    this.draw();
  }

  /** By shares of a frame. */
  move(right, down) {
    if (this.scale === 1) return;
    this.origin.x = clamp(this.origin.x + right / (this.scale - 1), 0, 1);
    this.origin.y = clamp(this.origin.y + down / (this.scale - 1), 0, 1);
    this.draw();
  }

  draw() {
    const origin = `${100 * this.origin.x}% ${100 * this.origin.y}%`;
    assign(this.stage, { style: { "--zoom": this.scale, "--origin": origin } });
    this.stage.classList.toggle("zoomed", this.scale > 1);
    this.report(this.scale, this.problem);
    this.sharpening ??= this.sharpen().finally(() => (this.sharpening = null));
  }

  /** One at a time, which leaves connections free for decisions. */
  async sharpen() {
    const wanted = () => (this.scale > 1 ? FULL_SIZE : NORMAL_SIZE);
    const isCoarse = (frame) => frame.item.kind === "photo" && (frame.size ?? 0) < wanted();
    for (let frame; (frame = this.frames.find(isCoarse));) {
      const { element, item } = frame;
      const size = wanted();
      frame.size = size >= Math.max(item.width, item.height) ? FULL_SIZE : size;
      const sharp = h("img.sharp", { alt: "", draggable: false });
      try {
        await load(sharp, this.api, path`previews/${item.id}`, { size });
        element.replaceChildren(sharp);
      } catch (error) {
        if (error.name === "AbortError") return;
        frame.size = FULL_SIZE;
        if (this.frames.includes(frame)) this.report(this.scale, (this.problem = error.message));
      }
    }
  }

  /** A touchpad's pinch comes as the wheel with Ctrl. The plain wheel still scrolls the page. */
  onWheel(event) {
    if (!event.ctrlKey || !pointIn(event)) return;
    event.preventDefault();
    this.to(this.scale * Math.exp(-clamp(event.deltaY, -40, 40) / 100), pointIn(event));
  }

  onPress(press) {
    const frame = press.target.closest(".picture");
    if (!frame || this.scale === 1) return;
    const released = new AbortController();
    const { signal } = released;
    let last = press;
    const drag = (event) => {
      const [x, y] = [last.clientX - event.clientX, last.clientY - event.clientY];
      if (last === press && Math.hypot(x, y) < DRAG_PX) return;
      this.move(x / frame.clientWidth, y / frame.clientHeight);
      last = event;
    };
    addEventListener("pointermove", drag, { signal });
    for (const end of ["pointerup", "pointercancel"])
      addEventListener(end, () => released.abort(), { signal });
  }
}

function pointIn(event) {
  const box = event.target.closest(".picture")?.getBoundingClientRect();
  return (
    box && { x: (event.clientX - box.left) / box.width, y: (event.clientY - box.top) / box.height }
  );
}
