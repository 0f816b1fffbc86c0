// Taking files and folders from the user, as a list of { file, name } with folders in the names.

import { LITTER } from "../shell/constants.js";
import { h } from "../shell/dom.js";

const isLitter = (part) => part.startsWith(".") || LITTER.includes(part.toLowerCase());

/** The whole window takes drops while the view is shown. */
export function acceptDrops(view, take) {
  const on = (type, listener) => addEventListener(type, listener, { signal: view.signal });
  const highlight = (isOn) => document.body.classList.toggle("dropping", isOn);
  on("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    highlight(true);
  });
  on("dragleave", (event) => event.relatedTarget || highlight(false));
  on("drop", async (event) => {
    event.preventDefault();
    highlight(false);
    const dropped = [...event.dataTransfer.items]
      .filter((item) => item.kind === "file")
      .map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
    if (dropped.length) take(await filesIn(dropped));
  });
}

async function filesIn(entries, folder = "") {
  const found = [];
  for (const entry of entries.filter(({ name }) => !isLitter(name))) {
    const name = folder + entry.name;
    try {
      if (entry.isDirectory) found.push(await filesIn(await childrenOf(entry), `${name}/`));
      else found.push({ name, file: entry instanceof File ? entry : await called(entry, "file") });
    } catch (error) {
      found.push({ name, problem: `The browser cannot read it. ${error.message}` });
    }
  }
  return found.flat();
}

async function childrenOf(directory) {
  const reader = directory.createReader();
  const children = [];
  // A reader gives at most 100 at a time.
  for (let some; (some = await called(reader, "readEntries")).length;) children.push(...some);
  return children;
}

function called(object, method) {
  return new Promise((resolve, reject) => object[method](resolve, reject));
}

/** The way in for those who do not drag. */
export function pickers(take, { prominent = false } = {}) {
  const picker = (label, selector, attributes) => {
    const input = h("input", { type: "file", hidden: true, ...attributes });
    input.onchange = () => {
      const chosen = [...input.files].map((file) => ({
        file,
        name: file.webkitRelativePath || file.name,
      }));
      take(chosen.filter(({ name }) => !name.split("/").some(isLitter)));
      input.value = "";
    };
    return [h(selector, { onclick: () => input.click() }, label), input];
  };
  return [
    picker("Add files", prominent ? "button.primary" : "button", { multiple: true }),
    picker("Add a folder", "button", { webkitdirectory: true }),
  ];
}
