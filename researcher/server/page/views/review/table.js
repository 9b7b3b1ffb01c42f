// One table, filling in as it runs.
import { go, withQuery } from "../../lib/address.js";
import { download, post, remove } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { counted, day, number } from "../../lib/format.js";
import { icon } from "../../lib/icons.js";
import { onJobs, refreshJobs } from "../../lib/jobs.js";
import { button, filter, heading, iconButton } from "../../parts/controls.js";
import { confirmed, exportButton } from "../../parts/dialog.js";
import { withPanel } from "../../parts/panel.js";
import { jobCards } from "../../parts/progress.js";
import { choice } from "../../parts/scope.js";
import { load, toast } from "../../parts/states.js";
import { openedCell } from "./cell.js";
import { addQuestion, dropQuestions } from "./columns.js";
import { grid } from "./grid.js";
import { SHOWN, Sheet } from "./sheet.js";

export function tableView(place, id) {
  const sheet = new Sheet(id);
  let loaded;
  const content = load(h("div.page.whole"), async () => {
    loaded = sheet.load();
    await loaded;
    return shown(place, id, sheet);
  });
  return withPanel(place, content, (key) => loaded.then(() => openedCell(sheet, key)));
}

function shown(place, id, sheet) {
  const [table, tally] = [grid(place, sheet), h("small")];
  const isOwn = (job) => job.kind === "review" && job.subject === id;
  const count = () => fill(tally, tallied(sheet));
  const reload = async () => {
    await sheet.load();
    table.redraw();
    count();
  };
  const started = () => reload().then(refreshJobs);

  let before;
  onJobs((jobs) => {
    const job = jobs.find(isOwn);
    const now = `${job?.id} ${job?.state}`;
    const hasEnded = job && job.state !== "running" && now !== before;
    before = now;
    if (hasEnded)
      reload().catch((error) => toast(error.message, "error")); // for the corrections' flags
    else if (job?.state === "running") sheet.catchUp().catch(() => {}); // the next poll tries again
  }, place.signal);
  sheet.addEventListener("cells", count, { signal: place.signal });

  const drop = () =>
    confirmed("Delete this table?", "Its corrections go with it, for good.", "Delete", async () => {
      await remove(sheet.route);
      go("/review");
    });
  const save = (format) => download("GET", withQuery(`${sheet.route}/file`, { format }));
  const shows = Object.entries(SHOWN).map(([value, [words]]) => [value, words]);
  return [
    h("a.back", { href: "/review" }, "Review"),
    heading(
      sheet.plan.title,
      button([icon("add"), "Add a question"], () => addQuestion(sheet, started)),
      button("Drop questions", () => dropQuestions(sheet, started)),
      button("Run again", () => post(`${sheet.route}/run`).then(started)),
      exportButton(["xlsx", "csv", "docx", "md"], save),
      iconButton("bin", "Delete this table", drop),
    ),
    jobCards(place, (job) => isOwn(job) && (job.state !== "done" || job.warnings.length > 0)),
    h(
      "div.row.apart",
      h("div.row", filter("Filter the rows"), choice(place, "Show", "show", shows)),
      count(),
    ),
    table,
  ];
}

function tallied(sheet) {
  const cells = sheet.rows.flatMap((row) => sheet.cellsOf(row));
  const counts = {
    "not filled": sheet.rows.length * sheet.plan.columns.length - cells.length,
    unsure: cells.filter((cell) => cell.isUnsure).length,
    checked: cells.filter((cell) => cell.correction && !cell.correction.flag).length,
    "to look at again": cells.filter((cell) => cell.correction?.flag).length,
  };
  return [
    counted(sheet.rows.length, "document"),
    ...Object.entries(counts).flatMap(([words, count]) => (count ? `${number(count)} ${words}` : [])),
    `as in force on ${day(sheet.plan.as_of ?? sheet.plan.ran_on)}`,
  ].join(" · ");
}
