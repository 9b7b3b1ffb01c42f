// The tree of steps, as it grows or as it was stored.
import { fill, h } from "../../lib/dom.js";
import { counted, seconds } from "../../lib/format.js";
import { icon } from "../../lib/icons.js";

const ROUTES = {
  RAG: "Your documents",
  WEB: "The web",
  BOTH: "Your documents and the web",
  NONE: "No search",
};

/** The element has `show(steps, answer)`. It is open until there is an answer. */
export function stepTree() {
  const [summary, tree] = [h("summary", "Working…"), h("div")];
  const details = h("details.steps", { open: true }, summary, tree);
  details.show = (steps, answer) => {
    fill(
      tree,
      answer?.route_reason && h("p", `${ROUTES[answer.route]}, as ${answer.route_reason}.`),
      branch(steps, null),
    );
    if (!answer) return details;
    details.open = false;
    fill(
      summary,
      `${ROUTES[answer.route]} · ${counted(steps.length, "step")} · ${seconds(answer.usage.seconds)}`,
    );
    return details;
  };
  return details;
}

function branch(steps, parent) {
  const own = steps.filter((step) => step.parent === parent);
  const item = (step) => {
    const isRunning = step.seconds == null;
    const state = isRunning ? h("span.spinner") : icon(step.ok ? "check" : "warning");
    const time = isRunning ? "running" : seconds(step.seconds) + (step.ok ? "" : ", failed");
    const line = h(
      "div",
      state,
      step.name,
      step.detail && h("span.clipped", step.detail),
      h("span.time", time),
    );
    return h("li", line, branch(steps, step.id));
  };
  return own.length > 0 && h("ul", own.map(item));
}
