// Review: /review, and /review/ID.
import { go, query } from "../../lib/address.js";
import { get, post } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { counted, day } from "../../lib/format.js";
import { refreshJobs } from "../../lib/jobs.js";
import { acting, field, heading, select } from "../../parts/controls.js";
import { modelChoice, scope, scopeControls } from "../../parts/scope.js";
import { empty, load } from "../../parts/states.js";
import { tableView } from "./table.js";

export default function review(place) {
  if (place.parts[0]) return tableView(place, place.parts[0]);
  return h(
    "div.view.page.stack",
    heading("Review"),
    load(h("div"), () => newTable(place)),
    load(h("div"), tables),
  );
}

async function newTable(place) {
  const playbooks = await get("/page/playbooks");
  const about = h("small");
  const describe = () => {
    about.textContent = playbooks[list.value]?.columns.map((column) => column.name).join(" · ") ?? "";
  };
  const options = Object.entries(playbooks).map(([name, playbook]) => [name, playbook.title]);
  const list = select({ name: "playbook", onchange: describe }, [...options, ["", "None: my own questions"]]);
  describe();
  const start = async (event) => {
    const form = new FormData(event.target);
    const id = await post("/page/reviews", {
      title: form.get("title"),
      playbook: form.get("playbook") || null,
      questions: form
        .get("questions")
        .split("\n")
        .filter((line) => line.trim()),
      model: query().get("model"),
      ...scope(),
    });
    await refreshJobs();
    go(`/review/${id}`);
  };
  return h(
    "form.card.stack",
    { onsubmit: acting(start) },
    h("div", h("h2", "A new table"), h("p.soft", "A row for each document, and a column for each question.")),
    h(
      "div.pair",
      field("Playbook", list),
      field("Title", h("input", { name: "title", placeholder: "The playbook's" })),
    ),
    about,
    field("Your own questions, one a line", h("textarea", { name: "questions", rows: 2 })),
    h(
      "div.row.apart",
      h("div.options", scopeControls(place), modelChoice(place, [["", "None"]])),
      h("button.primary", { type: "submit" }, "Fill the table"),
    ),
  );
}

async function tables() {
  const plans = await get("/page/reviews");
  if (!plans.length)
    return empty("No tables yet", "Each one that you fill is kept here, with your corrections.");
  const card = ([id, plan]) =>
    h(
      "a.card.stack.close",
      { href: `/review/${id}` },
      h("h2", plan.title),
      h("span.soft", `${plan.collections.join(", ")} · ${counted(plan.columns.length, "question")}`),
      h("small", `Last run on ${day(plan.ran_on)}`),
    );
  return h("div.cards", plans.map(card));
}
