// A source: where it is from, how it stands, and its words.
import { go, here } from "../lib/address.js";
import { h, marked } from "../lib/dom.js";
import { day } from "../lib/format.js";
import { chip } from "./controls.js";

const STANDINGS = {
  superseded: ["No longer in force", "bad"],
  upcoming: ["Not yet in force", "warning"],
  draft: ["Draft", "warning"],
  unclear: ["Unclear which applies", "warning"],
};

export const nameOf = (source) => source.file || source.title || source.url || source.kind;

export const placeOf = (source) =>
  [source.page && `p. ${source.page}`, source.section?.replaceAll(" > ", " › "), source.url]
    .filter(Boolean)
    .join(" · ");

export const standing = (source) => STANDINGS[source.standing] && chip(...STANDINGS[source.standing]);

/** Opens the view's source panel at `key`, keeping what the address holds by then. */
export function sourceLink(spec, key, attributes, ...children) {
  const onclick = (event) => {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    go(here({ source: key, page: "" }));
  };
  return h(
    spec,
    { href: here({ source: key, page: "" }), "data-source": key, onclick, ...attributes },
    children,
  );
}

export function sourceLine(source, key, number) {
  const where = [placeOf(source), ...source.notes].filter(Boolean).join(" · ");
  const words = h("span", h("strong", nameOf(source)), " ", standing(source), " ", h("small", where));
  return sourceLink("a.source", key, {}, number && h("span.cite", number), words);
}

export const quotation = (source, key, marks = []) =>
  h(
    "figure.quotation",
    h("blockquote", marked(source.text, marks)),
    h("figcaption", sourceLine(source, key)),
  );

/** The versions of one clause, side by side, with the figures that differ marked. */
export function versions(each) {
  const wordsOf = (text) => text.split(/(\s+)/);
  const bare = (word) => word.toLowerCase().replace(/^\p{P}+|\p{P}+$/gu, "");
  const held = each.map((source) => new Set(wordsOf(source.text).map(bare)));
  const differs = (word) => /\p{N}/u.test(word) && held.some((words) => !words.has(bare(word)));
  const period = ({ effective, standing: state }, n) => {
    const next = each.slice(n + 1).find((x) => x.effective > (effective ?? ""));
    if (state === "superseded") return next ? ` since ${day(next.effective)}` : "";
    return effective ? ` ${{ current: "since", upcoming: "until" }[state] ?? "dated"} ${day(effective)}` : "";
  };
  const card = (source, n) =>
    h(
      `div.version.${source.standing}`,
      h("p", standing(source) || chip("In force", "good"), h("small", period(source, n))),
      h(
        "blockquote",
        wordsOf(source.text).map((word) => (differs(word) ? h("mark", word) : word)),
      ),
      h("small", [nameOf(source), placeOf(source)].filter(Boolean).join(" · ")),
    );
  return h("div.versions", { role: "group", "aria-label": "Versions of the clause" }, each.map(card));
}
