// One cell, above its clause: what was found, and a person's verdict on it.
import { get, put, remove } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { day } from "../../lib/format.js";
import { icon } from "../../lib/icons.js";
import { sureness } from "../../parts/answer.js";
import { button, field } from "../../parts/controls.js";
import { confirmed, dialog } from "../../parts/dialog.js";
import { notice } from "../../parts/states.js";

/** What the source panel shows for a cell's key. */
export async function openedCell(sheet, key) {
  const [, row, column] = key.match(/^(\d+)\.(.*)$/s) ?? [];
  if (!row) return {};
  const route = `${sheet.route}/rows/${row}`;
  const answer = await get(`${route}/cell`, { column });
  const verdict = h("div.stack.close");

  async function save(value, remark) {
    sheet.correct(key, await put(`${route}/correction`, { column, value, remark }));
    show().querySelector("button").focus();
  }

  async function undo() {
    await remove(`${route}/correction`, { column });
    sheet.correct(key, undefined);
    show().querySelector("button").focus();
  }

  const confirmUndo = () => confirmed("Remove the correction?", "Its remark goes with it.", "Remove", undo);

  function show() {
    const own = sheet.corrections.get(key);
    const correct = () =>
      dialog({
        title: `Correct “${column}”`,
        body: [
          field(
            "The right value",
            h("input", { name: "value", required: true, value: own?.value ?? answer.short }),
          ),
          field(
            "Remark",
            h("textarea", { name: "remark", rows: 2 }, own?.remark),
            "It is kept through every rerun.",
          ),
        ],
        action: "Save",
        act: (form) => save(form.get("value"), form.get("remark")),
      });
    const tick = () => save(own?.value ?? null, own?.remark ?? "");
    return fill(
      verdict,
      own &&
        h(
          "p",
          own.value ? ["Corrected to ", h("strong", own.value)] : "Checked",
          ` on ${day(own.at)}. `,
          own.remark,
        ),
      own?.flag && notice(`Look again: ${own.flag}.`),
      h(
        "div.row",
        (!own || own.flag) &&
          button([icon("check"), own ? "It still holds" : "Mark as checked"], tick, "primary"),
        button("Correct", correct),
        own &&
          button(
            own.value ? "Remove the correction" : "Remove the tick",
            own.value ? confirmUndo : undo,
            "quiet",
          ),
      ),
    );
  }

  const found = answer.short ?? (answer.sources.length ? "See the clause" : "Not stated");
  const above = h(
    "div.panel-top.stack.close",
    h("small", `${answer.file} · ${answer.question}`),
    h("div.verdict", h("strong.short", found), sureness(answer.confidence)),
    answer.working.map((step) => h("small", step.text)),
    answer.status === "not_found" &&
      h(
        "p.soft",
        "The whole document was read, and no such clause was found.",
        answer.closest.length > 0 && " This came nearest.",
      ),
    show(),
  );
  return { source: answer.sources[0] ?? answer.closest[0], asOf: sheet.plan.as_of, above };
}
