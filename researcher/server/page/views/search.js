// Search: /search?q=WORDS.
import { follow, go, here, query } from "../lib/address.js";
import { stream } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { button, heading } from "../parts/controls.js";
import { withPanel } from "../parts/panel.js";
import { progressBar } from "../parts/progress.js";
import { scope, scopeControls } from "../parts/scope.js";
import { quotation } from "../parts/sources.js";
import { empty, load, notice } from "../parts/states.js";

const [AT_FIRST, AT_MOST] = [10, 100];

export default function search(place) {
  const words = h("input", {
    type: "search",
    "aria-label": "Search",
    placeholder: "Words, a name, or a clause",
  });
  const [said, results] = [h("div.stack.close"), h("div.stack")];
  let [found, stopping] = [Promise.resolve([]), new AbortController()];

  async function matches(q, k) {
    const bar = h("div");
    let all = [];
    const listeners = {
      progress: (now) => fill(bar, now.done < now.total && progressBar(now)),
      warned: ({ message }) => said.append(notice(message)),
      result: (result) => {
        all = result;
      },
    };
    fill(said, bar);
    const signal = AbortSignal.any([place.signal, stopping.signal]);
    await stream(
      "/page/matches",
      { query: q, k, ...scope() },
      (name, data) => listeners[name]?.(data),
      signal,
    );
    return all;
  }

  follow(place, ["q", "k", "c", "in", "as_of"], (q, most) => {
    const k = Math.min(AT_MOST, Number(most) || AT_FIRST);
    words.value = q;
    stopping.abort();
    stopping = new AbortController();
    const build = async () => {
      if (!q)
        return empty("Search your documents", "Passages are found by their words and by their meaning.");
      found = matches(q, k);
      const all = await found;
      if (!all.length) return empty("Nothing was found", "Try other words, or choose more documents.");
      const more = () => go(here({ k: k + 2 * AT_FIRST }), { replace: true });
      return [
        h("small", { role: "status" }, `The best ${counted(all.length, "passage")}`),
        all.map(({ source, marks }, n) => h("div.card", quotation(source, String(n + 1), marks))),
        all.length === k && k < AT_MOST && h("div.row", button("Show more", more)),
      ];
    };
    load(results, build, { waiting: "Searching…" });
  });

  const onsubmit = (event) => {
    event.preventDefault();
    go(here({ q: words.value.trim(), k: "", source: "", page: "" }));
  };
  const entry = h("div.entry", words, h("button.primary", { type: "submit" }, "Search"));
  const form = h(
    "form.composer",
    { role: "search", onsubmit },
    entry,
    h("div.options", scopeControls(place)),
  );
  const content = h("div.page.narrow.stack", heading("Search"), form, said, results);
  return withPanel(place, content, async (key) => ({
    source: (await found)[key - 1]?.source,
    asOf: query().get("as_of"),
  }));
}
