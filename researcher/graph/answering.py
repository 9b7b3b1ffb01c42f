"""Put one question through the graph, and turn its last state into an answer."""

from contextvars import Context
from typing import Any

from researcher.core.call import current_call
from researcher.core.results import Answer, Draft
from researcher.graph.caveats import caveats, where_it_looked
from researcher.graph.state import Run
from researcher.graph.wiring import Graph
from researcher.language.questions import Question


def answer_question(graph: Graph, run: Run, question: str, besides: str = "") -> Answer:
    """Its `run`, `warnings` and `usage` are left for the caller, who hears the events."""
    call = current_call()

    def invoke() -> Any:
        with call.active():
            asked = Question.of(question, besides=besides)
            return graph.invoke({"question": asked, "evidence": [], "failures": []}, context=run)

    # In a context of its own, or under deep research it would inherit that graph's checkpointing.
    state = Context().run(invoke)
    decision, queries = state["decision"], run.outbox.sent
    draft: Draft = state.get("draft") or Draft(status="planned")
    status, text, error = draft.status, draft.text, None
    if status == "planned" and any(run.registry.enabled[name].outside for name in state["agents"]):
        queries = list(run.outbox.would_send())
        if not run.outbox.planned():
            run.report.warn(
                "nothing would be sent to the web: no useful query is left without the private terms."
            )
    elif status == "not_found" and state["failures"] and not state["evidence"]:
        status, error = "error", " ".join(state["failures"])
    elif status == "not_found":
        text = (
            f"{where_it_looked(run.collections, decision.route, web_is_open=not run.outbox.closed)} {text}"
        ).strip()
    if decision.route != "NONE":
        for warning in caveats(run.library, run.collections, draft):
            run.report.warn(warning)
    return Answer(
        run="",
        question=question,
        route=decision.route,
        route_reason=decision.reason,
        status=status,
        mode=draft.mode,
        answer=text,
        short=draft.short,
        confidence=draft.confidence,
        working=draft.working,
        coverage=draft.coverage,
        sources=draft.sources,
        claims=draft.claims,
        closest=draft.closest,
        highlights=draft.highlights,
        web_queries=tuple(dict.fromkeys(queries)),
        error=error,
    )
