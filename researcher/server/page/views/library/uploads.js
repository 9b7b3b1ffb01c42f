// Files that are dropped or picked. They are copied into the workspace, then indexed.
import { path, rebuild, withQuery } from "../../lib/address.js";
import { get, post, put } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { started } from "../../lib/jobs.js";
import { button } from "../../parts/controls.js";
import { progressBar } from "../../parts/progress.js";
import { notice } from "../../parts/states.js";
import { confirmRemoval } from "./removing.js";

const MOST_NAMED = 10;

/** Pairs of a name and a file, with those inside folders. */
export async function droppedFiles(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const pairs = items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const found = await Promise.all(
    pairs.map(([entry, file]) => (entry?.isDirectory ? inside(entry) : [[file.name, file]])),
  );
  return found.flat();
}

async function inside(entry) {
  if (/^(\.|~\$)/.test(entry.name)) return [];
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  const [reader, found] = [entry.createReader(), []];
  for (;;) {
    const entries = await new Promise((...ends) => reader.readEntries(...ends));
    if (!entries.length) return found;
    for (const each of entries) found.push(...(await inside(each)));
  }
}

export async function upload(files, collection, status) {
  const route = path`/page/collections/${collection}/uploads`;
  const limit = (await get("/page/set-up")).upload_bytes;
  const [bar, refused, twins] = [h("div"), [], []];
  let [kept, isStopped] = [0, false];
  const stop = () => {
    isStopped = true;
  };
  fill(status, h("div.card.stack.close", bar, h("div.row", button("Stop", stop))));
  for (const [done, [name, file]] of files.entries()) {
    if (isStopped) break;
    fill(bar, progressBar({ task: "Copying", done, total: files.length }));
    try {
      if (file.size > limit) throw new Error(`it is over ${limit >> 20} MB. Split it into smaller files.`);
      const done = await put(withQuery(route, { file: name }), file);
      if (done.namesake) twins.push(twinNotice(collection, name, done));
      kept += 1;
    } catch (error) {
      refused.push(`Not added: ${name}, since ${error.message}`);
    }
  }
  const more = refused.length - MOST_NAMED;
  fill(
    status,
    refused.slice(0, MOST_NAMED).map((text) => notice(text)),
    more > 0 && notice(`And ${counted(more, "other")}.`),
    twins,
  );
  if (kept) await post(route).then(started);
}

function twinNotice(collection, name, kept) {
  const earlier = { file: `the earlier ${name}`, path: kept.namesake, uploaded: true };
  const drop = button("Remove the earlier one", () => confirmRemoval(collection, earlier, rebuild));
  return h(
    "div.row",
    notice(`Another ${name} was here already, so this one is ${kept.name}. Both are asked.`),
    drop,
  );
}
