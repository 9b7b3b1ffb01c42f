// Keep an answer or a passage as a note.
import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { button, field } from "./controls.js";
import { dialog } from "./dialog.js";
import { toast } from "./states.js";

/** `kept` is `{ answer }` or `{ passage }`. */
export function keepButton(kept) {
  const keep = () =>
    dialog({
      title: kept.answer ? "Keep this answer" : "Keep this passage",
      body: field(
        "Your remark",
        h("textarea", { name: "remark", rows: 4 }),
        "Notes are never used as evidence.",
      ),
      action: "Keep",
      act: async (form) => {
        await post("/page/notes", { ...kept, remark: form.get("remark") });
        toast("Kept in your notes.");
      },
    });
  return button([icon("notes"), "Keep"], keep, "quiet");
}
