// One question with its answer: stored, or streamed as it is worked on.
import { query, withQuery } from "../../lib/address.js";
import { stream } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { day, message } from "../../lib/format.js";
import { answerView } from "../../parts/answer.js";
import { button } from "../../parts/controls.js";
import { keepButton } from "../../parts/keeping.js";
import { progressBar } from "../../parts/progress.js";
import { failed, notice } from "../../parts/states.js";
import { consentCard } from "./consent.js";
import { stepTree } from "./steps.js";

/** It fires "change" when it starts or stops running. */
export class Turn extends EventTarget {
  answer = null;
  #stopping = null;
  #body = h("div.stack");

  constructor(question, asOf, at = new Date().toLocaleDateString("sv")) {
    super();
    Object.assign(this, { question, asOf, at });
    const when = asOf && h("small", ` as of ${day(asOf)}`);
    this.node = h("article.turn", { tabindex: -1 }, h("h2.question", question, when), this.#body);
  }

  static stored({ at, answer, options, steps }) {
    const turn = new Turn(answer.question, options.as_of, at);
    turn.#show(answer, steps);
    return turn;
  }

  get isRunning() {
    return this.#stopping !== null;
  }

  stop() {
    this.#stopping?.abort();
  }

  async run(route, request) {
    if (this.node.contains(document.activeElement)) this.node.focus(); // its button is about to go
    this.#stopping = new AbortController();
    this.dispatchEvent(new Event("change"));
    try {
      await stream(route, { ...request, confirm: true }, this.#listener(), this.#stopping.signal);
    } catch (error) {
      const again = () => this.run(route, request);
      const stopped = h(
        "div.row",
        h("p.soft", { role: "status" }, "Stopped."),
        button("Ask again", again, "quiet"),
      );
      fill(this.#body, error.name === "AbortError" ? stopped : failed(error, again));
    }
    this.#stopping = null;
    this.dispatchEvent(new Event("change"));
  }

  #listener() {
    const steps = new Map();
    const [tree, said, progress, draft] = [stepTree(), h("div.stack.close"), h("div"), h("p.draft")];
    fill(this.#body, tree, said, progress, draft);
    const step = (change) =>
      tree.show([...steps.set(change.id, { ...steps.get(change.id), ...change }).values()]);
    const listeners = {
      step_started: step,
      step_ended: step,
      token: ({ text }) => draft.append(text),
      noted: (note) => said.append(h("small", message(note.message))),
      warned: (warning) => said.append(notice(warning.message)),
      progress: (now) => fill(progress, now.done < now.total && progressBar(now)),
      consent: (asked) => said.appendChild(consentCard(asked)).scrollIntoView({ block: "nearest" }),
      finished: ({ answer }) => this.#show(answer, [...steps.values()]),
    };
    return (name, data) => listeners[name]?.(data);
  }

  #show(answer, steps) {
    this.answer = answer;
    const keep = answer.status === "answered" && keepButton({ answer });
    const shown = answer.status === "paused" ? this.#plan(answer) : answerView(answer, answer.run, this.asOf);
    const afresh = h(
      "a",
      { href: withQuery("/ask", { q: answer.question, source: "", page: "" }, query()) },
      "Ask it on its own",
    );
    const understood =
      answer.resolved_question && h("small", `Understood as: ${answer.resolved_question} `, afresh);
    fill(this.#body, understood, shown, h("div.turn-foot", stepTree().show(steps, answer), keep));
  }

  #plan(answer) {
    const steps = answer.answer.split(/\n\d+\. /).slice(1);
    const item = ([question, ...queries]) =>
      h(
        "li",
        question,
        queries.map((x) => h("small", message(x.trim()))),
      );
    return h(
      "div.card.plan.stack",
      h("strong", "The plan"),
      h(
        "ol",
        steps.map((step) => item(step.split("\n"))),
      ),
      h(
        "div.row",
        button("Go ahead", () => this.run("/api/v1/resume", { run: answer.run }), "primary"),
      ),
    );
  }
}
