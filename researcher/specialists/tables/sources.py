"""The spreadsheets and databases that a question might be about, found without opening a spreadsheet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from researcher.core.globs import matches
from researcher.core.settings import Settings
from researcher.specialists.tables.matching import Vocabulary
from researcher.specialists.tables.unexplained import name_terms
from researcher.store.collection import Collection
from researcher.store.probes import Count
from researcher.store.records import StoredDocument
from researcher.tables.column_types import typed, unique_names
from researcher.tables.workbook import Workbook

_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm")


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    file: str
    collection: str | None = None  # None for a database


class OpenSource:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.notes: dict[str, dict[str | None, str]] = {}
        self._tables: dict[str, Vocabulary] = {}
        self.book = self._spreadsheet() if source.collection else Workbook.of_file(source.path)

    def tables(self, wanted: set[str]) -> list[Vocabulary]:
        """Describing a table reads all of it, so a database's tables must be named to be looked at."""
        for name, header in self.book.headers.items():
            named = wanted.intersection(name_terms(" ".join([name, *header])))
            if name not in self._tables and (self.source.collection or named):
                self._tables[name] = Vocabulary(self.book.sheet(name), self.source.path.stem)
        return list(self._tables.values())

    def _spreadsheet(self) -> Workbook:
        from researcher.ingest.reading import read_tables

        found = [(name, table) for name, table in read_tables(self.source.path) if table.header]
        names = unique_names([name for name, _ in found])
        tables = {name: typed(table) for name, (_, table) in zip(names, found, strict=True)}
        self.notes = {name: table.notes for name, table in tables.items()}
        return Workbook.of_tables([(name, table.header, table.rows) for name, table in tables.items()])


def candidates(
    wanted: set[str], settings: Settings, collections: Sequence[Collection], within: Sequence[str]
) -> Iterator[Source]:
    """Every database, and the spreadsheets whose indexed text has at least half of the `wanted` terms."""
    for collection in collections:
        sheets = [
            each for each in collection.cached(_spreadsheets) if not within or matches(each[0].file, within)
        ]
        probes = {d.id: [Count(term, frozenset([d.id])) for term in wanted - names] for d, names in sheets}
        counts = collection.counts(probe for each in probes.values() for probe in each)
        for document, names in sheets:
            known = wanted & names | {probe.phrase for probe in probes[document.id] if counts[probe]}
            if known and 2 * len(known) >= len(wanted):
                yield Source(Path(document.path), document.file, collection.name)
    for name in settings.databases:
        path = settings.home / Path(name).expanduser()
        if not within or matches(path.name, within):
            yield Source(path, path.name)


def _spreadsheets(collection: Collection) -> list[tuple[StoredDocument, set[str]]]:
    """Each with the terms of its name and its header, which the keyword index doesn't split at capitals."""
    sheets = [each for each in collection.documents.values() if each.file.lower().endswith(_SUFFIXES)]
    openings = collection.passages(id for each in sheets for id in each.passage_ids[:2]).values()
    tables = [each for each in openings if each.passage.kind == "table"]
    headers = {each.document_id: each.passage.text.partition("\n")[0] for each in reversed(tables)}
    return [(each, set(name_terms(f"{Path(each.file).stem} {headers.get(each.id, '')}"))) for each in sheets]
