"""The one class of the public API."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from researcher.core.call import Call
from researcher.core.events import Event, Reporter
from researcher.core.evidence import Evidence
from researcher.core.requests import Options, checked_choice, checked_date, checked_question, listed
from researcher.core.results import Answer, IndexSummary, Route, Verdict
from researcher.core.settings import Consent
from researcher.core.workspace import load_settings
from researcher.net.quiet import silence_libraries
from researcher.resources import Resources

if TYPE_CHECKING:
    from researcher.graph.engine import Engine

Names = str | Sequence[str]
Listener = Callable[[Event], None]


class Researcher:
    """A workspace, with its models kept loaded between questions.

    `settings` are those of researcher.toml, and beat the environment. `on_event` hears the events
    of every call.
    `confirm` is given a web query that needs consent, and why; it returns the query to send, or None.
    """

    def __init__(
        self,
        home: str | Path | None = None,
        *,
        on_event: Listener | None = None,
        confirm: Callable[[str, str], str | None] | None = None,
        **settings: Any,
    ) -> None:
        silence_libraries()
        self._report, self._confirm = Reporter(on_event), confirm
        self._resources = Resources(load_settings(home, self._report, **settings))

    def index(
        self,
        *paths: str | Path,
        collection: str | None = None,
        exclude: Names | None = None,
        apart: bool = False,
        rebuild: bool = False,
    ) -> list[IndexSummary]:
        """Build or update collections. With no paths, refresh every known folder."""
        from researcher.ingest.library_run import index_paths

        globs, given = None if exclude is None else listed(exclude), [Path(path) for path in paths]
        with Call(report=self._report).active():
            return list(
                index_paths(
                    self._resources.settings,
                    self._resources.encoders,
                    self._resources.library(),
                    given,
                    self._report,
                    collection=collection,
                    exclude=globs,
                    apart=apart,
                    rebuild=rebuild,
                )
            )

    def collections(self) -> list[str]:
        return self._resources.library().names()

    def ask(
        self,
        question: str,
        *,
        collections: Names = (),
        within: Names = (),
        route: str | None = None,
        model: str | None = None,
        quotes: bool = False,
        web: str | None = None,
        refresh: bool = False,
        dry_run: bool = False,
        as_of: str | date | None = None,
        supported_only: bool = False,
        thread: str | None = None,
        deep: bool = False,
        review: bool = False,
    ) -> Answer:
        """The arguments are the command line's flags; `within` is `--in`."""
        options = Options(
            collections=listed(collections),
            within=listed(within),
            route=checked_choice("route", route, Route),
            model=model,
            quotes=quotes,
            web=checked_choice("web", web, Consent),
            refresh=refresh,
            dry_run=dry_run,
            as_of=checked_date(as_of),
            supported_only=supported_only,
            thread=thread,
            deep=deep or review,
            review=review,
        )
        question = checked_question(question)
        with Call(report=self._report).active():
            return self._engine.ask(question, options, self._report.listener, self._confirm)

    def resume(self, run: str) -> Answer:
        """Go on with deep research that was paused or cut off."""
        with Call(report=self._report).active():
            return self._engine.resume(run, self._report.listener, self._confirm)

    def search(
        self,
        query: str,
        *,
        k: int | None = None,
        collections: Names = (),
        within: Names = (),
        as_of: str | date | None = None,
    ) -> list[Evidence]:
        from researcher.retrieval.locating import located
        from researcher.retrieval.query import Query
        from researcher.retrieval.search import search

        resources = self._resources
        asked = Query.of(
            resources.settings, checked_question(query, "query"), listed(within), checked_date(as_of), k
        )
        chosen = resources.library().for_question(listed(collections))
        return [located(chosen, found) for found in search(resources.encoders, chosen, asked, self._report)]

    def each(
        self,
        question: str,
        *,
        collections: Names = (),
        within: Names = (),
        model: str | None = None,
        quotes: bool = False,
        as_of: str | date | None = None,
    ) -> Iterator[Answer]:
        """One answer for each document, in the order of their names."""
        from researcher.api.each import answer_each

        options = Options(
            collections=listed(collections),
            within=listed(within),
            model=model,
            quotes=quotes,
            as_of=checked_date(as_of),
        )
        return answer_each(self._resources, checked_question(question), options, self._report)

    def verify(
        self,
        claim: str,
        *,
        evidence: Names | None = None,
        collections: Names = (),
        within: Names = (),
        as_of: str | date | None = None,
    ) -> Verdict:
        """Whether `evidence`, or else what is in force in the collections, supports the claim."""
        from researcher.answer.verification import verdict_on
        from researcher.retrieval.gathering import gather
        from researcher.retrieval.query import Query

        resources, claim = self._resources, checked_question(claim, "claim")
        if evidence is not None:
            sources = [Evidence(kind="given", text=text) for text in listed(evidence)]
        else:
            query = Query.of(resources.settings, claim, listed(within), checked_date(as_of))
            found = gather(
                resources.encoders, resources.library().for_question(listed(collections)), query, self._report
            )
            sources = [source for source in found if source.standing in ("current", "unclear")]
        return verdict_on(resources.encoders, claim, sources, self._report)

    def close(self) -> None:
        self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def _engine(self) -> "Engine":
        from researcher.graph.engine import Engine

        return Engine(self._resources)


def resources_of(researcher: Researcher) -> Resources:
    """For the command line, which also reads the stores."""
    return researcher._resources
