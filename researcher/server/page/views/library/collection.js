// One collection: its documents, and what was skipped or doubted.
import { go, path, withQuery } from "../../lib/address.js";
import { get, post, put } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { counted, message, number } from "../../lib/format.js";
import { onLibraryChange, refreshJobs, started } from "../../lib/jobs.js";
import { button, chip, filter, heading, iconButton, tabs, tick } from "../../parts/controls.js";
import { listing, table } from "../../parts/listing.js";
import { jobCards } from "../../parts/progress.js";
import { empty, load, notice, toast } from "../../parts/states.js";
import { adding } from "./adding.js";
import { confirmRemoval } from "./removing.js";

export function collectionView(place, name, showsProblems) {
  const top = h("div.stack"); // its mark of "read-only" hides what a reader may not do
  const reload = () => {
    load(top, () => summary(name, showsProblems), { keep: true });
    list.reload();
  };
  const list = (showsProblems ? problems : documents)(place, name, reload);
  onLibraryChange(reload, place.signal);
  load(top, () => summary(name, showsProblems));
  const jobs = jobCards(place, (job) => job.subject === name && job.kind !== "review");
  return h(
    "div.view.page.stack",
    h("a.back", { href: "/library" }, "Library"),
    top,
    jobs,
    filter("Find a file"),
    list,
    adding(name),
  );
}

async function summary(name, showsProblems) {
  const { shelves, watched } = await get("/page/library");
  const shelf = shelves.find((each) => each.name === name);
  if (!shelf) throw new Error(`there is no collection named ${name}.`);
  const route = path`/page/collections/${name}`;
  const refresh = (rebuild) => () => post(`${route}/refresh`, { rebuild }).then(started);
  const onchange = ({ target }) =>
    put(`${route}/watch`, { watch: target.checked }).then(refreshJobs, (error) => {
      target.checked = !target.checked;
      toast(error.message, "error");
    });
  const pages = [
    [path`/library/${name}`, `Documents (${number(shelf.documents)})`],
    [path`/library/${name}/problems`, `Skipped or doubtful (${number(shelf.problems)})`],
  ];
  return [
    heading(
      name,
      shelf.folders.length > 0 && tick("Watch for changes", { checked: watched.includes(name), onchange }),
      shelf.damage ? button("Rebuild", refresh(true)) : button("Refresh", refresh(false), "writes"),
      button("Remove", () => confirmRemoval(name, null, () => go("/library")), "writes"),
      h("a.button.primary", { href: withQuery("/ask", { c: name }) }, "Ask these"),
    ),
    shelf.folders.map((folder) => h("small", folder)),
    shelf.right &&
      h(
        shelf.right === "reader" ? "small.read-only" : "small",
        `Shared with your team. You are its ${shelf.right}.`,
      ),
    shelf.damage && notice(shelf.damage, "error"),
    shelf.not_embedded > 0 &&
      notice(
        `${counted(shelf.not_embedded, "passage")} can be found by keyword only, until indexing has run to its end.`,
      ),
    tabs("In this collection", pages, Number(showsProblems)),
  ];
}

function documents(place, name, reload) {
  const row = (item) => [
    [
      h("a", { href: path`/library/${name}/documents/${item.id}` }, item.file),
      item.warnings > 0 && [" ", chip("Doubtful", "warning")],
    ],
    item.title,
    number(item.passages),
    iconButton("bin", `Remove ${item.file}`, () => confirmRemoval(name, item, reload)),
  ];
  return listing(place, "/page/documents", {
    values: { collections: name },
    draw: (items) => table("Documents", ["File", "Title", "Passages#", "#"], items.map(row)),
    whenEmpty: () => empty("No documents", "Add a folder, or drop files below."),
  });
}

function problems(place, name, reload) {
  const row = (item) => [
    item.document
      ? h("a", { href: path`/library/${name}/documents/${item.document}` }, item.file)
      : item.file,
    item.kind === "skipped" ? chip("Skipped", "bad") : chip("Doubtful", "warning"),
    message(item.reason),
    item.uploaded && iconButton("bin", `Remove ${item.file}`, () => confirmRemoval(name, item, reload)),
  ];
  return listing(place, path`/page/collections/${name}/problems`, {
    draw: (items) => table("Skipped or doubtful", ["File", "State", "Why", "#"], items.map(row)),
    whenEmpty: () => empty("Nothing was skipped", "Every file was read, and none gave cause for doubt."),
  });
}
