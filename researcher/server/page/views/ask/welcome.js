// What a new thread shows: the way to a first answer, or what can be asked.
import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { onLibraryChange } from "../../lib/jobs.js";
import { jobCards } from "../../parts/progress.js";
import { load } from "../../parts/states.js";
import { adding } from "../library/adding.js";

export function welcome(place) {
  const [top, below] = [h("div.stack.close"), adding()];
  const build = async () => {
    const documents = (await get("/page/library")).shelves.reduce((sum, shelf) => sum + shelf.documents, 0);
    below.firstChild.hidden = documents > 0;
    if (documents) {
      const about = `Ask about your ${counted(documents, "document")}. Each answer opens at the words it came from.`;
      return [h("h2", "What would you like to know?"), h("p.soft", about)];
    }
    const about =
      "They stay on this machine. The first time, a few small models are downloaded, and you'll see them arrive.";
    return [h("h2", "Start with your documents"), h("p.soft", about)];
  };
  below.firstChild.hidden = true; // the place to drop files, and not what was refused
  onLibraryChange(() => load(top, build, { keep: true }), place.signal);
  const jobs = jobCards(place, (job) => job.kind === "index" || job.kind === "fetch");
  return h("div.welcome.stack", load(top, build), below, jobs);
}
