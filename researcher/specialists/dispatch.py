"""Run the specialists of one question: each with its own tools and a deadline, and nothing
retrieved twice.
"""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from researcher.core.call import POLL_SECONDS, Call, current_call
from researcher.core.errors import Refused, ResearcherError
from researcher.core.events import Reporter
from researcher.core.evidence import Evidence
from researcher.core.results import Tier
from researcher.language.questions import Question
from researcher.models.chat import ChatModel
from researcher.specialists import builtin
from researcher.specialists.contract import Specialist, Task, Tool, Workspace
from researcher.specialists.outbox import Outbox
from researcher.specialists.registry import Registry
from researcher.store.interface import History

MAX_DEPTH = 3
Findings = dict[tuple[str, str, bool], Future[list[Evidence]]]


@dataclass
class Dispatcher:
    workspace: Workspace
    registry: Registry
    get_history: Callable[[], History]
    outbox: Outbox
    get_model: Callable[[Tier, str | None], ChatModel | None]
    within: tuple[str, ...] = ()
    as_of: date | None = None
    findings: Findings = field(default_factory=dict)

    def call(
        self, name: str, question: Question, report: Reporter, stack: tuple[str, ...] = ()
    ) -> list[Evidence]:
        if name in stack:
            raise Refused(f"{' → '.join([*stack, name])} is a cycle, so the last call was refused.")
        if len(stack) >= MAX_DEPTH:
            raise Refused(
                f"{' → '.join([*stack, name])} is more than {MAX_DEPTH} calls deep, and was refused."
            )
        if name not in self.registry.enabled:
            raise Refused(f"there is no enabled specialist named {name}. `research specialists` lists them.")
        specialist, mine = self.registry.enabled[name], Future[list[Evidence]]()
        # Two that call each other at once would each wait for the other's result, so those aren't
        # shared until done.
        is_search = bool(stack) and specialist is builtin.RAG  # it gives a plug-in less than our reader
        shared = self.findings.setdefault((name, question.text, is_search), mine)
        future = mine if stack and "call" in specialist.tools and not shared.done() else shared
        with report.step(name, question.text if stack else "", is_specialist=True) as step:
            given_up, seconds = threading.Event(), self.workspace.settings.specialist_timeout
            if future is mine:
                arguments = (
                    current_call().also_ended_by(given_up),
                    mine,
                    specialist,
                    question,
                    step,
                    (*stack, name),
                )
                threading.Thread(target=self._work, args=arguments, daemon=True).start()
            end = time.monotonic() + seconds
            try:
                while wait([future], POLL_SECONDS).not_done:
                    current_call().check()
                    if time.monotonic() > end:
                        raise ResearcherError(
                            f"it gave nothing in {seconds:g} s. "
                            "Try again, or raise RESEARCHER_SPECIALIST_TIMEOUT."
                        )
                return future.result()
            finally:
                given_up.set()

    def hand_on(self, name: str, question: Question, found: list[Evidence]) -> None:
        """What has been found for that specialist already."""
        done = Future[list[Evidence]]()
        done.set_result(found)
        self.findings.setdefault((name, question.text, False), done)

    def _work(
        self,
        call: Call,
        future: Future[list[Evidence]],
        specialist: Specialist,
        question: Question,
        report: Reporter,
        stack: tuple[str, ...],
    ) -> None:
        try:
            found: list[Evidence] = []
            with call.active():
                for text in self._questions_for(specialist, question.text, report):
                    tools = self._tools(specialist, report, stack)
                    task = Task(
                        question=text,
                        as_of=self.as_of,
                        within=self.within,
                        report=report,
                        _analysed=question.part(text),
                        _is_called=len(stack) > 1,
                        _tools=tools,
                    )
                    found += self.registry.worker(specialist.name)(task)
            if not all(isinstance(item, Evidence) for item in found):
                raise TypeError("it returned something other than Evidence")
            future.set_result(found)
        except BaseException as error:  # the caller's thread decides what it means
            future.set_exception(error if isinstance(error, Exception) else RuntimeError(repr(error)))

    def _questions_for(self, specialist: Specialist, question: str, report: Reporter) -> Sequence[str]:
        """One that reaches outside hears only the user's own public words, whoever calls it."""
        if not specialist.outside or specialist is builtin.WEB:
            return [question]
        queries = self.outbox.release(report)
        for query in queries:
            self.outbox.door.permit("tool", specialist.name, query)
        return queries

    def _tools(self, specialist: Specialist, report: Reporter, stack: tuple[str, ...]) -> dict[Tool, Any]:
        pinned = self.workspace.settings.specialists.get(specialist.name)
        tools: dict[Tool, Any] = {
            "search": lambda question: self.call(builtin.RAG.name, Question.of(question), report, stack),
            "call": lambda name, question: self.call(name, Question.of(question), report, stack),
            "model": lambda: self.get_model(specialist.tier, pinned.model if pinned else None),
            "workspace": self.workspace,
            "history": self.get_history,
            "outbox": self.outbox,
        }
        # What reaches outside is never handed a document's text.
        withheld = {"search", "call"} if specialist.outside else set()
        return {name: tools[name] for name in specialist.tools if name not in withheld}
