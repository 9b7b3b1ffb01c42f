// How far some work has come, and the cards of the server's jobs.
import { post, remove } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { counted, message, number } from "../lib/format.js";
import { onJobs, refreshJobs } from "../lib/jobs.js";
import { button, iconButton } from "./controls.js";
import { notice } from "./states.js";

const TITLES = {
  index: (job) => `Indexing ${job.subject}`,
  watch: (job) => `Watching ${job.subject}`,
  review: () => "Filling the table",
  fetch: () => "Fetching the models",
};
const ENDINGS = { done: "finished", stopped: "stopped", failed: "failed" };

export function progressBar(progress, waiting = "Working…") {
  const words = progress
    ? `${progress.task}: ${number(progress.done)} of ${number(progress.total)}`
    : waiting;
  const bar = h("progress", { max: progress?.total, value: progress?.done, "aria-label": words });
  return h("div.progress", bar, h("small", message(words)));
}

/** A card is made again only when its job's state changes, so that its button keeps the focus. */
export function jobCards(place, isWanted) {
  const list = h("div.jobs");
  let cards = new Map();
  const seen = new Set(); // one that ended well before this view was opened is old news
  const isNews = (job) =>
    job.kind === "watch"
      ? job.progress || job.error
      : seen.has(job.id) || job.error || job.warnings.length > 0;
  onJobs((jobs) => {
    for (const job of jobs) if (job.state === "running") seen.add(job.id);
    const shown = jobs.filter((job) => isWanted(job) && isNews(job));
    const keys = shown.map((job) => `${job.id} ${job.state}`);
    if (String(keys) !== String([...cards.keys()])) {
      cards = new Map(shown.map((job, n) => [keys[n], cards.get(keys[n]) ?? card(job)]));
      fill(list, [...cards.values()]);
    }
    for (const [n, job] of shown.entries()) fill(cards.get(keys[n]).lastChild, details(job));
  }, place.signal);
  return list;
}

function card(job) {
  const isRunning = job.state === "running";
  const stop = button("Stop", () => post(`/page/jobs/${job.id}/stop`).then(refreshJobs));
  const dismiss = iconButton("close", "Dismiss", () => remove(`/page/jobs/${job.id}`).then(refreshJobs));
  const title = TITLES[job.kind](job) + (isRunning ? "" : `: ${ENDINGS[job.state]}`);
  const top = h("div.row.apart", h("strong", { role: "status" }, title), isRunning ? stop : dismiss);
  return h("div.card.job", top, h("div.stack.close"));
}

function details(job) {
  return [
    job.state === "running" && progressBar(job.progress, job.note || "Working…"),
    job.state === "stopped" && h("p.soft", "What was finished is kept. Run it again for the rest."),
    job.summaries.map(summary),
    job.warnings.map((text) => notice(text)),
    job.error && notice(job.error, "error"),
  ];
}

function summary(done) {
  const counts = ["added", "changed", "moved", "removed", "unchanged"].filter((kind) => done[kind]);
  const said = counts.map((kind) => `${counted(done[kind], "file")} ${kind}`).join(", ");
  return [
    h("p.soft", `${said || "Nothing was added"}.`),
    done.skipped.map(([file, why]) => notice(`Skipped ${file}: ${why}`)),
  ];
}
