// Empty, busy and failed, the same in every view.
import { fill, h } from "../lib/dom.js";
import { message } from "../lib/format.js";
import { icon } from "../lib/icons.js";

const TOAST_MILLISECONDS = 6000;
const latestLoad = new WeakMap();

export const busy = (text = "Loading…") => h("p.busy", { role: "status" }, h("span.spinner"), text);

export const empty = (title, text, ...actions) =>
  h("div.empty", h("h2", title), h("p", text), actions.length > 0 && h("div.row", actions));

export const notice = (text, kind = "warning") =>
  h(`p.notice.${kind}`, { role: kind === "error" && "alert" }, icon("warning"), h("span", message(text)));

export function failed(error, retry) {
  const again = retry && h("button", { type: "button", onclick: retry }, "Try again");
  return h("div.failed", notice(error.message, "error"), again);
}

/** Fills `target` with what `build` resolves to. Only the latest load of a target counts. */
export function load(target, build, { waiting, keep = false } = {}) {
  const own = {};
  latestLoad.set(target, own);
  if (!keep || !target.firstChild) fill(target, busy(waiting));
  build()
    .catch((error) => failed(error, () => load(target, build, { waiting })))
    .then((content) => latestLoad.get(target) === own && fill(target, content));
  return target;
}

export function toast(text, kind = "done") {
  const shown = h(`p.toast.${kind}`, message(text));
  document.getElementById("toasts").append(shown);
  setTimeout(() => shown.remove(), TOAST_MILLISECONDS * (kind === "error" ? 2 : 1));
}
