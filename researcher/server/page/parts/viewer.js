// A document with paging and zoom. The page is in the address.
import { amend, query } from "../lib/address.js";
import { fill, h } from "../lib/dom.js";
import { button, iconButton } from "./controls.js";
import { printed, written } from "./sheet.js";
import { busy, failed, notice } from "./states.js";

const ZOOMS = [0.75, 1, 1.25, 1.5, 2, 2.5];

/** The element has `turnTo(sheet, offset)`, for an outline. */
export function viewer(opened) {
  const state = {
    sheet: Number.parseInt(query().get("page"), 10) || opened.sheet,
    zoom: 1,
    isPrinted: opened.can_be_drawn && (opened.boxes.length > 0 || !opened.spans.length),
  };
  const unit = opened.has_pages ? "Page" : "Part";
  const paper = h("div.paper", { tabindex: 0, role: "group", "aria-label": opened.file }, busy());
  const onchange = (event) => turnTo(event.target.valueAsNumber || 1);
  const page = h("input", { type: "number", min: 1, max: opened.sheets, "aria-label": unit, onchange });
  const zoomShown = h("span.zoom");
  const modes = [true, false].map((isPrinted) =>
    button(isPrinted ? "Page" : "Text", () => show({ isPrinted })),
  );
  const zoomBy = (steps) => () => show({ zoom: ZOOMS[ZOOMS.indexOf(state.zoom) + steps] ?? state.zoom });
  let latest = 0;

  async function show(change, offset) {
    Object.assign(state, change);
    state.sheet = Math.max(1, Math.min(opened.sheets, Math.round(state.sheet)));
    page.value = state.sheet;
    zoomShown.textContent = `${100 * state.zoom}%`;
    for (const [n, mode] of modes.entries()) mode.ariaPressed = String(state.isPrinted === !n);
    paper.ariaBusy = "true";
    const own = ++latest;
    const draw = state.isPrinted ? printed : written;
    const content = await draw(opened, state.sheet, state.zoom).catch((error) =>
      failed(error, () => show({})),
    );
    if (own !== latest) return;
    fill(paper, content).ariaBusy = null;
    const target = paper.querySelector(offset === undefined ? ".box, mark" : `[data-start="${offset}"]`);
    const [inner, outer] = [target ?? content, paper].map((each) => each.getBoundingClientRect());
    const room = target && offset === undefined ? outer.height / 4 : 16;
    paper.scrollBy(target ? inner.left - outer.left - outer.width / 4 : 0, inner.top - outer.top - room);
  }

  function turnTo(sheet, offset) {
    show({ sheet }, offset);
    amend({ page: state.sheet });
  }

  const paging = [
    iconButton("before", `Previous ${unit.toLowerCase()}`, () => turnTo(state.sheet - 1)),
    page,
    h("span.soft", `of ${opened.sheets}`),
    iconButton("after", `Next ${unit.toLowerCase()}`, () => turnTo(state.sheet + 1)),
  ];
  const tools = h(
    "div.tools",
    h("div.row.close", opened.sheets > 1 && paging),
    opened.can_be_drawn && h("div.segments", modes),
    h(
      "div.row.close",
      iconButton("less", "Zoom out", zoomBy(-1)),
      zoomShown,
      iconButton("add", "Zoom in", zoomBy(1)),
    ),
  );
  show({});
  const notices = opened.notices.map((text) => notice(text));
  return Object.assign(h("div.viewer", notices, tools, paper), { turnTo });
}
