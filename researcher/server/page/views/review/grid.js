// The table itself, a hundred rows at a time. Arrow keys move between its cells.
import { amend, follow, path, query } from "../../lib/address.js";
import { fill, h } from "../../lib/dom.js";
import { icon } from "../../lib/icons.js";
import { chip } from "../../parts/controls.js";
import { pager } from "../../parts/listing.js";
import { sourceLink } from "../../parts/sources.js";
import { empty } from "../../parts/states.js";
import { keyOf } from "./sheet.js";

const AT_ONCE = 100;
const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

/** The element has `redraw()`. */
export function grid(place, sheet) {
  const [head, body, below] = [h("tr"), h("tbody", { onkeydown }), h("div")];
  const painters = new Map();

  function cellAt(row, column) {
    const [key, cell] = [keyOf(row.id, column.name), h("td")];
    const paint = () => fill(cell, content(sheet.cell(row.id, column.name), key));
    painters.set(key, paint);
    return paint();
  }

  function redraw() {
    const [q, show, sort] = ["q", "show", "sort"].map((name) => query().get(name) ?? "");
    const isDescending = query().has("down");
    const rows = sheet.ordered({ q, show, sort, isDescending });
    const asked = Number.parseInt(query().get("from"), 10);
    const from = asked > 0 && asked < rows.length ? asked : 0;
    const focused = [...head.children].indexOf(document.activeElement.parentElement);
    const sorter = (name, words, title) => {
      const order = name === sort && (isDescending ? "descending" : "ascending");
      const onclick = () => amend({ sort: name, down: order === "ascending" && "1", from: "" });
      return h(
        "th",
        { scope: "col", "aria-sort": order },
        h("button", { type: "button", title, onclick }, words),
      );
    };
    const line = (row) => {
      const link = h(
        "a",
        { href: path`/library/${row.collection}/documents/${row.document}`, title: row.file },
        row.file,
      );
      const name = h(
        "th",
        { scope: "row" },
        link,
        row.notes.map((note) => h("small", note)),
      );
      return h(
        "tr",
        name,
        sheet.plan.columns.map((column) => cellAt(row, column)),
      );
    };
    painters.clear();
    fill(
      head,
      sorter("", "Document"),
      sheet.plan.columns.map((x) => sorter(x.name, x.name, x.question)),
    );
    fill(body, rows.slice(from, from + AT_ONCE).map(line));
    fill(
      below,
      rows.length ? pager(from, AT_ONCE, rows.length) : empty("No row matches", "Change the filter."),
    );
    head.children[focused]?.firstChild.focus();
  }

  const repaint = (event) => {
    for (const key of event.detail) {
      const hadFocus = document.activeElement.dataset.source === key;
      const cell = painters.get(key)?.();
      if (hadFocus) cell.firstChild.focus();
    }
  };
  sheet.addEventListener("cells", repaint, { signal: place.signal });
  follow(place, ["q", "show", "sort", "down", "from"], redraw);
  const frame = h("div.scrolls.grid", h("table", { "aria-label": sheet.plan.title }, h("thead", head), body));
  return Object.assign(h("div.grid-frame", frame, below), { redraw });
}

function content(cell, key) {
  if (!cell) return h("span.pending", h("span.unseen", "Not filled yet"));
  const { correction } = cell;
  const state = correction?.flag ? "flagged" : cell.isUnsure ? "unsure" : cell.isStated ? "stated" : "silent";
  const done = correction && !correction.flag && [icon("check"), correction.value ? "Corrected" : "Checked"];
  return sourceLink(
    `a.cell.${state}`,
    key,
    { "aria-current": query().get("source") === key && "true" },
    h("span", { title: cell.value }, cell.value),
    cell.isUnsure && h("small", "Unsure"),
    correction?.flag && chip("Look again", "bad"),
    done && h("small.checked", done),
  );
}

function onkeydown(event) {
  const [cell, move] = [event.target.closest("td, th"), MOVES[event.key]];
  if (!move) return;
  event.preventDefault();
  const row = event.currentTarget.rows[cell.parentElement.sectionRowIndex + move[0]];
  row?.cells[cell.cellIndex + move[1]]?.querySelector("a")?.focus();
}
