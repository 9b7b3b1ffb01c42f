// A table's data: its cells as they arrive, a person's corrections, and the rows in a chosen order.
import { get } from "../../lib/api.js";
import { isUnsure } from "../../lib/format.js";

const byWords = new Intl.Collator(undefined, { numeric: true }).compare;
export const keyOf = (row, column) => `${row}.${column}`;

export const SHOWN = {
  "": ["All rows", () => true],
  unsure: ["With an unsure cell", (cell) => cell.isUnsure],
  unchecked: ["Not fully checked", (cell) => !cell.correction],
  flagged: ["Needing another look", (cell) => cell.correction?.flag],
};

/** It fires "cells" with the keys of those that have changed. */
export class Sheet extends EventTarget {
  #cells = new Map();
  #last = 0;

  constructor(id) {
    super();
    this.route = `/page/reviews/${encodeURIComponent(id)}`;
  }

  async load() {
    const { plan, rows, filled, corrections } = await get(this.route);
    Object.assign(this, { plan, rows });
    this.corrections = new Map(corrections.map((each) => [keyOf(each.row, each.column), each]));
    this.#cells.clear();
    this.#take(filled);
  }

  async catchUp() {
    this.#tell(this.#take(await get(`${this.route}/cells`, { after: String(this.#last) })));
  }

  correct(key, correction) {
    this.corrections.set(key, correction);
    this.#tell([key]);
  }

  /** As it is shown, with any correction. Null until it is filled. */
  cell(row, column) {
    const key = keyOf(row, column);
    const [own, correction] = [this.#cells.get(key), this.corrections.get(key)];
    const [unit, size] = correction?.measure ?? [];
    if (correction?.value) return { value: correction.value, isStated: true, unit, size, correction };
    if (!own) return correction ? { value: "Not filled", correction } : null;
    return { ...own, correction, isUnsure: isUnsure(own.confidence) && !correction };
  }

  cellsOf(row) {
    return this.plan.columns.map((column) => this.cell(row.id, column.name)).filter(Boolean);
  }

  /** `sort` is a column's name, or empty for the file's. */
  ordered({ q, show, sort, isDescending }) {
    const wanted = q.toLowerCase().split(/\s+/).filter(Boolean);
    const rows = this.rows.filter((row) => {
      if (!wanted.length && !show) return true;
      const cells = this.cellsOf(row);
      const text = [row.file, ...cells.map((cell) => cell.value)].join(" ").toLowerCase();
      return (
        wanted.every((word) => text.includes(word)) && (!show || cells.some((SHOWN[show] ?? SHOWN[""])[1]))
      );
    });
    const sign = isDescending ? -1 : 1;
    if (!sort) return rows.sort((a, b) => sign * byWords(a.file, b.file));
    const cells = new Map(rows.map((row) => [row, this.cell(row.id, sort)]));
    return rows.sort((a, b) => compared(cells.get(a), cells.get(b), sign));
  }

  #take({ cells, last }) {
    this.#last = Math.max(this.#last, last);
    return cells.map(([row, column, value, confidence, isStated, unit, size]) => {
      this.#cells.set(keyOf(row, column), { value, confidence, isStated, unit, size });
      return keyOf(row, column);
    });
  }

  #tell(keys) {
    this.dispatchEvent(new CustomEvent("cells", { detail: keys }));
  }
}

/** Measures by their size, then words. What is not stated comes last in either direction. */
function compared(a, b, sign) {
  const rank = (cell) => (!cell ? 3 : !cell.isStated ? 2 : cell.size == null ? 1 : 0);
  if (rank(a) !== rank(b) || rank(a) > 1) return rank(a) - rank(b);
  return rank(a) ? sign * byWords(a.value, b.value) : byWords(a.unit, b.unit) || sign * (a.size - b.size);
}
