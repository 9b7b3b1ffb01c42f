// The private terms, and everything that left.
import { post } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { capitalised, moment } from "../../lib/format.js";
import { acting, button, field, filter } from "../../parts/controls.js";
import { listing, table } from "../../parts/listing.js";
import { empty } from "../../parts/states.js";

const OWN = { added: "Added by you", exempt: "May leave" };

export function terms(place) {
  const change = (how) => post("/page/terms", how).then(list.reload);
  const row = ({ term, kind, collection }) => [
    term,
    OWN[kind] ?? capitalised(kind),
    collection,
    OWN[kind]
      ? button("Undo", () => change({ forget: term }), "quiet")
      : button("Let it leave", () => change({ exempt: term }), "quiet"),
  ];
  const list = listing(place, "/page/terms", {
    draw: (items) => table("Private terms", ["Term", "Kind", "Collection", "#"], items.map(row)),
    whenEmpty: () =>
      empty("No private terms yet", "Names and amounts are taken from your documents as they are indexed."),
  });
  const verdict = h("p", { role: "status" });
  const check = async (text) => {
    const found = (await post("/page/terms/check", { text })).private;
    fill(verdict, found.length ? `Held back: ${found.join(", ")}` : "It holds no private term.");
  };
  return [
    h("p.soft", "These are kept out of every web search."),
    h(
      "div.pair",
      oneLine("Never let this leave", "Add", (add) => change({ add })),
      oneLine("Try a sentence", "Check", check),
    ),
    verdict,
    filter("Find a term"),
    list,
  ];
}

export function sent(place) {
  const row = (each) => [h("time", moment(each.at)), each.purpose, each.destination, each.detail];
  const list = listing(place, "/page/sent", {
    draw: (items) => table("What left", ["When", "What", "To", "Detail"], items.map(row)),
    whenEmpty: () =>
      empty(
        "Nothing has left this machine",
        "Each search, page, download and remote call would be listed here.",
      ),
  });
  return [filter("Search what left"), list];
}

function oneLine(label, action, act) {
  const input = h("input", { required: true });
  const onsubmit = acting(async () => {
    await act(input.value);
    input.select();
  });
  return h(
    "form.row.grows.bottom",
    { onsubmit },
    field(label, input),
    h("button", { type: "submit" }, action),
  );
}
