// An answer: the short form, how sure it is, the cited text, and its sources.
import { post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { isUnsure, number, percent } from "../lib/format.js";
import { chip } from "./controls.js";
import { nameOf, sourceLine, sourceLink, versions } from "./sources.js";
import { notice } from "./states.js";

export const sureness = (confidence) =>
  confidence !== null &&
  (isUnsure(confidence)
    ? chip(`Unsure · ${percent(confidence)} likely`, "warning")
    : chip(`Sure · ${percent(confidence)} likely`, "good"));

/** The source that a key's last part numbers. The nearest passages follow those that are cited. */
export const sourceAt = (answer, key) =>
  answer && [...answer.sources, ...answer.closest][Number(key.split(".").at(-1)) - 1];

/** Its sources have the keys `${id}.1`, `${id}.2`… */
export function answerView(answer, id, asOf = null) {
  if (answer.status === "error") return notice(answer.error, "error");
  const short = answer.short ?? (answer.status === "not_found" && "Not found");
  const { sources, closest, coverage } = answer;
  const lineOf = (source, n) => h("li", sourceLine(source, `${id}.${n}`, n <= sources.length && n));
  return h(
    "div.answer",
    h(
      "div.verdict",
      short && h("strong.short", short),
      answer.status === "answered" && sureness(answer.confidence),
      coverage && chip(`Read ${number(coverage.read)} of ${number(coverage.of)} documents`),
      answer.mode === "written" && chip("Written by a model"),
    ),
    h(
      "div.cited",
      (sources.length ? answer.answer : withOwnControls(answer.answer))
        .split("\n")
        .filter(Boolean)
        .map((line) => paragraph(line, answer, id)),
    ),
    compared(answer, asOf),
    answer.warnings.map((text) => notice(text)),
    sources.length > 0 &&
      h(
        "ol.sources",
        { "aria-label": "Sources" },
        sources.map((x, n) => lineOf(x, n + 1)),
      ),
    closest.length > 0 && [
      h("small", "Nearest passages"),
      h(
        "ul.sources",
        closest.map((source, n) => lineOf(source, sources.length + n + 1)),
      ),
    ],
    answer.web_queries.map((text) => h("small", `Sent to the web: ${text}`)),
  );
}

/** A refusal's advice names the command line's flags. */
const withOwnControls = (text) =>
  text
    .replace("Run `index FOLDER`", "Add documents in the Library")
    .replace(/add `--route (?:web|rag)`/, "set Web to “Search it too”");

function paragraph(line, answer, id) {
  if (line.startsWith("## ")) return h("h3", line.slice(3));
  const parts = line.split(/ ?\[(\d+)\]/).map((part, n) => {
    if (n % 2 === 0) return highlighted(part, answer.highlights);
    const source = answer.sources[part - 1];
    const label = source && `Source ${part}: ${nameOf(source)}`;
    return source
      ? sourceLink("a.cite", `${id}.${part}`, { "aria-label": label, title: label }, part)
      : `[${part}]`;
  });
  return h("p", parts);
}

function highlighted(text, facts) {
  if (!facts.length) return text;
  const patterns = facts.map((fact) => fact.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  const fact = new RegExp(`(?<![\\p{L}\\p{N}])(${patterns.join("|")})(?![\\p{L}\\p{N}])`, "u");
  return text.split(fact).map((part, n) => (n % 2 ? h("strong", part) : part));
}

function compared(answer, asOf) {
  const source = answer.sources.find((each) => each.clause !== null && each.standing !== "current");
  if (!source) return null;
  const slot = h("div");
  // The answer's own text already says what was replaced, so a failure here hides nothing.
  post("/page/places", { source, as_of: asOf }).then(
    (placed) => fill(slot, placed.versions.map(versions)),
    () => slot.remove(),
  );
  return slot;
}
