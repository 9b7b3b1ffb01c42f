// The shell: which view an address shows, and the links between them.
import { onAddress } from "./lib/address.js";
import { h } from "./lib/dom.js";
import { icon } from "./lib/icons.js";
import { onJobs } from "./lib/jobs.js";
import { themeButton } from "./parts/theme.js";
import ask from "./views/ask/view.js";
import connections from "./views/connections/view.js";
import library from "./views/library/view.js";
import notes from "./views/notes.js";
import review from "./views/review/view.js";
import search from "./views/search.js";
import status from "./views/status/view.js";

const VIEWS = { ask, library, review, search, connections, notes, status };
const WORKS_IN = { index: "library", review: "review", fetch: "status" };
const titled = (name) => name[0].toUpperCase() + name.slice(1);
const main = document.getElementById("main");
const links = Object.fromEntries(
  Object.keys(VIEWS).map((name) => [name, h("a", { href: `/${name}` }, icon(name), h("span", titled(name)))]),
);

document
  .getElementById("rail")
  .append(
    h("a.brand", { href: "/ask" }, h("img", { src: "/static/icon.svg", alt: "" }), "researcher"),
    h("nav", { "aria-label": "Views" }, Object.values(links)),
    themeButton(),
  );

onAddress((place) => {
  const isFirst = !main.querySelector(".view");
  const name = place.view || "ask";
  for (const [each, link] of Object.entries(links)) link.ariaCurrent = each === name ? "page" : null;
  document.title = `${titled(name)} – researcher`;
  main.replaceChildren(VIEWS[name](place));
  if (!isFirst) main.focus({ preventScroll: true });
});

onJobs((jobs) => {
  const busy = jobs.filter((job) => job.state === "running").map((job) => WORKS_IN[job.kind]);
  for (const [name, link] of Object.entries(links)) link.classList.toggle("working", busy.includes(name));
});

// A file dropped beside the target would otherwise take the page's place.
for (const kind of ["dragover", "drop"]) {
  addEventListener(kind, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
