"""The graph's nodes. Each calls plain functions, and returns only the state that it changed."""

from dataclasses import dataclass, replace

from langgraph.runtime import Runtime

from researcher.answer import synthesis
from researcher.core.call import current_call
from researcher.core.errors import ResearcherError, UsageError
from researcher.core.events import RouteChosen
from researcher.core.evidence import Evidence
from researcher.core.results import Route, Tier
from researcher.graph.state import Run, State
from researcher.language.questions import Question
from researcher.question.route.router import Decision, choose_route
from researcher.retrieval.gathering import gather_further
from researcher.specialists.builtin import MEMORY, RAG, WEB

_ROUTED = {"RAG": [RAG], "WEB": [WEB, RAG], "BOTH": [RAG, WEB], "NONE": []}


def orchestrate(state: State, runtime: Runtime[Run]) -> State:
    run, question = runtime.context, state["question"]
    with run.report.step("orchestrate") as step:
        suited = run.registry.suited_to(question.text)
        if route := run.options.route:
            decision = Decision(route, "chosen with --route", own_affairs=True)
        elif MEMORY in suited:
            decision = Decision("RAG", "it asks about earlier research", own_affairs=True)
        else:
            decision = choose_route(run.guard, run.collections, question, step, lambda: run.model("fast"))
        step.emit(RouteChosen(decision.route, decision.reason))
    run.outbox.route = decision.route
    if decision.route == "NONE":
        suited = []
    elif decision.route != "BOTH":
        # Those that work on the user's documents sit out a WEB question, and those that reach out a RAG one.
        suited = [
            s
            for s in suited
            if (
                not s.outside
                if decision.route == "RAG"
                else s.outside or "workspace" not in s.tools or s.name in run.settings.mcp_servers
            )
        ]
    routed = [
        s for s in _ROUTED[decision.route] if s.name in run.registry.enabled and (s is WEB or run.collections)
    ]
    if decision.route == "WEB" and run.options.route and not run.outbox.closed:
        routed = [s for s in routed if s is WEB]
    return {"decision": decision, "agents": [specialist.name for specialist in [*routed, *suited]]}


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
            return {"synthesis": synthesis.small_talk(question.text, lambda: run.model("fast"), step)}
        route, evidence = state["decision"].route, state["evidence"]

        def further(asked: Question) -> list[Evidence]:
            return gather_further(run.encoders, run.collections, run.query(question), asked)

        made = run.answerer(question, _tier(question, route)).synthesize(
            question,
            evidence,
            step,
            search=further,
            in_part=route == "BOTH",
            # With the web closed, the documents are all there is.
            aside=route == "WEB" and not run.outbox.closed,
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
    )
    return missed and is_open and not decision.own_affairs and not run.guard.terms_in(state["question"].text)


def fall_back(state: State, runtime: Runtime[Run]) -> State:
    run = runtime.context
    decision = replace(
        state["decision"], route="WEB", reason="your documents don't say, and it is a public question"
    )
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
