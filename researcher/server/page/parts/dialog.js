// A form in a modal dialog. It stays open, with what was typed, until its action succeeds.
import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { button, field, select } from "./controls.js";
import { notice } from "./states.js";

const FORMATS = { xlsx: "Excel", csv: "CSV", docx: "Word", md: "Markdown", html: "HTML" };

/** `act` is given the form's data. */
export function dialog({ title, body, action, kind = "primary", act }) {
  const problem = h("div");
  const submit = h(`button.${kind}`, { type: "submit" }, action);
  const onsubmit = async (event) => {
    event.preventDefault();
    if (submit.ariaBusy) return;
    submit.ariaBusy = "true";
    try {
      await act(new FormData(event.target));
      shown.close();
    } catch (error) {
      fill(problem, notice(error.message, "error"));
    }
    submit.ariaBusy = null;
  };
  // A slip of the finger must not cost a remark. "Cancel" still closes it.
  const oncancel = (event) => {
    if ([...shown.querySelectorAll("textarea")].some((each) => each.value !== each.defaultValue))
      event.preventDefault();
  };
  const cancel = button("Cancel", () => shown.close());
  const shown = h(
    "dialog",
    { "aria-label": title, onclose: () => shown.remove(), oncancel },
    h("form.stack", { onsubmit }, h("h2", title), body, problem, h("div.row.end", cancel, submit)),
  );
  document.body.append(shown);
  shown.showModal();
}

export const confirmed = (title, text, action, act) =>
  dialog({ title, body: h("p", text), action, kind: "danger", act });

export function exportButton(formats, save, kind = "plain") {
  const options = formats.map((each) => [each, `${FORMATS[each]} (.${each})`]);
  const choose = () =>
    dialog({
      title: "Export",
      body: field("Format", select({ name: "format" }, options)),
      action: "Download",
      act: (form) => save(form.get("format")),
    });
  return button([icon("download"), "Export"], choose, kind);
}
