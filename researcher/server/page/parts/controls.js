// Buttons, fields and tabs.
import { amend, query } from "../lib/address.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { toast } from "./states.js";

const TYPING_MILLISECONDS = 200;

/** An event handler that runs once at a time, and says why it failed. */
export const acting = (act) => async (event) => {
  const control = event.currentTarget;
  event.preventDefault();
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  try {
    await act(event);
  } catch (error) {
    toast(error.message, "error");
  }
  control.ariaBusy = null;
};

export const button = (label, act, kind = "plain") =>
  h(`button.${kind}`, { type: "button", onclick: acting(act) }, label);

export const iconButton = (name, label, act) =>
  h("button.bare", { type: "button", "aria-label": label, title: label, onclick: acting(act) }, icon(name));

export const field = (label, control, hint) =>
  h("label.field", h("span", label), control, hint && h("small", hint));

export const tick = (label, attributes) =>
  h("label.tick", h("input", { type: "checkbox", ...attributes }), h("span", label));

/** `options` are pairs of a value and its words. */
export const select = (attributes, options, chosen) =>
  h(
    "select",
    attributes,
    options.map(([value, words]) => h("option", { value, selected: value === chosen }, words)),
  );

/** `items` are pairs of an address and its words. */
export const tabs = (label, items, current) =>
  h(
    "nav.tabs",
    { "aria-label": label },
    items.map(([href, words], n) => h("a", { href, "aria-current": n === current && "page" }, words)),
  );

export function typed(label, hear, value = "") {
  let timer;
  const oninput = (event) => {
    clearTimeout(timer);
    timer = setTimeout(() => event.target.isConnected && hear(event.target.value), TYPING_MILLISECONDS);
  };
  return h("input", { type: "search", placeholder: label, "aria-label": label, value, oninput });
}

/** A search box whose words are kept in the address. */
export const filter = (label) => typed(label, (q) => amend({ q, from: "" }), query().get("q") ?? "");

export const heading = (title, ...actions) => h("div.heading", h("h1", title), h("div.row", actions));

export const chip = (words, kind = "plain") => h(`span.chip.${kind}`, words);
