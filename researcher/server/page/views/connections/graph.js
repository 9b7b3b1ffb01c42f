// The entity graph, a step at a time, with the sentence behind each link.
import { follow, go, here, path, query } from "../../lib/address.js";
import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { counted, number } from "../../lib/format.js";
import { chip } from "../../parts/controls.js";
import { quotation } from "../../parts/sources.js";
import { empty, load } from "../../parts/states.js";
import { drawing } from "./drawing.js";

const addressOf = (entity, to = "") => here({ entity, to, source: "", page: "" });

/** Gives the content, and the source that a key names. */
export function graph(place, name) {
  const route = path`/page/collections/${name}`;
  const from = h("input", {
    type: "search",
    "aria-label": "Name",
    placeholder: "A person, company or document",
  });
  const to = h("input", {
    type: "search",
    "aria-label": "Path to",
    placeholder: "Path to another (optional)",
  });
  const shown = h("div.stack");
  const links = () => get(`${route}/links`, { entity: query().get("entity"), to: query().get("to") });
  follow(place, ["entity", "to"], (entity, other) => {
    [from.value, to.value] = [entity, other];
    load(shown, async () =>
      entity ? surroundings(await links()) : startingPoints(await get(`${route}/entities`)),
    );
  });
  const onsubmit = (event) => {
    event.preventDefault();
    go(addressOf(from.value.trim(), to.value.trim()));
  };
  const form = h(
    "form.row.grows",
    { role: "search", onsubmit },
    from,
    to,
    h("button.primary", { type: "submit" }, "Show"),
  );
  return { content: [form, shown], sourceAt: async (key) => (await links()).links[key - 1]?.source };
}

function startingPoints(entities) {
  if (!entities.length)
    return empty("No links were found", "They come from people, companies and documents named together.");
  const link = ({ name, kind }) => h("a.button", { href: addressOf(name) }, name, h("small", kind));
  return [h("h2", "The best connected"), h("div.row", entities.map(link))];
}

function surroundings(around) {
  const { name, kind, aliases, links, total, leads_to: end } = around;
  if (!links.length)
    return empty(end ? "No path" : "No links", `Nothing here ties ${name} to ${end ?? "anything else"}.`);
  const entity = (each) => h("a", { href: addressOf(each) }, each);
  const stated = (link, n) =>
    h(
      "div.card.stack.close",
      h("p", entity(link.subject), ` ${link.relation} `, entity(link.object)),
      quotation(link.source, String(n + 1)),
    );
  return [
    h(
      "div.row",
      h("h2", end ? `From ${name} to ${end}` : name),
      !end && chip(kind),
      aliases.length > 0 && h("small", `Also ${aliases.join(", ")}`),
    ),
    h("div.card.scrolls", drawing(around, addressOf)),
    h(
      "small",
      total > links.length ? `${number(links.length)} of ${counted(total, "link")}` : counted(total, "link"),
    ),
    links.map(stated),
  ];
}
