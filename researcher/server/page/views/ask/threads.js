// Past conversations, down the side.
import { path } from "../../lib/address.js";
import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { day } from "../../lib/format.js";
import { icon } from "../../lib/icons.js";
import { typed } from "../../parts/controls.js";
import { load } from "../../parts/states.js";

/** The element has `reload()`. `current()` names the open thread, and `running` has the turns at work. */
export function threadList(current, running) {
  const list = h("div.side-list");
  let q = "";
  const link = (thread) =>
    h(
      "a",
      { href: path`/ask/${thread.name}`, "aria-current": thread.name === current() && "page" },
      h("span.clipped", thread.title),
      h("small", running.has(thread.name) ? "Working…" : day(thread.at)),
    );
  const build = async () => {
    const stored = await get("/page/threads", { q });
    const unstored = [...running].filter(([name]) => name && !stored.some((each) => each.name === name));
    const threads = [
      ...unstored.map(([name, turn]) => ({ name, title: turn.question, at: turn.at })),
      ...stored,
    ];
    return threads.length ? threads.map(link) : h("small", q ? "Nothing matches." : "No questions yet.");
  };
  const reload = () => load(list, build, { keep: true });
  const find = (words) => {
    q = words;
    reload();
  };
  const fresh = h("a.button", { href: "/ask" }, icon("add"), "New question");
  const side = h(
    "nav.side",
    { "aria-label": "Threads" },
    fresh,
    typed("Search past questions", find),
    reload(),
  );
  return Object.assign(side, { reload });
}
