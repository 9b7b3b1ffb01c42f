// A whole document, by its outline.
import { path, withQuery } from "../../lib/address.js";
import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { button, heading } from "../../parts/controls.js";
import { load, notice } from "../../parts/states.js";
import { viewer } from "../../parts/viewer.js";

export function readingView(name, id) {
  return load(h("div.view.reading"), async () => {
    const opened = await get(path`/page/collections/${name}/documents/${id}`);
    const shown = viewer(opened);
    const top = opened.outline.reduce((least, entry) => Math.min(least, entry.level), 9);
    const entry = ({ heading: words, level, sheet, start }) => {
      const control = button(words, () => shown.turnTo(sheet, start), "quiet");
      control.style.paddingLeft = `${0.5 + 0.75 * Math.min(4, level - top)}rem`;
      return control;
    };
    const entries = opened.outline.length ? opened.outline.map(entry) : h("small", "It has no headings.");
    const ask = h("a.button", { href: withQuery("/ask", { c: name, in: opened.path }) }, "Ask this document");
    const remarks = opened.warnings.map((text) => notice(text));
    return [
      h(
        "div.reading-top",
        h("a.back", { href: path`/library/${name}` }, name),
        heading(opened.file, ask),
        remarks.length > 0 &&
          h("details", h("summary", `${counted(remarks.length, "remark")} from reading it`), remarks),
      ),
      h("div.reading-body", h("nav.outline", { "aria-label": "Outline" }, entries), shown),
    ];
  });
}
