// The server's jobs, polled once for every view.
import { get } from "./api.js";

const [WHILE_BUSY, WHILE_IDLE] = [500, 3000];
const heard = new EventTarget();
let jobs = [];
let timer;
let latest = 0;

export function onJobs(listener, signal) {
  heard.addEventListener("jobs", () => listener(jobs), { signal });
  listener(jobs);
}

/** Calls `listener` when a job has ended, or a watch has found something. */
export function onLibraryChange(listener, signal) {
  let before;
  onJobs((all) => {
    const now = all.filter((job) => job.kind !== "review").map((job) => [job.id, job.state, job.changes]);
    if (before !== undefined && before !== String(now)) listener();
    before = String(now);
  }, signal);
}

/** For the reply of a route that starts a job, which may have ended by the next poll. */
export function started(job) {
  jobs = [...jobs.filter((each) => each.id !== job.id), { ...job, state: "running" }];
  heard.dispatchEvent(new Event("jobs"));
  return refreshJobs();
}

export async function refreshJobs() {
  clearTimeout(timer);
  const own = ++latest;
  const now = document.hidden && own > 1 ? jobs : await get("/page/jobs").catch(() => []);
  if (own !== latest) return;
  jobs = now;
  heard.dispatchEvent(new Event("jobs"));
  const isBusy = jobs.some((job) => job.state === "running" && (job.kind !== "watch" || job.progress));
  timer = setTimeout(refreshJobs, isBusy ? WHILE_BUSY : WHILE_IDLE);
}

document.addEventListener("visibilitychange", refreshJobs);
refreshJobs();
