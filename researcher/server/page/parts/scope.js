// Which documents are asked, and on which date. The choice lives in the address.
import { amend, follow, query } from "../lib/address.js";
import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { counted, lastPart, number } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { button, select, tick, typed } from "./controls.js";
import { dialog } from "./dialog.js";
import { load } from "./states.js";

export const scope = () => ({
  collections: query().getAll("c"),
  within: query().getAll("in"),
  as_of: query().get("as_of"),
});

export function scopeControls(place) {
  const documents = button("", chooseDocuments, "quiet");
  const onchange = (event) => amend({ as_of: event.target.value });
  const date = h("input", { type: "date", max: "9999-12-31", onchange });
  follow(place, ["c", "in", "as_of"], () => {
    const { collections, within, as_of } = scope();
    const files = within.length > 1 ? counted(within.length, "file") : lastPart(within[0] ?? "");
    fill(documents, icon("library"), h("span.clipped", files || collections.join(", ") || "All documents"));
    if (date.value !== (as_of ?? "")) date.value = as_of ?? "";
  });
  return [documents, h("label.inline", "As of", date)];
}

/** A list whose value is kept in the address under `name`. */
export function choice(place, label, name, options) {
  const list = select({ onchange: () => amend({ [name]: list.value }) }, options);
  follow(place, [name], (value) => {
    list.value = options.some(([each]) => each === value) ? value : "";
  });
  return h("label.inline", label, list);
}

export function modelChoice(place, first) {
  const slot = h("span", choice(place, "Model", "model", first));
  const offer = (names) =>
    fill(slot, choice(place, "Model", "model", [...first, ...names.map((x) => [x, x])]));
  get("/page/models").then(offer, () => offer([]));
  return slot;
}

async function chooseDocuments() {
  const shelves = (await get("/page/library")).shelves.filter((shelf) => !shelf.damage);
  const [names, paths] = [new Set(scope().collections), new Set(scope().within)];
  const files = h("div.choices");
  let q = "";
  const member = (set, value, label, after) => {
    const onchange = (event) => {
      set[event.target.checked ? "add" : "delete"](value);
      after?.();
    };
    return tick(label, { checked: set.has(value), onchange });
  };
  const list = () =>
    load(files, async () => {
      const { items, total } = await get("/page/documents", { collections: [...names], q });
      const unlisted = [...paths].filter((each) => !items.some((item) => item.path === each));
      return [
        unlisted.map((each) => member(paths, each, lastPart(each))),
        items.map((item) => member(paths, item.path, item.file)),
        total > items.length && h("small", `${number(total - items.length)} more. Type to find them.`),
        !total && h("small", "No file matches."),
      ];
    });
  const label = (x) => [x.name, " ", h("small", counted(x.documents, "document"), x.apart && ", kept apart")];
  const find = (words) => {
    q = words;
    list();
  };
  dialog({
    title: "Choose documents",
    body: [
      h("p.soft", "With nothing ticked, the usual collections are all asked."),
      h(
        "fieldset",
        h("legend", "Collections"),
        shelves.map((x) => member(names, x.name, label(x), list)),
      ),
      h("fieldset.stack.close", h("legend", "Only these files"), typed("Find a file", find), list()),
    ],
    action: "Use these",
    act: () => amend({ c: [...names], in: [...paths] }),
  });
}
