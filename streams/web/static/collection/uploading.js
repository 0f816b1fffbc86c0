// Sending files, and showing how far their analysis is. It goes on while the user looks around.

import { fileName } from "../parts/tiles.js";
import { count, number } from "../parts/wording.js";
import { address } from "../shell/address.js";
import { Api } from "../shell/api.js";
import { assign, fill, h, sleep } from "../shell/dom.js";
import { announce, toast } from "../shell/states.js";

const SENDERS = 2;
const LOOK_EVERY_MS = 1000;
const LOOK_AT = 90;
const LISTED_FAILURES = 20;
// After these, no other file would get through either.
const FATAL = [401, 403, 507];

const running = new Set();

addEventListener("beforeunload", (event) => {
  if ([...running].some((one) => one.isSending)) event.preventDefault();
});

export function upload(collection, files) {
  if (!files.length) return toast("There are no files in that, other than hidden ones.");
  return new Upload(collection, files).run();
}

class Upload {
  constructor(collection, files) {
    this.api = new Api(collection);
    this.total = files.length;
    this.unsent = files.toReversed();
    this.awaited = [];
    this.failures = [];
    this.sent = this.added = this.skipped = 0;
    this.isSending = true;
    this.stopping = new AbortController();
    this.text = h("span");
    this.bar = h("progress", { max: 2 * this.total, value: 0, "aria-label": "Progress" });
    const stop = h("button.quiet", { onclick: () => this.stopping.abort() }, "Stop");
    this.element = h(".message.upload", h("div", this.text, this.bar), stop);
  }

  async run() {
    running.add(this);
    document.getElementById("uploads").append(this.element);
    announce(`Adding ${count(this.total, "file")}.`);
    this.drawProgress();
    const senders = Array.from({ length: SENDERS }, () => this.sendAll());
    const sending = Promise.all(senders).then(() => (this.isSending = false));
    await Promise.all([sending, this.watch()]);
    running.delete(this);
    this.drawOutcome();
  }

  async sendAll() {
    const { signal } = this.stopping;
    while (this.unsent.length && !signal.aborted) {
      const entry = this.unsent.pop();
      try {
        if (entry.problem) throw new Error(entry.problem);
        const { items } = await this.api.post("uploads", undefined, {
          query: { name: entry.name },
          body: entry.file,
          headers: { "content-type": "application/octet-stream" },
          tries: Infinity,
          signal,
        });
        this.awaited.push(items[0].id);
        this.sent++;
      } catch (error) {
        if (signal.aborted) this.unsent.push(entry);
        else await this.noteFailure(entry, error);
      }
      this.drawProgress();
    }
  }

  async noteFailure(entry, error) {
    // The server hangs up on a file that is too large, which a browser reports as no answer.
    const isCutOff = error.status === 0 && (await answers());
    const reason = isCutOff
      ? "It cannot be read, or is larger than the server takes."
      : error.message;
    this.failures.push({ entry, reason });
    if (FATAL.includes(error.status) || (error.status === 0 && !isCutOff)) this.stopping.abort();
  }

  /** Files are analysed roughly in order, so only the oldest are asked after. */
  async watch() {
    while ((this.isSending || this.awaited.length) && !this.stopping.signal.aborted) {
      const oldest = this.awaited.splice(0, LOOK_AT);
      // The page already says so if the server is away, and what was sent is safe there.
      const left = await this.unfinished(oldest).catch(() => oldest);
      this.awaited.unshift(...left);
      this.drawProgress();
      if (left.length || !this.awaited.length) await sleep(LOOK_EVERY_MS);
    }
  }

  async unfinished(ids) {
    const added = await this.api.items(ids);
    const skipped = await this.api.items(
      ids.filter((id) => !added.has(id)),
      "skipped",
    );
    this.added += ids.filter((id) => added.has(id)).length;
    this.skipped += ids.filter((id) => skipped.has(id)).length;
    return ids.filter((id) => !added.has(id) && !skipped.has(id));
  }

  drawProgress() {
    const analysed = this.added + this.skipped;
    fill(
      this.text,
      `${number(this.sent)} of ${number(this.total)} sent, ${number(analysed)} analysed`,
    );
    assign(this.bar, { value: this.sent + analysed + 2 * this.failures.length });
  }

  drawOutcome() {
    const { collection } = this.api;
    const unsent = [...this.failures.map(({ entry }) => entry), ...this.unsent.toReversed()];
    const waiting = this.sent - this.added - this.skipped;
    const summary = [
      `${count(this.added, "file")} added to “${collection}”.`,
      waiting && `${number(waiting)} still being analysed.`,
      unsent.length && `${number(unsent.length)} not sent.`,
    ]
      .filter(Boolean)
      .join(" ");
    const close = () => this.element.remove();
    const again = () => {
      close();
      upload(collection, unsent);
    };
    const skipped = h(
      "a",
      { href: address(collection, "skipped") },
      `${number(this.skipped)} skipped`,
    );
    const failures = this.failures
      .slice(0, LISTED_FAILURES)
      .map(({ entry, reason }) => h("li", fileName(entry.name), ` ${reason}`));
    fill(
      this.element,
      h(
        "div",
        h("span", summary, " ", this.skipped > 0 && skipped),
        failures.length > 0 && h("ul", { tabindex: 0 }, failures),
      ),
      unsent.length > 0 && h("button.quiet", { onclick: again }, "Try again"),
      h("button.quiet", { "aria-label": "Dismiss", onclick: close }, "×"),
    );
    announce(`${summary} ${this.skipped ? skipped.textContent : ""}`);
  }
}

function answers() {
  return new Api().get("rights").then(
    () => true,
    () => false,
  );
}
