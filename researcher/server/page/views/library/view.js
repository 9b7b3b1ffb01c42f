// Library: /library, /library/NAME, /library/NAME/problems and /library/NAME/documents/ID.
import { path } from "../../lib/address.js";
import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { counted, number } from "../../lib/format.js";
import { onLibraryChange } from "../../lib/jobs.js";
import { chip, heading } from "../../parts/controls.js";
import { jobCards } from "../../parts/progress.js";
import { empty, load, notice } from "../../parts/states.js";
import { adding } from "./adding.js";
import { collectionView } from "./collection.js";
import { readingView } from "./reading.js";

export default function library(place) {
  const [name, part, id] = place.parts;
  if (name)
    return part === "documents" ? readingView(name, id) : collectionView(place, name, part === "problems");
  const shelves = load(h("div"), allShelves);
  onLibraryChange(() => load(shelves, allShelves, { keep: true }), place.signal);
  const jobs = jobCards(place, (job) => job.kind === "index" || job.kind === "watch");
  return h("div.view.page.stack", heading("Library"), adding(), jobs, shelves);
}

async function allShelves() {
  const { shelves, watched, outage } = await get("/page/library");
  if (!shelves.length && !outage)
    return empty("No collections yet", "Each folder that you add becomes a collection.");
  const card = (shelf) =>
    h(
      "a.card.stack.close",
      { href: path`/library/${shelf.name}` },
      h("h2", shelf.name),
      h("span.soft", `${counted(shelf.documents, "document")} · ${counted(shelf.passages, "passage")}`),
      h("small.clipped", shelf.folders.join(", ")),
      h(
        "div.row.close",
        shelf.damage && chip("Can't be opened", "bad"),
        watched.includes(shelf.name) && chip("Watched", "good"),
        shelf.right && chip(`Shared · ${shelf.right}`),
        shelf.apart && chip("Kept apart"),
        shelf.not_embedded > 0 && chip("Unfinished", "warning"),
        shelf.problems > 0 && chip(`${number(shelf.problems)} skipped or doubtful`, "warning"),
      ),
    );
  return h("div.stack", outage && notice(outage), h("div.cards", shelves.map(card)));
}
