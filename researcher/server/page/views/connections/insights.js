// What stands out in a collection, and its dates and amendments in order.
import { path } from "../../lib/address.js";
import { download, get, stream } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { day } from "../../lib/format.js";
import { icon } from "../../lib/icons.js";
import { sureness } from "../../parts/answer.js";
import { button } from "../../parts/controls.js";
import { progressBar } from "../../parts/progress.js";
import { nameOf, quotation, sourceLine } from "../../parts/sources.js";
import { empty, load } from "../../parts/states.js";

/** Gives the content, and the source that a key names. */
export function insights(place, name) {
  const bar = h("div");
  let found;
  const shown = load(
    h("div.stack"),
    async () => {
      found = gathered(place, name, bar);
      return drawn(await found);
    },
    { waiting: "Reading the documents…" },
  );
  const sourceAt = async (key) => {
    const [entry, source] = key.split(".");
    return (await found)[entry]?.sources[source];
  };
  return { content: [shown, bar], sourceAt };
}

async function gathered(place, name, bar) {
  const route = path`/page/collections/${name}`;
  const all = [];
  const hear = (event, data) => {
    if (event === "progress") fill(bar, progressBar(data));
    if (event === "result") all.push(...data);
  };
  await stream(`${route}/insights`, {}, hear, place.signal).finally(() => fill(bar));
  const amendments = (await get(`${route}/amendments`)).map(({ later, relation, earlier, date }) => {
    return {
      kind: "amendment",
      summary: `${nameOf(later)} ${relation} ${nameOf(earlier)}`,
      sources: [later, earlier],
      date,
    };
  });
  return [...all, ...amendments];
}

function drawn(all) {
  if (!all.length)
    return empty("Nothing stands out", "No documents disagree, none is amended, and no date is near.");
  const body = (each) => {
    const keyOf = (n) => `${all.indexOf(each)}.${n}`;
    return [
      h("div.row", h("h3", each.summary), sureness(each.confidence ?? null)),
      each.working?.map((step) => h("small", step)),
      each.sources.map((source, n) => (each.kind === "amendment" ? sourceLine : quotation)(source, keyOf(n))),
    ];
  };
  const [dated, undated] = [all.filter((each) => each.date), all.filter((each) => !each.date)];
  const today = { date: new Date().toLocaleDateString("sv"), kind: "today" };
  const event = (each) =>
    h(
      `li.${each.kind}`,
      h("time", { datetime: each.date }, day(each.date)),
      each === today ? h("strong", "Today") : h("div.card.stack.close", body(each)),
    );
  const ahead = all.filter((each) => each.kind === "upcoming");
  const save = () => download("POST", "/page/calendar", { insights: ahead });
  return [
    undated.length > 0 && [
      h("h2", "To look into"),
      undated.map((each) => h("div.card.stack.close", body(each))),
    ],
    dated.length > 0 && [
      h(
        "div.row.apart",
        h("h2", "Timeline"),
        ahead.length > 0 && button([icon("download"), "Dates ahead, for a calendar"], save),
      ),
      h("ol.timeline", [today, ...dated].sort((a, b) => a.date.localeCompare(b.date)).map(event)),
    ],
  ];
}
