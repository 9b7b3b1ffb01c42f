// Choose a folder of this machine. A browser never tells a page where its own picker has been.
import { get, post } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { icon } from "../../lib/icons.js";
import { started } from "../../lib/jobs.js";
import { button, field, tick } from "../../parts/controls.js";
import { dialog } from "../../parts/dialog.js";
import { load } from "../../parts/states.js";

export function chooseFolder(collection) {
  const list = h("div.choices", { tabindex: -1 });
  const typed = h("input", {
    name: "path",
    required: true,
    spellcheck: "false",
    onchange: () => open(typed.value),
  });
  const step = (name, words, to) => button([icon(name), words], () => open(to, true).focus(), "quiet");

  function open(path, isChosen = false) {
    const before = typed.value;
    return load(list, async () => {
      const folder = await get("/page/folders", { path });
      if ((isChosen || !path) && typed.value === before) typed.value = folder.path;
      return [
        folder.parent && step("before", "Up one folder", folder.parent),
        folder.folders.map(([name, to]) => step("folder", name, to)),
        h(
          "small",
          `${counted(folder.readable_files, "readable file")} here. Folders within it are read too.`,
        ),
      ];
    });
  }

  const name = h("input", { name: "collection", value: collection, placeholder: "The folder's name" });
  dialog({
    title: "Add a folder",
    body: [
      field("Folder", typed, "Its files stay where they are, and are never changed."),
      open(""),
      field("Collection", name),
      tick("Watch it for changes", { name: "watch" }),
    ],
    action: "Add",
    act: async (form) => {
      const chosen = { collection: form.get("collection").trim() || null, watch: form.has("watch") };
      await post("/page/folders", { path: form.get("path"), ...chosen }).then(started);
    },
  });
}
