// Making elements. A string always becomes a text node, so users' text cannot become markup.

const SVG = "http://www.w3.org/2000/svg";

/**
 * h("a.button.quiet", { href, onclick }, "Text", [more]). The attributes are optional. `style` is
 * an object. Attributes and children that are null, undefined or false are left out.
 */
export function h(selector, ...rest) {
  return build((tag) => document.createElement(tag), selector, rest);
}

export function svg(selector, ...rest) {
  return build((tag) => document.createElementNS(SVG, tag), selector, rest);
}

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag || "div");
  // A button with a task of its own must not submit its form too.
  if (tag === "button" && rest[0]?.onclick) element.type = "button";
  if (rest[0]?.constructor === Object) assign(element, rest.shift());
  if (classes.length) element.classList.add(...classes);
  return fill(element, rest);
}

export function assign(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    const isWord = name.startsWith("aria-") || name === "draggable" || name === "spellcheck";
    if (value == null || (value === false && !isWord)) element.removeAttribute(name);
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") {
      for (const [property, to] of Object.entries(value)) element.style.setProperty(property, to);
    } else element.setAttribute(name, value === true && !isWord ? "" : value);
  }
  return element;
}

/** Replaces the element's children. */
export function fill(element, ...children) {
  const shown = children.flat(Infinity).filter((child) => child != null && child !== false);
  element.replaceChildren(...shown);
  return element;
}

/** A blank copy of markup that the report uses too. */
export function fromTemplate(id) {
  return document.importNode(document.getElementById(id).content.firstElementChild, true);
}

/** Runs the task at once, and once more after a pause if it was asked for meanwhile. */
export function throttled(task, pauseMs) {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isWanted) {
        isWanted = false;
        await task();
        await sleep(pauseMs);
      }
    } finally {
      isRunning = false;
    }
  };
}

export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
