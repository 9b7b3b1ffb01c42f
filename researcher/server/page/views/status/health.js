// What works and how to fix the rest, and the specialists.
import { get, post } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { message } from "../../lib/format.js";
import { onLibraryChange, started } from "../../lib/jobs.js";
import { button, chip } from "../../parts/controls.js";
import { table } from "../../parts/listing.js";
import { jobCards } from "../../parts/progress.js";
import { load } from "../../parts/states.js";

const STATES = { ok: ["Works", "good"], note: ["Optional", "plain"], fail: ["Broken", "bad"] };

export function health(place) {
  const shown = h("div.stack");
  const row = ({ name, state, detail, fix }) => [
    name,
    chip(...STATES[state]),
    [detail, fix && h("small", message(fix))],
  ];
  const build = async () => {
    const { ok, checks } = await get("/page/checks");
    const fetch = button("Fetch the models now", () => post("/page/encoders").then(started));
    return [
      h(
        "div.row.apart",
        h("h2", ok ? "Nothing is broken" : "Something needs fixing"),
        h(
          "div.row",
          fetch,
          button("Check again", () => load(shown, build)),
        ),
      ),
      table("Checks", ["Part", "State", "Detail"], checks.map(row)),
    ];
  };
  onLibraryChange(() => load(shown, build, { keep: true }), place.signal);
  return [jobCards(place, (job) => job.kind === "fetch"), load(shown, build, { waiting: "Checking…" })];
}

export function specialists() {
  const row = (each) => [
    h("strong", each.name),
    [each.description, each.tools.length > 0 && h("small", `Tools: ${each.tools.join(", ")}`)],
    each.model ?? each.tier,
    h(
      "div.row.close",
      each.enabled ? chip("On", "good") : chip("Off"),
      each.outside && chip("Reaches outside", "warning"),
    ),
  ];
  return load(h("div"), async () =>
    table(
      "Specialists",
      ["Name", "What it does", "Model", "State"],
      (await get("/page/specialists")).map(row),
    ),
  );
}
