"""Notes. No search reads them, so they are never evidence."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from researcher.core.errors import Missing, UsageError
from researcher.core.evidence import Evidence
from researcher.core.results import Answer
from researcher.export.blocks import Block, Heading, Quotation, Text, place_of, quotations
from researcher.language.words import content_terms, terms
from researcher.resources import Resources
from researcher.service.desk.listing import AT_ONCE, Listing
from researcher.service.exporting import page_file
from researcher.store.notebook import Note

__all__ = ["Note", "Notes"]


class Notes:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources

    def find(self, query: str, offset: int) -> Listing[Note]:
        return Listing(*self._resources.notebook.notes.find(_wanted(query), offset, AT_ONCE))

    def add(self, remark: str, answer: Answer | None, passage: Evidence | None) -> Note:
        if (answer is None) == (passage is None):
            raise UsageError("a note keeps an answer or a passage. Give one of them.")
        at = datetime.now().astimezone().isoformat(timespec="seconds")
        return self._resources.notebook.notes.add(Note(0, at, remark.strip(), answer, passage))

    def reword(self, id: int, remark: str) -> Note:
        if not (note := self._resources.notebook.notes.get(id)):
            raise Missing("that note has been deleted.")
        self._resources.notebook.notes.reword(note := replace(note, remark=remark.strip()))
        return note

    def delete(self, id: int) -> None:
        self._resources.notebook.notes.delete(id)

    def exported(self, query: str, suffix: str) -> bytes:
        notes, _ = self._resources.notebook.notes.find(_wanted(query))
        return page_file([Heading("Notes", 0), *(x for note in notes for x in _blocks(note))], suffix)


def _wanted(query: str) -> list[str]:
    return content_terms(query) or terms(query)


def _blocks(note: Note) -> Iterator[Block]:
    answer, passage = note.answer, note.passage
    yield Heading(
        answer.resolved_question or answer.question if answer else passage.origin if passage else ""
    )
    yield Text(f"Kept on {note.at[:10]}.", is_aside=True)
    yield from (Text(line) for line in note.remark.split("\n") if line.strip())
    if passage:
        yield Quotation(passage.text, place_of(passage))
    if answer and answer.headline:
        yield Text(answer.headline, is_strong=True)
    if answer:
        yield from list(quotations(replace(answer, file=None))) or [Quotation(answer.answer, "")]
