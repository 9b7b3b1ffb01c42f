// Connections: /connections/NAME, and /connections/NAME/insights.
import { go, path } from "../../lib/address.js";
import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { heading, select, tabs } from "../../parts/controls.js";
import { withPanel } from "../../parts/panel.js";
import { empty, load } from "../../parts/states.js";
import { graph } from "./graph.js";
import { insights } from "./insights.js";

const names = async () => (await get("/page/library")).shelves.filter((x) => !x.damage).map((x) => x.name);

export default function connections(place) {
  const [name, part] = place.parts;
  if (!name)
    return h(
      "div.view.page.stack",
      heading("Connections"),
      load(h("div"), () => firstCollection(place)),
    );
  const isGraph = part !== "insights";
  const addressOf = (each, isOfGraph) => path`/connections/${each}` + (isOfGraph ? "" : "/insights");
  const chooser = load(h("div"), async () => {
    const onchange = (event) => go(addressOf(event.target.value, isGraph));
    return h(
      "label.inline",
      "Collection",
      select(
        { onchange },
        (await names()).map((x) => [x, x]),
        name,
      ),
    );
  });
  const pages = [
    [addressOf(name, true), "Graph"],
    [addressOf(name, false), "Insights"],
  ];
  const { content, sourceAt } = (isGraph ? graph : insights)(place, name);
  const page = h(
    "div.page.stack",
    heading("Connections", chooser),
    tabs("Kind of connection", pages, Number(!isGraph)),
    content,
  );
  return withPanel(place, page, async (key) => ({ source: await sourceAt(key) }));
}

async function firstCollection(place) {
  const [first] = await names();
  if (first && !place.signal.aborted) go(path`/connections/${first}`, { replace: true });
  const add = h("a.button.primary", { href: "/library" }, "Add documents");
  return empty(
    "Nothing to connect yet",
    "People, companies, dates and amendments come from your documents.",
    add,
  );
}
