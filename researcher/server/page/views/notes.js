// Notes: /notes.
import { query, withQuery } from "../lib/address.js";
import { download, get, put, remove } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { answerView, sourceAt } from "../parts/answer.js";
import { button, field, filter, heading, iconButton } from "../parts/controls.js";
import { confirmed, dialog, exportButton } from "../parts/dialog.js";
import { listing } from "../parts/listing.js";
import { withPanel } from "../parts/panel.js";
import { quotation } from "../parts/sources.js";
import { empty } from "../parts/states.js";

export default function notes(place) {
  const list = listing(place, "/page/notes", {
    draw: (items) =>
      h(
        "div.stack",
        items.map((note) => card(note, () => list.reload())),
      ),
    whenEmpty: () =>
      empty(
        "No notes yet",
        "Choose “Keep” under an answer, or beside a source. Notes are never used as evidence.",
      ),
  });
  const save = (format) => download("GET", withQuery("/page/notes/file", { format, q: query().get("q") }));
  const top = heading("Notes", exportButton(["docx", "md", "html"], save));
  return withPanel(place, h("div.page.narrow.stack", top, filter("Search your notes"), list), async (key) => {
    const { items } = await get("/page/notes", { q: query().get("q"), offset: query().get("from") });
    const note = items.find((each) => key.startsWith(`${each.id}.`));
    return { source: note?.passage ?? sourceAt(note?.answer, key) };
  });
}

function card({ id, at, remark, answer, passage }, reload) {
  const route = `/page/notes/${id}`;
  const said = h("p.remark", remark);
  const edit = () =>
    dialog({
      title: "Edit the remark",
      body: field("Your remark", h("textarea", { name: "remark", rows: 5 }, said.textContent)),
      action: "Save",
      act: async (form) => {
        said.textContent = (await put(route, { remark: form.get("remark") })).remark;
      },
    });
  const drop = () =>
    confirmed("Delete this note?", "It goes for good.", "Delete", () => remove(route).then(reload));
  return h(
    "article.card.stack",
    h(
      "div.row.apart",
      h("small", moment(at)),
      h("div.row.close", button("Edit", edit, "quiet"), iconButton("bin", "Delete this note", drop)),
    ),
    said,
    answer
      ? [h("h2.question", answer.resolved_question ?? answer.question), answerView(answer, id)]
      : quotation(passage, `${id}.1`),
  );
}
