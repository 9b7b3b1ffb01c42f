"""Notes."""

from typing import Literal

from researcher.core.evidence import Evidence
from researcher.core.results import Answer
from researcher.server.endpoints import Id, Remark, Routes, Visit, Words
from researcher.server.replies import Download
from researcher.service.desk.listing import Listing
from researcher.service.desk.notes import Note

route = Routes("/page")


@route("GET /notes")
def list_notes(on: Visit, q: Words = "", offset: Id = 0) -> Listing[Note]:
    return on.desk.notes.find(q, offset)


@route("POST /notes")
def keep_a_note(
    on: Visit, remark: Remark = "", answer: Answer | None = None, passage: Evidence | None = None
) -> Note:
    return on.desk.notes.add(remark, answer, passage)


@route("PUT /notes/{id}")
def reword_a_note(on: Visit, id: Id, remark: Remark) -> Note:
    return on.desk.notes.reword(id, remark)


@route("DELETE /notes/{id}")
def delete_a_note(on: Visit, id: Id) -> None:
    on.desk.notes.delete(id)


@route("GET /notes/file")
def export_notes(on: Visit, format: Literal["docx", "md", "html"], q: Words = "") -> Download:
    return Download("Notes", f".{format}", on.desk.notes.exported(q, f".{format}"))
