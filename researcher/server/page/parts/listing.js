// Long lists, a stretch at a time, and plain tables.
import { amend, follow } from "../lib/address.js";
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { iconButton } from "./controls.js";
import { empty, load } from "./states.js";

const AT_ONCE = 50; // as the server gives them

export function pager(from, size, total, goesOn = false) {
  if (total <= size) return null;
  const step = (name, label, to, isPossible) => {
    const control = iconButton(name, label, () => amend({ from: to }));
    control.disabled = !isPossible;
    return control;
  };
  return h(
    "div.pager",
    `${number(from + 1)}–${number(Math.min(total, from + size))}${goesOn ? "" : ` of ${number(total)}`}`,
    step("before", "Previous", Math.max(0, from - size), from > 0),
    step("after", "Next", from + size, from + size < total),
  );
}

/** A route's items for the `q` and `from` of the address. The element has a `reload()`. */
export function listing(place, route, { values = {}, draw, whenEmpty }) {
  const list = h("div");
  follow(place, ["q", "from"], (q, from) => {
    const offset = Math.max(0, Number.parseInt(from, 10) || 0);
    const build = async () => {
      const { items, total, goes_on } = await get(route, { ...values, q, offset });
      if (!items.length && offset) amend({ from: "" });
      if (items.length) return [draw(items), pager(offset, AT_ONCE, total, goes_on)];
      return q ? empty("Nothing matches", "Try fewer words, or other ones.") : whenEmpty();
    };
    list.reload = () => load(list, build, { keep: true });
    list.reload();
  });
  return list;
}

/** A heading that ends in "#" is of figures. */
export function table(label, headings, rows) {
  const kinds = headings.map((words) => (words.endsWith("#") ? ".figure" : ""));
  const head = headings.map((words, n) =>
    h(`th${kinds[n]}`, { scope: "col" }, words.replace("#", "") || h("span.unseen", "Actions")),
  );
  const body = rows.map((row) =>
    h(
      "tr",
      row.map((cell, n) => h(`td${kinds[n]}`, cell)),
    ),
  );
  return h(
    "div.scrolls",
    { tabindex: 0, role: "group", "aria-label": label },
    h("table", h("thead", h("tr", head)), h("tbody", body)),
  );
}
