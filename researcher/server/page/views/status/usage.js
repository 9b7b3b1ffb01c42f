// Questions by day, and what each model and specialist cost.
import { follow } from "../../lib/address.js";
import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { counted, day, number, percent, seconds } from "../../lib/format.js";
import { table } from "../../parts/listing.js";
import { choice } from "../../parts/scope.js";
import { empty, load } from "../../parts/states.js";

const KINDS = { answered: "Answered", not_found: "Not found", other: "Other" };
const PERIODS = [
  ["7", "7 days"],
  ["", "30 days"],
  ["90", "90 days"],
  ["365", "A year"],
];

export function usage(place) {
  const shown = h("div.stack");
  follow(place, ["days"], (days) => load(shown, async () => drawn(await get("/page/usage", { days }))));
  return [h("div.row", choice(place, "Period", "days", PERIODS)), shown];
}

function drawn({ totals, days }) {
  if (!totals.runs)
    return empty("No questions in this period", "Usage is counted on this machine, and sent nowhere.");
  const figure = (value, words) => h("div.card", h("strong.short", value), h("small", words));
  return [
    h(
      "div.cards",
      figure(number(totals.runs), "questions"),
      totals.refused !== null && figure(percent(totals.refused), "found nothing"),
      totals.supported !== null && figure(percent(totals.supported), "of written sentences were supported"),
    ),
    chart(days),
    costs("Model", totals.models),
    costs("Specialist or step", totals.specialists),
  ];
}

function chart(days) {
  const sum = (each) => each.answered + each.not_found + each.other;
  const most = Math.max(1, ...days.map(sum));
  const said = (each) => `${day(each.day)}: ${counted(sum(each), "question")}`;
  const part = (each, kind) => h(`span.${kind}`, { style: { height: `${(100 * each[kind]) / most}%` } });
  const bar = (each) =>
    h(
      "div",
      { title: said(each) },
      Object.keys(KINDS).map((kind) => part(each, kind)),
    );
  const key = Object.entries(KINDS).map(([kind, words]) => h("small", h(`span.swatch.${kind}`), words));
  return h(
    "div.card.stack.close",
    h("div.row.apart", h("h2", "Questions a day"), h("div.row", key)),
    h("small", `Up to ${number(most)}`),
    h("div.bars", { role: "img", "aria-label": days.filter(sum).map(said).join("; ") }, days.map(bar)),
    h("div.row.apart", h("small", day(days[0].day)), h("small", day(days.at(-1).day))),
  );
}

function costs(label, totals) {
  const rows = Object.entries(totals).map(([name, total]) => [
    name,
    ...[total.calls, total.prompt_tokens, total.output_tokens].map(number),
    seconds(total.seconds),
    total.cost?.toFixed(4) ?? "–",
  ]);
  return (
    rows.length > 0 && table(label, [label, "Calls#", "Tokens in#", "Tokens out#", "Time#", "Cost#"], rows)
  );
}
