// The question, and the choices of how it is answered.
import { amend, follow, query } from "../../lib/address.js";
import { h } from "../../lib/dom.js";
import { tick } from "../../parts/controls.js";
import { choice, modelChoice, scope, scopeControls } from "../../parts/scope.js";

const QUOTES = "-"; // no model has this name
const MODELS = [
  ["", "Automatic"],
  [QUOTES, "Quotations only"],
];
const WEB = {
  "": ["When needed", {}],
  ask: ["Ask me first", { web: "ask" }],
  both: ["Search it too", { web: "ask", route: "both" }],
  never: ["Never", { web: "never" }],
};

/** The element has `setRunning(bool)`. */
export function composer(place, setUp, { ask, stop, draft, onDraft }) {
  const onclick = (event) => event.detail > 1 && event.preventDefault(); // a double click would ask, then stop
  const submit = h("button.primary", { type: "submit", onclick }, "Ask");
  const onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (!isRunning) form.requestSubmit();
  };
  const label = { "aria-label": "Question", placeholder: "Ask about your documents" };
  const words = h(
    "textarea",
    { ...label, rows: 1, maxlength: 4000, onkeydown, oninput: () => onDraft(words.value) },
    draft,
  );
  let isRunning = false;
  const onsubmit = (event) => {
    event.preventDefault();
    if (isRunning) return stop();
    if (words.value.trim()) ask(request(words.value.trim()));
    words.value = "";
    return words.focus();
  };
  const isClosed = setUp.offline || setUp.web === "never";
  const webs = isClosed ? [["", "Off in the settings"]] : Object.entries(WEB).map(([x, [name]]) => [x, name]);
  const deep = tick("Deep research", { onchange: (event) => amend({ deep: event.target.checked && "1" }) });
  follow(place, ["deep"], (value) => {
    deep.control.checked = Boolean(value);
  });
  const form = h(
    "form.composer",
    { onsubmit },
    h("div.entry", words, submit),
    h(
      "div.options",
      scopeControls(place),
      modelChoice(place, MODELS),
      choice(place, "Web", "web", webs),
      deep,
    ),
  );
  form.setRunning = (now) => {
    isRunning = now;
    submit.textContent = now ? "Stop" : "Ask";
  };
  return form;

  function request(question) {
    const model = query().get("model");
    const writer = model === QUOTES ? { quotes: true } : { model };
    const web = !isClosed && WEB[query().get("web")]?.[1];
    const isDeep = query().has("deep");
    return { question, ...scope(), ...writer, ...web, deep: isDeep, review: isDeep };
  }
}

/** A thread goes on as it was last asked, unless the address says otherwise. */
export function carryOn({ collections, within, as_of, model, quotes, web }) {
  if ([...query().keys()].some((name) => !["source", "page"].includes(name))) return;
  amend({ c: collections, in: within, as_of, model: quotes ? QUOTES : model, web });
}
