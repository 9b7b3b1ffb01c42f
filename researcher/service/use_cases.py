"""The one way in, for the command line, the servers and the Python API.

Each use case imports what it needs when it first runs, so that a command starts quickly.
"""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, wraps
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec, Self, TypeVar, Unpack

from researcher.core.call import POLL_SECONDS, Call, current_call
from researcher.core.errors import UsageError
from researcher.core.evidence import Evidence
from researcher.core.requests import checked_date, checked_question
from researcher.core.results import Answer, IndexSummary, Verdict
from researcher.core.workspace import load_settings
from researcher.net.quiet import silence_libraries
from researcher.resources import Resources
from researcher.service.arguments import (
    Asking,
    Day,
    Names,
    Where,
    Writing,
    checked_options,
    first_day,
    names_in,
)
from researcher.service.in_flight import InFlight

if TYPE_CHECKING:
    from researcher.core.runs import Rechecked, StoredRun
    from researcher.graph.engine import Engine
    from researcher.knowledge.insights import Insight
    from researcher.net.sent_log import Sent
    from researcher.privacy.guard.listing import Term
    from researcher.privacy.guard.private_spans import Guard
    from researcher.service.accounting import Totals
    from researcher.service.desk.parts import Desk
    from researcher.service.diagnosis import Diagnosis
    from researcher.service.docs_scope import DocsScope
    from researcher.service.entity_lookup import EntityView
    from researcher.service.file_text import FileText
    from researcher.service.folder_trust import Trusted
    from researcher.service.inventory import CollectionInfo, FileChange, ListedFile
    from researcher.service.playbooks import Shelf
    from researcher.service.purging import Removal
    from researcher.service.recalling import Conversation, Recalled
    from researcher.service.roster import SpecialistInfo
    from researcher.service.scoring import Case, Scores
    from researcher.service.sharing import Shared
    from researcher.store.collection import Collection

P = ParamSpec("P")
T = TypeVar("T")
_WATCH_SECONDS = 2


@dataclass(frozen=True, slots=True)
class TermCheck:
    text: str
    private: tuple[str, ...]


def _use_case(
    method: Callable[Concatenate[Service, Call, P], T],
) -> Callable[Concatenate[Service, Call, P], T]:
    """Runs it as the `current_call()`, which is how the parts that calls share know whom they serve."""

    @wraps(method)
    def served(self: Service, call: Call, /, *args: P.args, **kwargs: P.kwargs) -> T:
        with self._calls.serving(call):
            return method(self, call, *args, **kwargs)

    return served


