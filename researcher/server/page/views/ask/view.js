// Ask: /ask, and /ask/THREAD.
import { amend, go, path, query, rename } from "../../lib/address.js";
import { download, get, remove } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { sourceAt } from "../../parts/answer.js";
import { button, iconButton } from "../../parts/controls.js";
import { confirmed, exportButton } from "../../parts/dialog.js";
import { withPanel } from "../../parts/panel.js";
import { empty, load } from "../../parts/states.js";
import { carryOn, composer } from "./composer.js";
import { threadList } from "./threads.js";
import { Turn } from "./turn.js";
import { welcome } from "./welcome.js";

const running = new Map(); // each thread's turn that is being worked on, which outlasts the view

export default function ask(place) {
  let [thread] = place.parts;
  const turns = [];
  const side = threadList(() => thread, running);
  const [log, actions, column] = [h("div.turns", { role: "log" }), h("div.row.close"), h("div.conversation")];
  const scroller = h("div.scroller", log);
  const draftKey = () => `draft ${thread ?? ""}`;
  let form;

  function changed() {
    const finished = turns.filter((turn) => ["answered", "not_found"].includes(turn.answer?.status));
    const answers = finished.map((turn) => [turn.at.slice(0, 10), turn.answer]);
    const save = (format) => download("POST", "/page/memo", { answers, format });
    form.setRunning(turns.some((turn) => turn.isRunning));
    fill(
      actions,
      answers.length > 0 && exportButton(["docx", "md", "html"], save, "quiet"),
      thread && turns.length > 0 && iconButton("bin", "Delete this thread", () => confirmDeletion(thread)),
    );
  }

  function add(turn) {
    if (!turns.length) fill(log);
    turns.push(turn);
    log.append(turn.node);
    const heard = () => {
      changed();
      side.reload();
      turn.node.scrollIntoView({ block: "start" });
    };
    turn.addEventListener("change", heard, { signal: place.signal });
    turn.addEventListener("change", () =>
      turn.isRunning ? running.set(thread, turn) : running.delete(thread),
    );
    return turn;
  }

  async function build() {
    const [setUp, stored] = await Promise.all([
      get("/page/set-up"),
      thread ? get("/page/turns", { thread }) : [],
    ]);
    if (stored.length && !place.signal.aborted) carryOn(stored.at(-1).options);
    const offered = query().get("q"); // put in the box, and never asked by an address alone
    if (offered) amend({ q: "" });
    form = composer(place, setUp, {
      draft: offered ?? (!running.has(thread) && sessionStorage[draftKey()]),
      onDraft: (text) => sessionStorage.setItem(draftKey(), text),
      stop: () => turns.findLast((turn) => turn.isRunning)?.stop(),
      ask: async (request) => {
        sessionStorage.removeItem(draftKey());
        if (!thread && setUp.history) {
          thread = `page-${crypto.randomUUID().slice(0, 8)}`;
          rename(path`/ask/${thread}`);
        }
        sessionStorage.setItem(draftKey(), request.question); // a reload cancels it, and offers it again
        await add(new Turn(request.question, request.as_of)).run("/api/v1/ask", { ...request, thread });
        if (sessionStorage[draftKey()] === request.question) sessionStorage.removeItem(draftKey());
      },
    });
    const live = running.get(thread);
    for (const run of stored) if (run.answer.run !== live?.answer?.run) add(Turn.stored(run));
    if (live) add(live);
    if (!turns.length)
      fill(log, thread ? empty("This thread is empty", "Ask a question to begin it.") : welcome(place));
    changed();
    requestAnimationFrame(() => turns.at(-1)?.node.scrollIntoView({ block: "start" }));
    return [scroller, form];
  }

  let built;
  load(column, () => {
    built = build();
    return built;
  });
  const toggle = button(
    "Threads",
    () => {
      toggle.ariaExpanded = String(side.classList.toggle("open"));
    },
    "quiet.side-toggle",
  );
  toggle.ariaExpanded = "false";
  const top = h("div.ask-top", h("div.row.close", h("h1", "Ask"), toggle), actions);
  return withPanel(place, h("div.beside", side, h("div.ask", top, column)), async (key) => {
    await built;
    const turn = turns.find((each) => key.startsWith(`${each.answer?.run}.`));
    return { source: sourceAt(turn?.answer, key), asOf: turn?.asOf };
  });
}

function confirmDeletion(thread) {
  confirmed(
    "Delete this thread?",
    "Its questions and answers go for good. Your notes stay.",
    "Delete",
    async () => {
      running.get(thread)?.stop();
      await remove("/page/turns", { thread });
      go("/ask");
    },
  );
}
