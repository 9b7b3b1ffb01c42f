"""Runs questions through the graphs, and records each run."""

import uuid
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver

from researcher.core.call import Confirm
from researcher.core.errors import StoreError, UsageError
from researcher.core.events import Event, Finished, Reporter
from researcher.core.recorder import Recorder
from researcher.core.requests import Options
from researcher.core.results import Answer
from researcher.core.runs import StoredRun
from researcher.graph.answering import answer_question
from researcher.graph.conversation import converse, turn_of
from researcher.graph.deep import Deep, research_deeply
from researcher.graph.state import Run
from researcher.graph.wiring import build_graph
from researcher.question.followup.turns import Resolved, Turn
from researcher.resources import Resources
from researcher.specialists.registry import Registry
from researcher.store.interface import DEEP, History

Listener = Callable[[Event], None] | None


class Engine:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._registry = Registry(resources.settings, resources.encoders)
        self._graph = build_graph(self._registry)
        self._keeps = resources.settings.history
        self._unsaved = InMemorySaver()

    def ask(self, question: str, options: Options, listener: Listener, confirm: Confirm | None) -> Answer:
        if options.review and not self._keeps:
            raise UsageError("--review pauses a run, which needs the history. Leave out --no-history.")
        return self._run(uuid.uuid4().hex[:10], question, options, Recorder(listener), confirm)

    def resume(self, run_id: str, listener: Listener, confirm: Confirm | None) -> Answer:
        stored = self._resources.history.get(run_id)
        if stored.answer.status != "paused":
            raise UsageError(f"the run {run_id} is not paused. `research history {run_id}` shows it.")
        recorder = Recorder(listener)
        recorder.steps, recorder.model_calls = (
            {step.id: step for step in stored.steps},
            list(stored.model_calls),
        )
        return self._run(
            stored.answer.run,
            stored.answer.question,
            stored.options,
            recorder,
            confirm,
            stored.answer.web_queries,
            resumed=True,
        )

    def _run(
        self,
        id: str,
        question: str,
        options: Options,
        recorder: Recorder,
        confirm: Confirm | None,
        reviewed: tuple[str, ...] = (),
        *,
        resumed: bool = False,
    ) -> Answer:
        report, keeps = Reporter(recorder), self._keeps and options.recorded and not options.dry_run
        at = datetime.now().astimezone().isoformat(timespec="seconds")

        def keep(write: Callable[[History], object]) -> None:
            """A history that can't be written costs the record, not the answer."""
            nonlocal keeps
            try:
                if keeps:
                    write(self._resources.history)
            except StoreError as error:
                if options.review or resumed:
                    raise
                keeps = False
                report.warn(f"this run is not kept in the history: {error}")

        def finished(answer: Answer) -> Answer:
            answer = replace(answer, run=id, warnings=tuple(recorder.warnings), usage=recorder.usage)
            run = StoredRun(at, answer, options, tuple(recorder.steps.values()), tuple(recorder.model_calls))
            keep(lambda history: history.save(run))
            return replace(answer, warnings=tuple(recorder.warnings))

        def ask(resolved: Resolved) -> Answer:
            dated = replace(options, as_of=options.as_of or resolved.as_of)
            run = Run(self._resources, self._registry, dated, report, typed=resolved.typed, confirm=confirm)
            if options.model or (self._resources.settings.llm_model and not options.dry_run):
                run.model()  # a named model that is missing is an error, before any work
            if not options.deep:
                return answer_question(self._graph, run, resolved.question, resolved.besides)
            # What a kill leaves behind.
            finished(Answer(run=id, question=question, status="paused", web_queries=reviewed))
            return self._deeply(id, run, resolved, reviewed, keeps)

        if thread := options.thread:
            saver, opening = self._memory(thread, report)
            resolver = Run(self._resources, self._registry, options, report, typed="").resolver()
            answer = converse(resolver, saver, thread, question, ask, opening)
            keep(lambda history: history.note_turn(thread, at, question))
        else:
            answer = ask(Resolved(question, question))
        answer = finished(answer)
        if options.deep and answer.status != "paused":
            keep(lambda history: history.drop_checkpoints(DEEP + id))
        report.emit(Finished(answer))
        return answer

    def _deeply(
        self, id: str, run: Run, resolved: Resolved, reviewed: tuple[str, ...], keeps: bool
    ) -> Answer:
        options = run.options
        borrowed = resolved.question != resolved.typed

        def ask(question: str, local: bool, dry_run: bool, report: Reporter) -> Answer:
            narrowed = replace(options, dry_run=dry_run, route="RAG" if local or borrowed else options.route)
            step = Run(
                self._resources,
                self._registry,
                narrowed,
                report,
                typed=question,
                confirm=run.confirm,
                findings=run.dispatcher.findings,
            )
            if options.review:
                step.may_fall_back, step.outbox.reviewed = False, reviewed
            return answer_question(self._graph, step, question)

        return research_deeply(
            Deep(run, ask),
            self._resources.history.checkpoints if keeps else InMemorySaver(),
            id,
            resolved.question,
        )

    def _memory(self, thread: str, report: Reporter) -> tuple[BaseCheckpointSaver[str], list[Turn]]:
        """Where a thread's turns are, and those that it opens with."""
        try:
            if self._keeps:
                return self._resources.history.checkpoints, self._opening(thread)
        except StoreError as error:
            report.warn(f"this thread's earlier turns are not used: {error}")
        return self._unsaved, []

    def _opening(self, thread: str) -> list[Turn]:
        """A thread that is named after a run begins with that run."""
        if not (first := self._resources.history.find(thread)):
            return []
        question = first.answer.resolved_question or first.answer.question
        # If its words stayed here then, they do now.
        resolved = Resolved.from_shown(
            question, "" if first.options.web == "never" else first.answer.question
        )
        return [turn_of(resolved, first.answer)]
