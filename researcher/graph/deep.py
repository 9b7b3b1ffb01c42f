"""Deep research: plan → review → research in parallel → look for gaps → again, or stop.

Every step is checkpointed, so a run goes on after a pause or a kill with no finished step repeated.
"""

import operator
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, TypedDict

import msgspec
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command, Send, interrupt

from researcher.core.events import Reporter
from researcher.core.results import Answer
from researcher.graph.report import report_of
from researcher.graph.state import Run
from researcher.language.questions import Question
from researcher.question import planning
from researcher.store.interface import DEEP


class Step(TypedDict):
    question: str
    origin: str  # the planned question that this is a try at
    local: bool


class Research(TypedDict, total=False):
    question: str
    steps: list[Step]  # those to take next
    findings: Annotated[list[dict[str, Any]], operator.add]  # each a step and its answer


@dataclass(frozen=True)
class Deep:
    run: Run
    ask: Callable[[str, bool, bool, Reporter], Answer]  # a question, whether local, whether a dry run
    started: float = field(default_factory=time.monotonic)

    @property
    def in_time(self) -> bool:
        return time.monotonic() - self.started < self.run.settings.deep_seconds


def research_deeply(deep: Deep, saver: BaseCheckpointSaver[str], run_id: str, question: str) -> Answer:
    """Starts the run, or goes on with it."""
    graph = StateGraph(Research, context_schema=Deep)
    graph.add_node("plan", _plan).add_node("review", _review).add_node("gaps", _gaps)
    graph.add_node("research", _research, input_schema=Step)
    graph.add_edge(START, "plan").add_edge("plan", "review").add_edge("research", "gaps")
    graph.add_conditional_edges("review", _fan_out).add_conditional_edges("gaps", _fan_out)
    compiled = graph.compile(saver)
    config: Any = {"configurable": {"thread_id": DEEP + run_id}, "max_concurrency": 3}
    stored = compiled.get_state(config)
    start: Any = (
        Command(resume=True) if stored.interrupts else None if stored.values else {"question": question}
    )
    state = compiled.invoke(start, config, context=deep, durability="sync")
    return (
        _proposal(deep, question, state["steps"])
        if "__interrupt__" in state
        else _report(question, state["findings"])
    )


def _plan(state: Research, runtime: Runtime[Deep]) -> Research:
    run = runtime.context.run
    with run.report.step("plan") as step:
        most = run.settings.deep_steps
        asked, model = Question.of(state["question"]), run.model("reasoning")
        planned = planning.plan(asked, run.collections, run.encoders.tagger, model, most, step)
    steps = [Step(question=text, origin=text, local=local) for text, local in planned]
    left_out = [
        _unresearched(each, "over the limit of steps: raise RESEARCHER_DEEP_STEPS") for each in steps[most:]
    ]
    return {"steps": steps[:most], "findings": left_out}


def _unresearched(step: Step, why: str) -> dict[str, Any]:
    answer = Answer(run="", question=step["question"], status="error", error=why)
    return {"step": step, "answer": msgspec.to_builtins(answer)}


def _review(state: Research, runtime: Runtime[Deep]) -> Research:
    if (options := runtime.context.run.options).review or options.dry_run:
        interrupt(state["steps"])
    return {}


def _fan_out(state: Research) -> list[Send] | str:
    return [Send("research", step) for step in state["steps"]] or END


def _research(state: Step, runtime: Runtime[Deep]) -> Research:
    deep, question = runtime.context, state["question"]
    if not deep.in_time:
        return {"findings": [_unresearched(state, "the time ran out")]}
    with deep.run.report.step("research", question) as step:
        answer = deep.ask(question, state["local"], False, step)
    return {"findings": [{"step": state, "answer": msgspec.to_builtins(answer)}]}


def _gaps(state: Research, runtime: Runtime[Deep]) -> Research:
    deep, run = runtime.context, runtime.context.run
    tries = [finding["step"]["origin"] for finding in state["findings"]]
    missed = [f["step"] for f in state["findings"] if f["answer"]["status"] == "not_found"]
    room = run.settings.deep_steps - len(tries) if deep.in_time else 0
    steps = []
    with run.report.step("look for gaps") as step:
        for gap in [each for each in missed if tries.count(each["origin"]) == 1][: max(0, room)]:
            if again := planning.reworded(gap["question"], run.model(), step):
                # A query that the user did not review stays here.
                steps.append(
                    Step(question=again, origin=gap["origin"], local=gap["local"] or run.options.review)
                )
    return {"steps": steps}


def _proposal(deep: Deep, question: str, steps: list[Step]) -> Answer:
    routed = [deep.ask(step["question"], step["local"], True, deep.run.report) for step in steps]
    lines = [
        f"{n}. {each.question}" + "".join(f"\n   would send: {query}" for query in each.web_queries)
        for n, each in enumerate(routed, 1)
    ]
    return replace(
        report_of(question, routed, []),
        status="planned" if deep.run.options.dry_run else "paused",
        answer="\n".join(["Plan", *lines]),
        web_queries=tuple(query for each in routed for query in each.web_queries),
    )


def _report(question: str, findings: list[dict[str, Any]]) -> Answer:
    best: dict[str, Answer] = {}
    sent: list[str] = []
    for finding in findings:
        answer, origin = msgspec.convert(finding["answer"], Answer), finding["step"]["origin"]
        best[origin] = replace(answer, question=origin)
        sent += answer.web_queries
    answered = [answer for answer in best.values() if answer.sources or answer.short]
    missed = [a.question + (f" ({a.error})" if a.error else "") for a in best.values() if a not in answered]
    report = replace(report_of(question, answered, missed), web_queries=tuple(dict.fromkeys(sent)))
    if errors := [answer.error for answer in best.values()] if not answered else []:
        first = next(iter(best.values()))
        return replace(
            report,
            route=first.route,
            status="error" if all(errors) else "not_found",
            error=errors[0] if all(errors) else None,
        )
    return report
