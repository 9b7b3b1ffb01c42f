// A table's questions: add one, or drop some.
import { post, remove } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { field, tick } from "../../parts/controls.js";
import { dialog } from "../../parts/dialog.js";

export function addQuestion(sheet, after) {
  dialog({
    title: "Add a question",
    body: [
      field("Question", h("input", { name: "question", required: true }), "It is put to every document."),
      field("Column heading", h("input", { name: "name", placeholder: "The question itself" })),
    ],
    action: "Add",
    act: (form) => post(`${sheet.route}/columns`, Object.fromEntries(form)).then(after),
  });
}

export function dropQuestions(sheet, after) {
  const choice = ({ name, question }) =>
    tick([name, name !== question && h("small", ` ${question}`)], { name: "drop", value: name });
  dialog({
    title: "Drop questions",
    body: [
      h("p.soft", "Their cells go, with any corrections."),
      h("div.choices", sheet.plan.columns.map(choice)),
    ],
    action: "Drop those ticked",
    kind: "danger",
    act: async (form) => {
      try {
        for (const name of form.getAll("drop")) await remove(`${sheet.route}/columns`, { name });
      } finally {
        await after();
      }
    },
  });
}
