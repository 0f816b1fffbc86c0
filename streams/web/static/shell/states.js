// What is shown when there is nothing yet, nothing at all, or a fault; and passing messages.

import { fill, h } from "./dom.js";

const TOAST_MS = 8000;
let toastTimer;

export function loading(text = "Loading…") {
  return h("p.loading", { role: "status" }, text);
}

/** Say why it is empty, and what to do about it. */
export function empty(title, advice, ...actions) {
  return h(".empty", h("strong", title), advice && h("p", advice), h(".actions", actions));
}

export function failure(error, retry) {
  if (error.status === undefined && error.name !== "AbortError") console.error(error);
  const title = { 403: "Not allowed", 404: "Not found" }[error.status] ?? "That did not work";
  const again = retry && h("button", { onclick: retry }, "Try again");
  return h(
    ".empty.failure",
    { role: "alert" },
    h("strong", title),
    h("p", error.message),
    h(".actions", again),
  );
}

/** An element that shows the loading state, then what `make` gives, or the fault and a retry. */
export function later(make) {
  const holder = h("div");
  const run = async () => {
    fill(holder, loading());
    try {
      fill(holder, await make());
    } catch (error) {
      fill(holder, failure(error, run));
    }
  };
  run();
  return holder;
}

/** A message at the foot of the window, which screen readers speak. `action` is an element. */
export function toast(text, { action, bad = false } = {}) {
  const holder = document.getElementById("toast");
  const close = () => fill(holder);
  const dismiss = h("button.quiet", { "aria-label": "Dismiss", onclick: close }, "×");
  fill(holder, h(bad ? "p.message.bad" : "p.message", h("span", text), action, dismiss));
  clearTimeout(toastTimer);
  if (!bad) toastTimer = setTimeout(close, TOAST_MS);
}

/** For screen readers only. */
export function announce(text) {
  fill(document.getElementById("spoken"), text);
}

// So an event handler can just await the API: a refusal reaches the user.
addEventListener("unhandledrejection", (event) => {
  const error = event.reason;
  if (error.name === "AbortError" || error.status !== undefined) event.preventDefault();
  if (error.name !== "AbortError") toast(error.message, { bad: true });
});
