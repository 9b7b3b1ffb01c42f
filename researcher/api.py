"""The one class of the public API. It makes a `Call` of each request, and hands that to the service."""

import threading
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from researcher.core.call import Call, Confirm
from researcher.core.errors import UsageError
from researcher.core.events import Event, Reporter
from researcher.core.evidence import Evidence
from researcher.core.results import Answer, IndexSummary, Verdict
from researcher.service.arguments import Names
from researcher.service.use_cases import Service

if TYPE_CHECKING:
    from researcher.service.file_text import FileText
    from researcher.service.purging import Removal

Listener = Callable[[Event], None]


class Researcher:
    """A workspace, with its models kept loaded between questions. Threads may share it.

    `settings` are those of researcher.toml, and beat the environment. `on_event` hears the events of every
    call, and a method's own `on_event` those of that call alone. `confirm` is given a web query that needs
    consent, and why; it returns the query to send, or None. A method's own `confirm` takes its place.

    Once a method's `cancel` is set, or `timeout` seconds have passed, it stops and raises `Cancelled`.
    """

    def __init__(
        self,
        home: str | Path | None = None,
        *,
        on_event: Listener | None = None,
        confirm: Confirm | None = None,
        **settings: Any,
    ) -> None:
        self._on_event, self._confirm = on_event, confirm
        self._service = Service(self._call(), home, **settings)

    def index(
        self,
        *paths: str | Path,
        collection: str | None = None,
        exclude: Names | None = None,
        apart: bool = False,
        rebuild: bool = False,
        on_event: Listener | None = None,
        cancel: threading.Event | None = None,
        timeout: float | None = None,
    ) -> list[IndexSummary]:
        """Build or update collections. With no paths, refresh every known folder."""
        call = self._call(on_event, cancel, timeout)
        return list(
            self._service.index(
                call, paths, collection=collection, exclude=exclude, apart=apart, rebuild=rebuild
            )
        )

    def collections(self) -> list[str]:
        return self._service.collection_names(self._call())

    def remove(
        self,
        target: str | Path | None = None,
        *,
        collection: str | None = None,
        on_event: Listener | None = None,
        cancel: threading.Event | None = None,
        timeout: float | None = None,
    ) -> "Removal":
        """Purge all that derives from a file, a folder or a collection. The files themselves are kept."""
        return self._service.remove(self._call(on_event, cancel, timeout), target, collection)

    def show(self, file: str | Path) -> "FileText":
        """A file as the indexer reads it. It need not be indexed."""
        return self._service.show(self._call(), file)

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
        confirm: Confirm | None = None,
        on_event: Listener | None = None,
        cancel: threading.Event | None = None,
        timeout: float | None = None,
    ) -> Answer:
        """The arguments are the command line's flags; `within` is `--in`."""
        return self._service.ask(
            self._call(on_event, cancel, timeout, confirm),
            question,
            collections=collections,
            within=within,
            route=route,
            model=model,
            quotes=quotes,
            web=web,
            refresh=refresh,
            dry_run=dry_run,
            as_of=as_of,
            supported_only=supported_only,
            thread=thread,
            deep=deep,
            review=review,
        )

    def resume(
        self,
        run: str,
        *,
        confirm: Confirm | None = None,
        on_event: Listener | None = None,
        cancel: threading.Event | None = None,
        timeout: float | None = None,
    ) -> Answer:
        """Go on with deep research that was paused or cut off."""
        return self._service.resume(self._call(on_event, cancel, timeout, confirm), run)

    def search(
        self,
        query: str,
        *,
        k: int | None = None,
        collections: Names = (),
        within: Names = (),
        as_of: str | date | None = None,
        on_event: Listener | None = None,
        cancel: threading.Event | None = None,
        timeout: float | None = None,
    ) -> list[Evidence]:
        call = self._call(on_event, cancel, timeout)
        return self._service.search(call, query, k, collections=collections, within=within, as_of=as_of)

    def each(
        self,
        question: str | None = None,
        *,
        collections: Names = (),
        within: Names = (),
        model: str | None = None,
        quotes: bool = False,
        as_of: str | date | None = None,
        on_event: Listener | None = None,
        cancel: threading.Event | None = None,
        timeout: float | None = None,
        questions: str | Path | Sequence[str] | None = None,
        playbook: str | Path | None = None,
        out: str | Path | None = None,
    ) -> Iterator[Answer]:
        """One answer for each document, in the order of their names, and for each question.

        `questions` is a list, or a file. `out` is written once the last answer has been taken, and `timeout`
        is for them all.
        """
        call = self._call(on_event, cancel, timeout)
        return self._service.each(
            call,
            question,
            questions=questions,
            playbook=playbook,
            out=out,
            collections=collections,
            within=within,
            model=model,
            quotes=quotes,
            as_of=as_of,
        )

    def verify(
        self,
        claim: str,
        *,
        evidence: Names | None = None,
        collections: Names = (),
        within: Names = (),
        as_of: str | date | None = None,
        on_event: Listener | None = None,
        cancel: threading.Event | None = None,
        timeout: float | None = None,
    ) -> Verdict:
        """Whether `evidence`, or else what is in force in the collections, supports the claim."""
        call = self._call(on_event, cancel, timeout)
        return self._service.verify(
            call, claim, evidence, collections=collections, within=within, as_of=as_of
        )

    def close(self) -> None:
        """Calls that still run in other threads are cancelled first."""
        self._service.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(
        self,
        on_event: Listener | None = None,
        cancel: threading.Event | None = None,
        timeout: float | None = None,
        confirm: Confirm | None = None,
    ) -> Call:
        if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
            raise UsageError(f"timeout can't be {timeout!r}. Give a number of seconds above 0, or None.")
        if cancel is not None and not hasattr(cancel, "is_set"):
            raise UsageError(
                f"cancel can't be {cancel!r}. Give a threading.Event, and set it to stop the call."
            )
        listeners = [listener for listener in (self._on_event, on_event) if listener]

        def tell(event: Event) -> None:
            for listener in listeners:
                listener(event)

        return Call(
            report=Reporter(tell if listeners else None),
            confirm=confirm or self._confirm,
            cancels=() if cancel is None else (cancel,),
            timeout=timeout,
        )
