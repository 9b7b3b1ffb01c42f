"""The graph's nodes. Each calls plain functions, and returns only the state that it changed."""

from dataclasses import dataclass

from langgraph.runtime import Runtime

from researcher.answer import synthesis
from researcher.clauses.documents import is_a_contract
from researcher.clauses.topics import topic_across
from researcher.core.call import current_call
from researcher.core.errors import ResearcherError, UsageError
from researcher.core.events import RouteChosen
from researcher.core.evidence import Evidence
from researcher.core.results import Route, Tier
from researcher.graph.state import Run, State
from researcher.language.questions import Question
from researcher.question.probing import Probe
from researcher.question.route.router import FALLING_BACK, Circumstances, Decision, choose_route
from researcher.retrieval.gathering import gather_further
from researcher.retrieval.scope import files_named
from researcher.specialists.builtin import EVERY, MEMORY, RAG, WEB
from researcher.specialists.contract import Specialist


def orchestrate(state: State, runtime: Runtime[Run]) -> State:
    run, question = runtime.context, state["question"]
    with run.report.step("orchestrate") as step:
        suited = run.registry.suited_to(question.text)

        def search() -> Probe:
            found = run.probe(question, step)
            run.dispatcher.hand_on(RAG.name, question, found.evidence)
            return found

        given = Circumstances(
            run.options,
            search if run.collections else None,
            lambda: run.model("fast"),
            names_a_file=any(files_named(each, question) for each in run.collections),
            recalls=MEMORY in suited,
            sifts=EVERY in suited and _sifts(run, question),
            web_is_open=not run.outbox.closed,
        )
        decision = choose_route(run.guard, question, given, step)
        step.emit(RouteChosen(decision.route, decision.reason))
    run.outbox.route = decision.route
    return {"decision": decision, "agents": [each.name for each in _agents(run, decision, suited)]}


def _sifts(run: Run, question: Question) -> bool:
    contracts = (id for each in run.collections for id in each.documents if is_a_contract(each, id))
    return bool(topic_across(run.encoders, question)) and any(contracts)


def _agents(run: Run, decision: Decision, suited: list[Specialist]) -> list[Specialist]:
    """Those that work on the user's documents sit out a WEB question, and those that reach out a RAG one."""
    if decision.route == "NONE":
        return []
    if decision.route == "RAG":
        suited = [each for each in suited if not each.outside]
    elif decision.route == "WEB":
        servers = run.settings.mcp_servers
        suited = [x for x in suited if x.outside or "workspace" not in x.tools or x.name in servers]
    routed = [RAG] * bool(decision.reads_documents and run.collections) + [WEB] * (decision.route != "RAG")
    return [*(each for each in routed if each.name in run.registry.enabled), *suited]


@dataclass(frozen=True)
class Agent:
    """A branch fails alone: its failure is a warning, and the others go on."""

    specialist: str

    def __call__(self, state: State, runtime: Runtime[Run]) -> State:
        run, question = runtime.context, state["question"]
        try:
            found = run.dispatcher.call(self.specialist, question, run.report)
        except Exception as error:
            current_call().check()
            if isinstance(error, UsageError) and self.specialist == RAG.name:
                raise
            cause = str(error) if isinstance(error, ResearcherError) else repr(error)
            run.report.warn(f"{self.specialist} failed: {cause}")
            return {"failures": [cause]}
        return {"evidence": found}


def synthesize(state: State, runtime: Runtime[Run]) -> State:
    run, question = runtime.context, state["question"]
    with run.report.step("synthesize") as step:
        if state["decision"].route == "NONE":
            return {"synthesis": synthesis.without_sources(question.text, lambda: run.model("fast"), step)}
        route, evidence = state["decision"].route, state["evidence"]

        def further(asked: Question) -> list[Evidence]:
            return gather_further(run.encoders, run.collections, run.query(question), asked)

        def ask_each() -> list[Evidence]:
            is_untried = EVERY.name in run.registry.enabled and EVERY.name not in state["agents"]
            return Agent(EVERY.name)(state, runtime).get("evidence", []) if is_untried else []

        made = run.answerer(question, _tier(question, route)).synthesize(
            question,
            evidence,
            step,
            search=further,
            ask_each=ask_each if route == "RAG" else None,
            in_part=route == "BOTH",
            aside=state["decision"].prefers_web,
        )
        return {"synthesis": made}


def may_fall_back(state: State, run: Run) -> bool:
    decision = state["decision"]
    missed = state["draft"].status == "not_found" and decision.route == "RAG"
    is_open = (
        WEB.name in run.registry.enabled
        and not run.outbox.closed
        and run.may_fall_back
        and not run.options.within
        and not run.library.unread()
    )
    return missed and is_open and not decision.own_affairs


def fall_back(state: State, runtime: Runtime[Run]) -> State:
    run, decision = runtime.context, FALLING_BACK
    run.outbox.route, run.outbox.falling_back = "WEB", True
    run.report.emit(RouteChosen(decision.route, decision.reason))
    return {"decision": decision, "agents": [WEB.name]}


def verify(state: State, runtime: Runtime[Run]) -> State:
    run, question = runtime.context, state["question"]
    only = run.options.supported_only
    return {
        "draft": run.answerer(question).checked(question, state["synthesis"], run.report, supported_only=only)
    }


def _tier(question: Question, route: Route) -> Tier:
    if route == "BOTH" or question.is_comparison or question.sides:
        return "reasoning"
    return "fast" if len(question.text.split()) <= 10 else "standard"
