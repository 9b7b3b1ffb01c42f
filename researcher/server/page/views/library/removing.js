// Removal, with what it takes along said first.
import { path } from "../../lib/address.js";
import { post } from "../../lib/api.js";
import { counted } from "../../lib/format.js";
import { refreshJobs } from "../../lib/jobs.js";
import { confirmed } from "../../parts/dialog.js";
import { toast } from "../../parts/states.js";

const DERIVED = "So do the past answers, notes and corrections that came from it.";

/** `item` is a document, or null for the whole collection. */
export function confirmRemoval(collection, item, after) {
  const text = !item
    ? `Its index goes for good, with any files that were dropped into it. ${DERIVED} Your folders are not touched.`
    : item.uploaded
      ? `The copy that was dropped here goes for good. ${DERIVED}`
      : `It goes from the index. ${DERIVED} The file is not touched, so a refresh adds it again unless you move it.`;
  confirmed(`Remove ${item?.file ?? collection}?`, text, "Remove", async () => {
    const gone = await post(path`/page/collections/${collection}/remove`, { path: item?.path ?? null });
    const counts = {
      document: gone.paths.length,
      "past answer": gone.runs,
      note: gone.notes,
      correction: gone.corrections,
    };
    const said = Object.entries(counts).filter(([, count]) => count);
    toast(`Removed ${said.map(([noun, count]) => counted(count, noun)).join(", ") || "it"}.`);
    await refreshJobs();
    after();
  });
}
