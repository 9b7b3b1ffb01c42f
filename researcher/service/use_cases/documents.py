"""Indexing, listing, sharing and removing, and what the documents say of one another."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from researcher.core.call import POLL_SECONDS, Call, current_call
from researcher.core.requests import checked_date
from researcher.core.results import IndexSummary
from researcher.core.workspace import load_settings
from researcher.service.arguments import (
    Day,
    Names,
    first_day,
    names_in,
)
from researcher.service.use_cases.workspace import Workspace, use_case

if TYPE_CHECKING:
    from researcher.knowledge.insights import Insight
    from researcher.service.entity_lookup import EntityView
    from researcher.service.file_text import FileText
    from researcher.service.inventory import CollectionInfo, FileChange, ListedFile
    from researcher.service.purging import Removal
    from researcher.service.sharing import Shared

_WATCH_SECONDS = 2


class Documents(Workspace):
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

    @use_case
    def collection_names(self, call: Call) -> list[str]:
        return self._resources.library().names()

    @use_case
    def collections(self, call: Call, names: Names | None = None) -> list[CollectionInfo]:
        from researcher.service.inventory import described

        return [described(collection) for collection in self._named_or_all(names)]

    @use_case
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
                with Documents(call, home) as service:
                    return service.show(call, file)
            return text_of(call.locate(file), str(file), settings.encoding)

    @use_case
    def show(self, call: Call, file: str | Path) -> FileText:
        """A file as the indexer reads it. It need not be indexed."""
        from researcher.service.file_text import shared_text_of, text_of

        path = call.locate(file)
        stored = None if path.exists() else shared_text_of(self._resources.library(), str(file))
        return stored or text_of(path, str(file), self._settings.encoding)

    @use_case
    def remove(self, call: Call, target: str | Path | None = None, collection: str | None = None) -> Removal:
        """Purge all that derives from a file, a folder or a collection."""
        from researcher.service.purging.purge import purge

        return purge(self._resources, str(target or ""), collection or "", call)

    @use_case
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

    @use_case
    def shared(self, call: Call) -> list[Shared]:
        from researcher.service.sharing import all_shared

        return all_shared(self._resources, call.report)

    @use_case
    def copy_back(self, call: Call, name: str) -> str:
        """Returns the name of the local copy."""
        from researcher.service.sharing import copy_back

        return copy_back(self._resources, name, call.report)

    @use_case
    def graph(
        self, call: Call, name: str, other: str | None = None, collections: Names | None = None
    ) -> list[EntityView]:
        """An entity with its links, or its shortest path to `other`, in each collection that has one."""
        from researcher.service.entity_lookup import view_of

        return [view for each in self._in_play(collections) if (view := view_of(each, name, other))]

    @use_case
    def changes(self, call: Call, since: Day = None, collections: Names | None = None) -> list[FileChange]:
        from researcher.service.inventory import changes_in

        day = first_day(since)
        return [change for each in self._in_play(collections) for change in changes_in(each, day)]

    @use_case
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