class Service:
    """A workspace, with its models kept loaded. Threads may share it: it keeps nothing of any one call.

    `settings` are those of researcher.toml, and beat the environment; one that is None was not given.
    """

    def __init__(self, call: Call, home: str | Path | None = None, /, **settings: object) -> None:
        self.prepare_process()
        with call.active():
            self._settings = load_settings(home and call.locate(home), call.report, **settings)
        self._resources = Resources(self._settings)
        self._calls = InFlight()
        self._built_engine: Engine | None = None
        self._engine_lock = threading.Lock()

    @staticmethod
    def prepare_process() -> None:
        """Turn off the libraries' telemetry. Most read their switches once, as they are imported."""
        silence_libraries()

    def close(self) -> None:
        """Calls that still run are cancelled first."""
        with self._calls.drained():
            self._built_engine = None
            if desk := vars(self).pop("desk", None):
                desk.close()
            self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def serving(self, call: Call) -> AbstractContextManager[None]:
        """The `desk` is used inside this."""
        return self._calls.serving(call)

    @cached_property
    def desk(self) -> Desk:
        from researcher.service.desk.parts import Desk

        return Desk(self._resources)

    # Asking

    @_use_case
    def ask(self, call: Call, question: str, **asked: Unpack[Asking]) -> Answer:
        options, question = checked_options(**asked), checked_question(question)
        return self._engine().ask(question, options, call.report.listener, call.confirm)

    @_use_case
    def warm_up(self, call: Call) -> None:
        """Load now what the first question would wait for, if it is on this machine."""
        self._engine()
        self._resources.encoders.load_fetched()

    @_use_case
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

    @_use_case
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

    @_use_case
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

    @_use_case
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
        summaries = list(self.index(call, docs, collection=named[0] if named else None))
        return scope_of(
            self._resources.library(), [call.locate(path) for path in docs], summaries, globs, call.report
        )

    @_use_case
    def collections_in_play(self, call: Call, collections: Names | None = None) -> list[str]:
        """Those that a question goes to, given these names or none."""
        return [collection.name for collection in self._in_play(collections)]

    @_use_case
    def save_answer(self, call: Call, answer: Answer) -> Path:
        from researcher.service.saved_answers import save_answer

        return save_answer(self._settings.home, answer)

    @_use_case
    def check_memo(self, call: Call, file: str | Path) -> None:
        """Before the question is asked, so that no answer is lost to a slip in the name."""
        from researcher.service.exporting import MEMO_FORMATS, checked_target

        checked_target(self._resources.library(), call.locate(file), MEMO_FORMATS)

    @_use_case
    def save_memo(self, call: Call, answer: Answer, file: str | Path) -> None:
        from researcher.service.exporting import memo_file, save

        self.check_memo(call, file)
        save(call.locate(file), memo_file([(date.today(), answer)], Path(file).suffix.lower()))

    # Documents

    def index(
        self,
        call: Call,
        paths: Sequence[str | Path] = (),
        *,
        collection: str | None = None,
        exclude: Names | None = None,
        apart: bool = False,
        rebuild: bool = False,
    ) -> Iterator[IndexSummary]:
        """Builds or updates one collection at each step. With no paths, it refreshes every known folder."""
        from researcher.ingest.library_run import index_paths
        from researcher.service.purging.purge import finish_removal

        def steps() -> Iterator[IndexSummary]:
            finish_removal(self._resources, call.report)
            yield from index_paths(
                self._settings,
                self._resources.encoders,
                self._resources.library(),
                located,
                call.report,
                collection=collection,
                exclude=globs,
                apart=apart,
                rebuild=rebuild,
            )

        located, globs = [call.locate(path) for path in paths], None if exclude is None else names_in(exclude)
        return self._calls.stepwise(call, steps())

    def watch(
        self,
        call: Call,
        paths: Sequence[str | Path] = (),
        *,
        collection: str | None = None,
        exclude: Names | None = None,
        apart: bool = False,
    ) -> Iterator[IndexSummary]:
        """Pauses and indexes, again and again, until the call is cancelled."""
        while True:
            with self._calls.serving(call):
                for _ in range(round(_WATCH_SECONDS / POLL_SECONDS)):
                    time.sleep(POLL_SECONDS)
                    current_call().check()
            yield from self.index(call, paths, collection=collection, exclude=exclude, apart=apart)

    @_use_case
    def collection_names(self, call: Call) -> list[str]:
        return self._resources.library().names()

    @_use_case
    def collections(self, call: Call, names: Names | None = None) -> list[CollectionInfo]:
        from researcher.service.inventory import described

        return [described(collection) for collection in self._named_or_all(names)]

    @_use_case
    def files(self, call: Call, collections: Names | None = None) -> list[ListedFile]:
        from researcher.service.inventory import files_in

        return [file for collection in self._in_play(collections) for file in files_in(collection)]

    @staticmethod
    def show_without_opening(call: Call, file: str | Path, home: str | Path | None = None) -> FileText:
        """As `show`, with only the workspace's settings read."""
        from researcher.service.file_text import text_of

        with call.active():
            settings = load_settings(home and call.locate(home), call.report)
            if settings.database_url and not call.locate(file).exists():
                with Service(call, home) as service:
                    return service.show(call, file)
            return text_of(call.locate(file), str(file), settings.encoding)

    @_use_case
    def show(self, call: Call, file: str | Path) -> FileText:
        """A file as the indexer reads it. It need not be indexed."""
        from researcher.service.file_text import shared_text_of, text_of

        path = call.locate(file)
        stored = None if path.exists() else shared_text_of(self._resources.library(), str(file))
        return stored or text_of(path, str(file), self._settings.encoding)

    @_use_case
    def remove(self, call: Call, target: str | Path | None = None, collection: str | None = None) -> Removal:
        """Purge all that derives from a file, a folder or a collection."""
        from researcher.service.purging.purge import purge

        return purge(self._resources, str(target or ""), collection or "", call)

    @_use_case
    def share(
        self,
        call: Call,
        name: str,
        *,
        readers: Names | None = None,
        writers: Names | None = None,
        revoke: Names | None = None,
    ) -> Shared:
        """Move a collection to the team's database, unless it is there, and change who may use it."""
        from researcher.service.sharing import rights_of, share

        return share(
            self._resources, name, rights_of(*map(names_in, (readers, writers, revoke))), call.report
        )

    @_use_case
    def shared(self, call: Call) -> list[Shared]:
        from researcher.service.sharing import all_shared

        return all_shared(self._resources, call.report)

    @_use_case
    def copy_back(self, call: Call, name: str) -> str:
        """Returns the name of the local copy."""
        from researcher.service.sharing import copy_back

        return copy_back(self._resources, name, call.report)

    @_use_case
    def graph(
        self, call: Call, name: str, other: str | None = None, collections: Names | None = None
    ) -> list[EntityView]:
        """An entity with its links, or its shortest path to `other`, in each collection that has one."""
        from researcher.service.entity_lookup import view_of

        return [view for each in self._in_play(collections) if (view := view_of(each, name, other))]

    @_use_case
    def changes(self, call: Call, since: Day = None, collections: Names | None = None) -> list[FileChange]:
        from researcher.service.inventory import changes_in

        day = first_day(since)
        return [change for each in self._in_play(collections) for change in changes_in(each, day)]

    @_use_case
    def insights(
        self, call: Call, collections: Names | None = None, as_of: Day = None, out: str | Path | None = None
    ) -> list[Insight]:
        """`out` gets the dates ahead, as a calendar."""
        from researcher.knowledge.insights import find_insights
        from researcher.service.dates_ahead import dates_ahead
        from researcher.service.exporting import CALENDAR_FORMATS, calendar_file, checked_target, save

        chosen, today, found = self._in_play(collections), checked_date(as_of) or date.today(), []
        if out:
            checked_target(self._resources.library(), call.locate(out), CALENDAR_FORMATS)
        for each in chosen:
            found += find_insights(
                each, today, list(dates_ahead(self._resources.encoders, each, today, call.report))
            )
        if out:
            save(call.locate(out), calendar_file(found))
        return found

    # Past runs

    @_use_case
    def history(self, call: Call, wanted: str = "", limit: int = 20, since: Day = None) -> Recalled:
        """The run that `wanted` names, or else the latest that have its words."""
        from researcher.service.recalling import recall

        return recall(self._resources.history, wanted, limit, first_day(since))

    @_use_case
    def past_run(self, call: Call, run: str = "last") -> StoredRun:
        """By its id, the start of its id, or "last"."""
        return self._resources.history.get(run)

    @_use_case
    def recheck(self, call: Call, run: str, *, quotes: bool = False) -> Rechecked:
        """Refresh what a run cited, say whether that text has changed, and answer its question again."""
        from researcher.core.runs import Rechecked
        from researcher.service.rechecking import options_again, state_of

        then = self.past_run(call, run)
        library = self._resources.library()
        for name in {source.collection or "" for source in then.answer.sources} & set(library.names()):
            if name in library.damaged() or library.open(name).is_writable:
                list(self.index(call, collection=name))
        library = self._resources.library()
        states = tuple(state_of(library, source) for source in then.answer.sources)
        question = checked_question(then.answer.resolved_question or then.answer.question)
        options = options_again(library, then, quotes)
        now = self._engine().ask(question, options, call.report.listener, call.confirm)
        return Rechecked(then, states, now)

    @_use_case
    def threads(self, call: Call) -> list[Conversation]:
        from researcher.service.recalling import conversations

        return conversations(self._resources.history)

    @_use_case
    def last_thread(self, call: Call) -> str:
        """The thread in which to follow up on the last question."""
        from researcher.service.recalling import last_thread

        return last_thread(self._resources.history)

    @_use_case
    def delete_thread(self, call: Call, name: str) -> None:
        if name not in [thread.name for thread in self.threads(call)]:
            raise UsageError(f"there is no thread named {name}. `research threads` lists them.")
        self._resources.history.delete_thread(name)

    @_use_case
    def usage(self, call: Call, since: Day = None) -> Totals:
        from researcher.service.accounting import add_up

        return add_up(self._resources.history.runs(since=first_day(since)), self._settings.prices)

    # Privacy

    @_use_case
    def terms(
        self, call: Call, collections: Names | None = None, containing: str = "", most: int | None = None
    ) -> list[Term]:
        """Those that never leave, and those that the user has exempted."""
        from researcher.privacy.guard.listing import all_terms

        found = all_terms(self._guard(), self._named_or_all(collections), containing)
        return list(islice(found, most))

    @_use_case
    def change_terms(
        self,
        call: Call,
        *,
        add: Names | None = None,
        exempt: Names | None = None,
        forget: Names | None = None,
    ) -> None:
        from researcher.privacy.guard.user_terms import change_terms

        change_terms(self._settings, names_in(add), names_in(exempt), names_in(forget))

    @_use_case
    def check_terms(self, call: Call, text: str) -> TermCheck:
        text = checked_question(text, "text")
        return TermCheck(text, tuple(self._guard().terms_in(text)))

    @_use_case
    def sent(self, call: Call, last: int = 0) -> list[Sent]:
        """What left this machine, oldest first: all of it, or the `last` few."""
        from researcher.net.sent_log import SentLog

        return list(deque(SentLog(self._settings.home), last or None))

    @staticmethod
    def trust(call: Call, home: str | Path | None = None, *, revoke: bool = False) -> Trusted:
        """It opens no service, which would run on the very settings that are in question."""
        from researcher.service.folder_trust import set_trust

        with call.active():
            return set_trust(home and call.locate(home), revoke)

    # Set-up

    @_use_case
    def doctor(self, call: Call, *, fetch: bool = False) -> Diagnosis:
        from researcher.service.diagnosis import Doctor

        doctor = Doctor(self._resources)
        if fetch:
            doctor.fetch_encoders()
        return doctor.examine()

    @_use_case
    def specialists(self, call: Call) -> list[SpecialistInfo]:
        from researcher.service.roster import roster
        from researcher.specialists.registry import Registry

        return roster(Registry(self._settings, self._resources.encoders), self._settings)

    @_use_case
    def evaluate(
        self, call: Call, cases: Sequence[Case], k: int = 5, collections: Names | None = None
    ) -> Scores:
        """Searches, answers and routes, scored on labelled questions. Nothing leaves, or is recorded."""
        from researcher.service.scoring import score

        def answer(case: Case) -> Answer:
            options = checked_options(
                collections=collections, as_of=case.as_of, route="rag", quotes=True, web="never"
            )
            return self._engine().ask(
                checked_question(case.question), replace(options, recorded=False), call.report.listener, None
            )

        return score(
            cases,
            k,
            lambda case: self.search(call, case.question, k, collections=collections, as_of=case.as_of),
            lambda case: (
                self.ask(call, case.question, collections=collections, quotes=True, dry_run=True).route
            ),
            answer,
        )

    def _in_play(self, names: Names | None) -> list[Collection]:
        return self._resources.library().for_question(names_in(names), current_call().report)

    def _named_or_all(self, names: Names | None) -> list[Collection]:
        library = self._resources.library()
        named = [library.open(name) for name in names_in(names)]
        return named or library.usable(library.names(), current_call().report)

    def _guard(self) -> Guard:
        from researcher.privacy.guard.private_spans import Guard

        return Guard(self._settings, self._resources.library(), self._resources.encoders)

    def _engine(self) -> Engine:
        with self._engine_lock:
            if self._built_engine is None:
                from researcher.graph.engine import Engine

                self._built_engine = Engine(self._resources)
            return self._built_engine
