"""The spreadsheets and databases that a question might be about, found without opening a spreadsheet."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from researcher.core.document import Table
from researcher.core.globs import matches
from researcher.core.settings import Settings
from researcher.specialists.tables.matching import Vocabulary
from researcher.specialists.tables.unexplained import name_terms
from researcher.store.collection import Collection
from researcher.store.mounts import is_elsewhere
from researcher.store.probes import Count
from researcher.store.records import StoredDocument
from researcher.tables.records.column_types import TypedTable, typed, unique_names
from researcher.tables.records.sheets import SPREADSHEETS
from researcher.tables.records.workbook import Sheet, Workbook

_LONGEST_NAME = 60


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    file: str
    collection: str | None = None  # None for a database
    # For a shared file that this machine lacks: where its passages begin, and its tables as indexed.
    edition: int = 0
    stored: Callable[[], list[tuple[str, Table]]] | None = field(default=None, compare=False)


class OpenSource:
    def __init__(self, source: Source, encoding: str | None = None) -> None:
        self.source, self._encoding = source, encoding
        self.typed: dict[str, TypedTable] = {}  # a spreadsheet's tables, without their rows
        self.sheet_of: dict[str, str] = {}  # the sheet that each is on
        self._tables: dict[str, Vocabulary] = {}
        self.book = self._spreadsheet() if source.collection else Workbook.of_file(source.path)

    def tables(self, wanted: set[str]) -> list[Vocabulary]:
        """Describing a table reads all of it, so a database's tables must be named to be looked at."""
        for name, header in self.book.headers.items():
            named = wanted.intersection(name_terms(" ".join([name, *header])))
            if name not in self._tables and (self.source.collection or named):
                self._tables[name] = Vocabulary(self._sheet(name), self.source.path.stem)
        return list(self._tables.values())

    def _sheet(self, name: str) -> Sheet:
        """Amounts that could not be read are still amounts: a question about them is told why."""
        sheet = self.book.sheet(name)
        if not (table := self.typed.get(name)):
            return sheet
        columns = zip(sheet.columns, table.kinds, strict=True)
        return Sheet(
            name, tuple(replace(c, kind=kind) if c.name in table.doubts else c for c, kind in columns)
        )

    def _spreadsheet(self) -> Workbook:
        from researcher.ingest.reading import read_tables, usual_mark

        path, stored = self.source.path, self.source.stored
        found = [
            each for each in (stored() if stored else read_tables(path, self._encoding)) if each[1].header
        ]
        counts, seen = Counter(sheet for sheet, _ in found), Counter[str]()
        names = []
        for sheet, table in found:
            seen[sheet] += 1
            own = table.caption[:_LONGEST_NAME] or f"table {seen[sheet]}"
            names.append(sheet if counts[sheet] == 1 else own if sheet == path.stem else f"{own} on {sheet}")
        mark = None if stored else usual_mark(path, self._encoding)
        for name, (sheet, table) in zip(unique_names(names), found, strict=True):
            self.typed[name], self.sheet_of[name] = typed(table, mark), sheet
        book = Workbook.of_tables([(name, table.header, table.rows) for name, table in self.typed.items()])
        for each in self.typed.values():
            each.rows.clear()  # the workbook has them now
        return book


def candidates(
    wanted: set[str], settings: Settings, collections: Sequence[Collection], within: Sequence[str]
) -> Iterator[Source]:
    """Every database, and the spreadsheets whose indexed text has at least half of the `wanted` terms."""
    for collection in collections:
        sheets = [
            each for each in collection.cached(_spreadsheets) if not within or matches(each[0].path, within)
        ]
        probes = {d.id: [Count(term, frozenset([d.id])) for term in wanted - names] for d, names in sheets}
        counts = collection.counts(probe for each in probes.values() for probe in each)
        for document, names in sheets:
            known = wanted & names | {probe.phrase for probe in probes[document.id] if counts[probe]}
            if known and 2 * len(known) >= len(wanted):
                is_here = not is_elsewhere(document.path)
                stored = None if is_here else partial(_stored_tables, collection, document)
                yield Source(
                    Path(document.path), document.file, collection.name, document.passage_ids.start, stored
                )
    for name in settings.databases:
        path = settings.home / Path(name).expanduser()
        if not within or matches(path.as_posix(), within):
            yield Source(path, path.name)


def _stored_tables(collection: Collection, document: StoredDocument) -> list[tuple[str, Table]]:
    """A workbook's sheets are its sections."""
    sections, found = collection.sections([document.id]).get(document.id, []), []
    for each in collection.tables([document.id]).get(document.id, []):
        sheet = sections[each.section].heading or Path(document.path).stem
        found.append((sheet, Table(each.header, each.rows, caption=each.caption.partition("\n")[0])))
    return found


def _spreadsheets(collection: Collection) -> list[tuple[StoredDocument, set[str]]]:
    """Each with the terms of its name and its header, which the keyword index doesn't split at capitals."""
    sheets = [each for each in collection.documents.values() if each.file.lower().endswith(SPREADSHEETS)]
    openings = collection.passages(id for each in sheets for id in each.passage_ids[:2]).values()
    tables = [each for each in openings if each.passage.kind == "table"]
    headers = {each.document_id: each.passage.text.partition("\n")[0] for each in reversed(tables)}
    return [(each, set(name_terms(f"{Path(each.file).stem} {headers.get(each.id, '')}"))) for each in sheets]
