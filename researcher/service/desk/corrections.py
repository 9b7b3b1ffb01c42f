"""A person's marks on a table: whether each still stands, and how it shows in an export."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from datetime import date
from pathlib import Path

from researcher.clauses.measures import Measure, measure_of
from researcher.core.results import Answer
from researcher.export.review import Judged
from researcher.ingest.scanning import is_as_recorded
from researcher.store.library import Library
from researcher.store.notebook import Mark, Row
from researcher.store.records import FileRecord


@dataclass(frozen=True, slots=True)
class Correction:
    row: int
    column: str
    value: str | None  # None for a tick
    remark: str
    at: str
    flag: str | None  # why it needs another look
    measure: Measure | None  # what the value sorts by


def basis_of(answer: Answer) -> str:
    said = answer.short, [claim.text for claim in answer.claims]
    return hashlib.blake2b(repr(said).encode(errors="replace"), digest_size=12).hexdigest()


def records_of(library: Library, rows: Sequence[Row]) -> dict[int, FileRecord]:
    """Each row's file as it was last indexed, wherever it has moved to."""
    found: dict[int, FileRecord] = {}
    for collection in library.own():
        paths = {each.path for each in collection.documents.values()}
        now = {
            row.id: row.path if row.path in paths else collection.documents[row.document_id].path
            for row in rows
            if row.collection == collection.name
            and (row.path in paths or row.document_id in collection.documents)
        }
        records = collection.store.files(list(now.values())) if now else {}
        found |= {id: records[path] for id, path in now.items() if path in records}
    return found


def standing(
    records: Mapping[int, FileRecord], marks: Sequence[Mark], bases: Mapping[tuple[int, str], str], day: date
) -> list[Correction]:
    marked = ((row, records[row]) for row in {mark.row for mark in marks} & records.keys())
    on_disk = {row: not Path(x.path).exists() or is_as_recorded(x) for row, x in marked}

    def flag(mark: Mark) -> str | None:
        if mark.row not in records:
            return "the document is no longer in the library"
        if records[mark.row].digest != mark.digest or not on_disk[mark.row]:
            return "the document has changed since"
        return (
            None if bases.get((mark.row, mark.column)) == mark.basis else "the clause found has changed since"
        )

    return [
        Correction(x.row, x.column, x.value, x.remark, x.at, flag(x), measure_of(x.value or "", day))
        for x in marks
    ]


def judged(answer: Answer, correction: Correction | None) -> Answer:
    if not correction:
        return answer
    act = "checked" if correction.value is None else "corrected"
    verdict = (
        act
        + f", but {correction.flag}" * bool(correction.flag)
        + f": {correction.remark}" * bool(correction.remark)
    )
    cell = Judged(**{field.name: getattr(answer, field.name) for field in fields(answer)}, verdict=verdict)
    is_settled = correction.value is not None or not correction.flag
    return replace(
        cell, short=correction.value or cell.short, confidence=None if is_settled else cell.confidence
    )
