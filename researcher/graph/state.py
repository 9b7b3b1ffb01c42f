"""What a question carries through the graph, and what its nodes may use."""

import operator
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Annotated, TypedDict

from researcher.answer.synthesis import Answerer, Synthesis
from researcher.core.call import Confirm
from researcher.core.events import Reporter
from researcher.core.evidence import Evidence
from researcher.core.requests import Options
from researcher.core.results import Draft, Tier
from researcher.language.questions import Question
from researcher.models.chat import ChatModel
from researcher.privacy.guard.private_spans import Guard
from researcher.question.followup.choosing import Resolver
from researcher.question.probing import Probe, probe, probe_closely
from researcher.question.route.router import Decision
from researcher.resources import Resources
from researcher.retrieval.query import Query
from researcher.retrieval.timeline import Timeline
from researcher.specialists.contract import Workspace
from researcher.specialists.dispatch import Dispatcher, Findings
from researcher.specialists.outbox import Outbox
from researcher.specialists.registry import Registry
from researcher.store.collection import Collection


class State(TypedDict, total=False):
    question: Question
    decision: Decision
    agents: list[str]  # those to run next
    evidence: Annotated[list[Evidence], operator.add]
    failures: Annotated[list[str], operator.add]
    synthesis: Synthesis
    draft: Draft


@dataclass
class Run:
    """One question's share of the outside world."""

    resources: Resources
    registry: Registry
    options: Options
    report: Reporter
    typed: str
    confirm: Confirm | None = None
    findings: Findings = field(default_factory=dict)
    may_fall_back: bool = True

    def __post_init__(self) -> None:
        resources, options, settings = self.resources, self.options, self.resources.settings
        self.settings, self.encoders, self.library = settings, resources.encoders, resources.library()
        self.guard = Guard(settings, self.library, self.encoders, sends=False)
        self.collections: list[Collection] = self.library.for_question(options.collections, self.report)
        # A collection's own rule binds whatever the flags say, and the strictest wins.
        own = [
            rules.web for c in self.collections if (rules := settings.collections.get(c.name)) and rules.web
        ]
        consent = max([options.web or settings.web, *own], key=("auto", "ask", "never").index)
        guard = replace(self.guard, sends=not settings.offline)
        self.outbox = Outbox(guard, resources.door, self.typed, "RAG", consent, self.confirm, options.refresh)
        self.dispatcher = Dispatcher(
            Workspace(settings, self.encoders, self.library, self.collections),
            self.registry,
            lambda: resources.history,
            self.outbox,
            self.model,
            options.within,
            options.as_of,
            self.findings,
        )

    def query(self, question: Question) -> Query:
        return Query.of(self.settings, question, self.options.within, self.options.as_of)

    def timeline(self, question: Question) -> Timeline:
        return Timeline(self.collections, self.query(question).day.isoformat(), self.options.within)

    def probe(self, question: Question, report: Reporter) -> Probe:
        return probe(self.encoders, self.timeline(question), self.query(question), report)

    def resolver(self) -> Resolver:
        def search(question: Question, as_of: date | None) -> Probe:
            query = replace(self.query(question), as_of=self.options.as_of or as_of)
            timeline = Timeline(self.collections, query.day.isoformat(), self.options.within)
            return probe_closely(self.encoders, timeline, query)

        return Resolver(self.guard, search, lambda: self.model("fast"), self.report)

    def answerer(self, question: Question, tier: Tier = "standard") -> Answerer:
        timeline, room = self.timeline(question), self.settings.evidence_chars
        home, as_of = self.settings.home, self.options.as_of
        return Answerer(self.encoders, timeline, lambda: self.model(tier), room, home, as_of)

    def model(self, tier: Tier = "standard", pinned: str | None = None) -> ChatModel | None:
        return (
            None
            if self.options.quotes
            else self.resources.chat_models.get(tier, pinned or self.options.model)
        )
