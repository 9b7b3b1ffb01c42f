"""Asking, searching and checking."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from researcher.core.call import Call
from researcher.core.errors import UsageError
from researcher.core.evidence import Evidence
from researcher.core.requests import checked_question
from researcher.core.results import Answer, Verdict
from researcher.service.arguments import (
    Asking,
    Names,
    Where,
    Writing,
    checked_options,
    names_in,
)
from researcher.service.use_cases.documents import Documents
from researcher.service.use_cases.workspace import use_case

if TYPE_CHECKING:
    from researcher.service.docs_scope import DocsScope
    from researcher.service.playbooks import Shelf


class Questions(Documents):
    @use_case
    def ask(self, call: Call, question: str, **asked: Unpack[Asking]) -> Answer:
        options, question = checked_options(**asked), checked_question(question)
        return self._engine().ask(question, options, call.report.listener, call.confirm)

    @use_case
    def warm_up(self, call: Call) -> None:
        """Load now what the first question would wait for, if it is on this machine."""
        self._engine()
        self._resources.encoders.load_fetched()

    @use_case
    def resume(self, call: Call, run: str) -> Answer:
        return self._engine().resume(run, call.report.listener, call.confirm)

    def each(
        self,
        call: Call,
        question: str | None = None,
        *,
        questions: str | Path | Sequence[str] | None = None,
        playbook: str | Path | None = None,
        out: str | Path | None = None,
        **asked: Unpack[Writing],
    ) -> Iterator[Answer]:
        """One answer for each document and question. `out` is written once the last has been given."""
        from researcher.service.asking_each import answer_each
        from researcher.service.playbooks import chosen

        options, columns = checked_options(**asked), chosen(call, question, questions, playbook)
        target = None if out is None else call.locate(out)
        return self._calls.stepwise(call, answer_each(self._resources, columns, options, target, call.report))

    @staticmethod
    def playbooks() -> Shelf:
        from researcher.service.playbooks import shelf

        return shelf()

    @use_case
    def search(self, call: Call, query: str, k: int | None = None, **where: Unpack[Where]) -> list[Evidence]:
        from researcher.language.questions import Question
        from researcher.retrieval.locating import located
        from researcher.retrieval.query import Query
        from researcher.retrieval.search import search

        query, options = checked_question(query, "query"), checked_options(**where)
        asked = Query.of(self._settings, Question.of(query, divided=False), options.within, options.as_of, k)
        chosen = self._in_play(options.collections)
        return [
            located(chosen, found) for found in search(self._resources.encoders, chosen, asked, call.report)
        ]

    @use_case
    def verify(
        self, call: Call, claim: str, evidence: Names | None = None, **where: Unpack[Where]
    ) -> Verdict:
        """Whether `evidence`, or else what is in force in the collections, supports the claim."""
        from researcher.answer.verify import verdict_on
        from researcher.language.questions import Question
        from researcher.retrieval.query import Query
        from researcher.retrieval.search import search
        from researcher.retrieval.timeline import Timeline

        claim, options = checked_question(claim, "claim"), checked_options(**where)
        query = Query.of(self._settings, Question.of(claim, divided=False), options.within, options.as_of)
        encoders, chosen = (
            self._resources.encoders,
            self._in_play(options.collections) if evidence is None else [],
        )
        sources = [Evidence(kind="given", text=text) for text in names_in(evidence)]
        sources += search(encoders, chosen, query, call.report)
        timeline = Timeline(chosen, query.day.isoformat(), options.within)
        return verdict_on(encoders, timeline, claim, sources, call.report)

    @use_case
    def scope_to_docs(
        self,
        call: Call,
        docs: Sequence[str | Path],
        collections: Names | None = None,
        within: Names | None = None,
    ) -> DocsScope:
        """Index `docs`, if there are any, and give the collections and globs that hold a question to them."""
        from researcher.service.docs_scope import DocsScope, scope_of

        named, globs = names_in(collections), names_in(within)
        if not docs:
            return DocsScope(named, globs)
        library, paths = self._resources.library(), [call.locate(path).resolve() for path in docs]
        if (
            (name := named[0] if named else self._settings.collection)
            and library.is_shared(name)
            and (strangers := [path for path in paths if name not in library.holding(path)])
        ):
            raise UsageError(
                f"--docs would add {strangers[0].name} to the team's {name} for good. "
                "Name a collection of your own with -c, or use `index`."
            )
        summaries = list(self.index(call, docs, collection=named[0] if named else None))
        return scope_of(
            self._resources.library(), [call.locate(path) for path in docs], summaries, globs, call.report
        )

    @use_case
    def collections_in_play(self, call: Call, collections: Names | None = None) -> list[str]:
        """Those that a question goes to, given these names or none."""
        return [collection.name for collection in self._in_play(collections)]

    @use_case
    def save_answer(self, call: Call, answer: Answer) -> Path:
        from researcher.service.saved_answers import save_answer

        return save_answer(self._settings.home, answer)

    @use_case
    def check_memo(self, call: Call, file: str | Path) -> None:
        """Before the question is asked, so that no answer is lost to a slip in the name."""
        from researcher.service.exporting import MEMO_FORMATS, checked_target

        checked_target(self._resources.library(), call.locate(file), MEMO_FORMATS)

    @use_case
    def save_memo(self, call: Call, answer: Answer, file: str | Path) -> None:
        from researcher.service.exporting import memo_file, save

        self.check_memo(call, file)
        save(call.locate(file), memo_file([(date.today(), answer)], Path(file).suffix.lower()))
