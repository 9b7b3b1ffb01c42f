// The two ways in: a folder, or files.
import { h } from "../../lib/dom.js";
import { icon } from "../../lib/icons.js";
import { acting, button } from "../../parts/controls.js";
import { chooseFolder } from "./folders.js";
import { droppedFiles, upload } from "./uploads.js";

const FOR_LOOSE_FILES = "uploads";

export function adding(collection) {
  const status = h("div.stack.close");
  const send = (files) => upload(files, collection ?? FOR_LOOSE_FILES, status);
  const picked = async () => {
    await send([...picker.files].map((file) => [file.name, file]));
    picker.value = "";
  };
  const picker = h("input", { type: "file", multiple: true, hidden: true, onchange: acting(picked) });
  const zone = h(
    "div.drop",
    {
      ondragover: () => zone.classList.add("over"),
      ondragleave: () => zone.classList.remove("over"),
      ondrop: acting(async (event) => {
        zone.classList.remove("over");
        await send(await droppedFiles(event.dataTransfer));
      }),
    },
    h(
      "div",
      h("strong", "Drop files here"),
      h("small", "PDF, Word, Excel, slides, mail, web pages and text"),
    ),
    h(
      "div.row",
      button([icon("upload"), "Choose files"], () => picker.click()),
      button([icon("folder"), "Add a folder"], () => chooseFolder(collection), "primary"),
    ),
    picker,
  );
  return h("div.stack.close", zone, status);
}
