"""A document's stored tables, each with its passages and with what stands above it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from textwrap import shorten

from researcher.core.document import PlacedTable
from researcher.core.evidence import Evidence
from researcher.language.dates import years_in
from researcher.language.words import content_terms
from researcher.store.collection import Collection
from researcher.tables.grid import Grid

LONG = 150  # rows; of a longer table, only those that a search found are looked at
_MOST_KEPT = 32  # documents
_LEAD, _TITLE = 400, 45  # characters


@dataclass(eq=False)
class Shelved:
    document_id: int
    table: PlacedTable
    place: str  # its document's title, and its headings
    caption: str
    passage_ids: list[int]
    remembered: dict[object, object] = field(default_factory=dict)  # what has been worked out from it

    @cached_property
    def grid(self) -> Grid:
        return Grid(self.table.header, self.table.rows[:LONG], self.caption)

    def grid_near(self, found: Sequence[Evidence]) -> Grid:
        if len(self.table.rows) <= LONG:
            return self.grid
        lines = {
            line for each in found if each.passage_id in self.passage_ids for line in each.text.split("\n")
        }
        return Grid(
            self.table.header, [x for x in self.table.rows if " | ".join(x) in lines][:LONG], self.caption
        )

    @cached_property
    def labels(self) -> list[frozenset[str]]:
        return [label_terms(row[0]) for row in self.table.rows[:LONG] if row]

    @cached_property
    def years(self) -> set[int]:
        """Those that head its columns."""
        return {year for column in self.grid.columns[1:] for year in years_in(" ".join(column))}

    def passage_with(self, collection: Collection, line: str) -> Evidence:
        own = collection.evidence(self.passage_ids)
        return next((each for each in own if line in each.text.split("\n")), own[0])


def label_terms(label: str) -> frozenset[str]:
    """Less what it has in brackets, such as "(loss)" or a note's number."""
    return frozenset(content_terms(re.sub(r"\([^()]*\)", " ", label)) or content_terms(label))


def tables_of(collection: Collection, document_id: int) -> list[Shelved]:
    kept = collection.cached(_kept)
    if (found := kept.get(document_id)) is None:
        if len(kept) >= _MOST_KEPT:
            kept.clear()
        found = kept[document_id] = _shelved(collection, document_id)
    return found


def table_at(collection: Collection, source: Evidence) -> Shelved | None:
    tables = tables_of(collection, source.document_id or 0)
    return next((each for each in tables if source.passage_id in each.passage_ids), None)


def _kept(collection: Collection) -> dict[int, list[Shelved]]:
    return {}


def _shelved(collection: Collection, document_id: int) -> list[Shelved]:
    if not (tables := collection.tables([document_id]).get(document_id)):
        return []
    document, passages = collection.documents[document_id], collection.passages_of(document_id)
    places = defaultdict(list)
    for n, each in enumerate(passages):
        if each.passage.table is not None:
            places[each.passage.table].append(n)
    found = []
    for number, own in places.items():
        first, above = passages[own[0]].passage, passages[max(0, own[0] - 1)].passage
        # The sentence that introduces a table often gives its units.
        is_lead = above.kind == "text" and above.page == first.page and above.section == first.section
        lead = above.text.removesuffix(tables[number].caption).strip().rpartition("\n")[2] if is_lead else ""
        caption = "\n".join(filter(None, [lead[-_LEAD:], tables[number].caption]))
        place = " > ".join(
            dict.fromkeys([shorten(document.title, _TITLE, placeholder=""), *first.headings[-2:]])
        )
        found.append(Shelved(document_id, tables[number], place, caption, [passages[n].id for n in own]))
    return found
