// The entity graph, a step at a time, with the sentence behind each link.
import { follow, go, here, path } from "../../lib/address.js";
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
  let around;
  follow(place, ["entity", "to"], (entity, other) => {
    [from.value, to.value] = [entity, other];
    load(shown, async () => {
      const best = get(`${route}/entities`);
      around = best.then(([first]) =>
        first || entity ? get(`${route}/links`, { entity: entity || first.name, to: other }) : null,
      );
      if (await around) return surroundings(await around, await best);
      return empty("No links were found", "They come from people, companies and documents named together.");
    });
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
  return { content: [form, shown], sourceAt: async (key) => (await around)?.links[key - 1]?.source };
}

function surroundings(around, best) {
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
      "details",
      h("summary", "Start from another of the best connected"),
      h(
        "div.row",
        best.map((each) => h("a.button", { href: addressOf(each.name) }, each.name)),
      ),
    ),
    h(
      "small",
      total > links.length ? `${number(links.length)} of ${counted(total, "link")}` : counted(total, "link"),
    ),
    links.map(stated),
  ];
}
