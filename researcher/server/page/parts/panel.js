// The source beside a view. It is open while the address has `source`.
import { follow, go, here, path, withQuery } from "../lib/address.js";
import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { day } from "../lib/format.js";
import { iconButton } from "./controls.js";
import { keepButton } from "./keeping.js";
import { nameOf, placeOf, standing, versions } from "./sources.js";
import { load, notice } from "./states.js";
import { viewer } from "./viewer.js";

const close = () => go(here({ source: "", page: "" }));

/** `resolve(key)` gives `{ source, asOf, above }`, of which any may be missing. */
export function withPanel(place, content, resolve) {
  const body = h("div.panel-body");
  const onkeydown = (event) => event.key === "Escape" && close();
  const shut = iconButton("close", "Close the source", close);
  const panel = h(
    "aside.panel",
    { "aria-label": "Source", tabindex: -1, hidden: true, onkeydown },
    shut,
    body,
  );
  const linksTo = (key) =>
    [...content.querySelectorAll("[data-source]")].filter((x) => x.dataset.source === key);
  let shown = "";
  follow(place, ["source"], (key) => {
    for (const link of linksTo(shown)) link.ariaCurrent = null;
    for (const link of linksTo(key)) link.ariaCurrent = "true";
    panel.hidden = !key;
    if (key) linksTo(key)[0]?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (key) load(body, async () => opened(await resolve(key)));
    (key ? panel : linksTo(shown)[0])?.focus();
    shown = key;
  });
  return h("div.view.split", content, panel);
}

async function opened({ source, asOf, above } = {}) {
  if (!source) return above ?? h("div.panel-top", notice("That source is no longer here."));
  const top = (...actions) =>
    h(
      "div.panel-top",
      h("h2", nameOf(source), " ", standing(source)),
      h(
        "div.row.apart",
        h("small", placeOf(source)),
        h("div.row.close", actions, keepButton({ passage: source })),
      ),
    );
  const words = h("div.paper", { tabindex: 0 }, h("div.written", h("p", source.text)));
  if (source.kind === "web" || !source.path) {
    const read = source.retrieved_at && h("small", `Read on ${day(source.retrieved_at)}`);
    const outside = { href: source.url, target: "_blank", rel: "noreferrer" };
    const visit = /^https?:\/\//.test(source.url) && h("a.button.quiet", outside, "Visit the site");
    return [above, top(read, visit), words];
  }
  const placed = await post("/page/places", { source, as_of: asOf || null }).catch((error) => error);
  if (placed instanceof Error) return [above, top(), notice(placed.message), words];
  const href = withQuery(path`/library/${placed.collection}/documents/${placed.id}`, { page: placed.sheet });
  const history = placed.versions.map(versions);
  return [
    above,
    top(h("a.button.quiet", { href }, "Read it all")),
    history.length > 0 &&
      h("details.history", { open: true }, h("summary", "This clause has other versions"), history),
    viewer(placed),
  ];
}
