// Downloading a bag: the originals worth keeping, with a record of every choice.

import { heading } from "../parts/tiles.js";
import { contents, size } from "../parts/wording.js";
import { fill, h } from "../shell/dom.js";
import { failure, loading } from "../shell/states.js";

const OMISSIONS = {
  excluded: "What was excluded in review",
  resized: "Smaller or recompressed copies",
  cropped: "Cropped copies",
  edited: "Turned, filtered or otherwise edited copies",
};
const SAVING_MS = 60_000;

export default function exportBag(view) {
  const omitted = view.query.get("omit")?.split(",") ?? [];
  const keep = h("input", {
    value: view.query.get("keep"),
    placeholder: "Everything",
    maxlength: 50,
    "aria-describedby": "amounts",
  });
  const boxes = Object.keys(OMISSIONS).map((value) =>
    h("input", { type: "checkbox", value, checked: omitted.includes(value) }),
  );
  const choices = () => ({
    keep: keep.value.trim() || null,
    omit: boxes.flatMap((box) => (box.checked ? box.value : [])).join(",") || null,
  });
  const command = h("code.file");
  const drawCommand = () => fill(command, commandLine(view.collection, choices()));
  const outcome = h("div", { role: "status" });
  const button = h("button.primary", "Download the bag");

  async function onsubmit(event) {
    event.preventDefault();
    if (button.ariaDisabled) return;
    button.ariaDisabled = true;
    fill(outcome, loading("Copying the originals and checking every byte…"));
    fill(outcome, await download(view, choices()).catch(failure));
    button.ariaDisabled = null;
  }

  const { totals } = view.overview;
  const form = h(
    "form.panel",
    { onsubmit, oninput: drawCommand, onchange: () => view.remember(choices()) },
    h("label.field", "How much to keep", keep),
    h(
      "p.hint",
      { id: "amounts" },
      `A number of items (50), a share (20%) or a size (2GB). Pinned items always stay, and the best come next. The collection has ${contents(totals)}, ${size(totals.bytes)}.`,
    ),
    h(
      "fieldset",
      h("legend", "Besides identical copies, leave out"),
      boxes.map((box) => h("label.check", box, OMISSIONS[box.value])),
    ),
    view.writes
      ? h(".actions", button)
      : h("p.problem", "This token may only read, and a download needs one that may write."),
    outcome,
  );
  drawCommand();
  return [
    heading(
      "Export",
      "A bag holds the originals, byte for byte. Nothing here is changed or deleted.",
    ),
    h(".halves", form, about(command)),
  ];
}

function about(command) {
  return h(
    ".aside",
    h("h3.subject", "What you get"),
    h(
      "p",
      "A ZIP file of a BagIt folder, the form in which libraries and archives keep files. Beside the originals it has a checksum for each, a list of what was left out and what stands for it, and every decision.",
    ),
    h("h3.subject", "For more than 4 GB"),
    h(
      "p",
      "This command writes the same bag straight to a folder, and can later add only what is new:",
    ),
    h("pre", command),
  );
}

async function download(view, choices) {
  const bag = await (await view.api.send("POST", "bag", { json: choices, tries: 1 })).blob();
  const name = `${view.collection}.zip`;
  const href = URL.createObjectURL(bag);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
  return h(
    "p",
    `Downloaded ${name}, ${size(bag.size)}. Once it is unpacked, `,
    h("code", "keepwell verify bag"),
    " checks it.",
  );
}

function commandLine(collection, { keep, omit }) {
  const quoted = (word) =>
    /^[\w%+,.:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`;
  const options = [
    keep && ["--keep", keep],
    omit && ["--omit", omit],
    collection.startsWith("-") && "--",
  ];
  return ["keepwell", "export", options, collection, "FOLDER"]
    .flat(2)
    .filter(Boolean)
    .map(quoted)
    .join(" ");
}
