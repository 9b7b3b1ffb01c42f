// One page of a document: as it was printed, or as the text that was indexed. Both carry the marks.
import { path } from "../lib/address.js";
import { get } from "../lib/api.js";
import { h, marked } from "../lib/dom.js";

const [LEAST_PIXELS, MOST_PIXELS] = [1600, 4000];
const routeOf = (opened) => path`/page/collections/${opened.collection}/documents/${opened.id}`;
const share = (fraction) => `${100 * fraction}%`;

export async function printed(opened, page, zoom) {
  const pixels = Math.min(MOST_PIXELS, Math.round(LEAST_PIXELS * Math.max(1, zoom)));
  const src = `${routeOf(opened)}/pages/${page}?pixels=${pixels}`;
  const image = h("img", { src, alt: `Page ${page} of ${opened.file}. “Text” has its words.` });
  await image.decode().catch(() => get(src)); // an image can't say why it failed
  const boxes = opened.boxes
    .filter((box) => box.page === page)
    .map(({ left, top, right, bottom }) => {
      const size = { width: share(right - left), height: share(bottom - top) };
      return h("span.box", { style: { left: share(left), top: share(top), ...size } });
    });
  return h("div.printed", { style: { width: share(zoom) } }, image, boxes);
}

export async function written(opened, sheet, zoom) {
  const lines = await get(`${routeOf(opened)}/text/${sheet}`);
  const blocks = [];
  for (const [n, line] of lines.entries()) {
    const at = { "data-start": line.start };
    if (line.kind === "row") {
      const isFirst = lines[n - 1]?.kind !== "row" || lines[n - 1].table !== line.table;
      if (isFirst) blocks.push(h("div.scrolls", { tabindex: 0 }, h("table", h("tbody"))));
      blocks
        .at(-1)
        .querySelector("tbody")
        .append(h("tr", at, cells(line, opened.spans)));
    } else {
      const spec = line.kind === "heading" ? `p.title.level-${Math.min(line.level, 3)}` : "p";
      const role = line.kind === "heading" ? { role: "heading", "aria-level": 3 } : {};
      const seen = line.read_by && h("small", ` (as seen by ${line.read_by})`);
      blocks.push(h(spec, { ...at, ...role }, marked(line.text, opened.spans, line.start), seen));
    }
  }
  const content = blocks.length ? blocks : h("p.soft", "No text was read from this page.");
  return h("div.written", { style: { fontSize: `${zoom}rem` } }, content);
}

function cells(line, spans) {
  let at = line.start;
  return line.text.split(" | ").map((text) => {
    const cell = h("td", marked(text, spans, at));
    at += [...text].length + " | ".length;
    return cell;
  });
}
