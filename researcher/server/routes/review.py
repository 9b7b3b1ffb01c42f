"""Review tables."""

from datetime import date
from typing import Literal

from researcher.core.playbook import Playbook
from researcher.core.requests import Options
from researcher.core.results import Answer
from researcher.server.endpoints import Id, Remark, Routes, Visit, Words
from researcher.server.jobs import Job
from researcher.server.replies import Download
from researcher.service.desk.reviews import Cells, Correction, ReviewPlan, Table
from researcher.service.playbooks import ours

route = Routes("/page")


@route("GET /playbooks")
def list_playbooks(on: Visit) -> dict[str, Playbook]:
    return {name: ours(name) for name in on.service.playbooks().playbooks}


@route("GET /reviews")
def list_tables(on: Visit) -> list[tuple[int, ReviewPlan]]:
    return list(on.desk.reviews.plans().items())


@route("POST /reviews")
def start_a_table(
    on: Visit,
    title: Words = "",
    playbook: str | None = None,
    questions: tuple[str, ...] = (),
    collections: tuple[str, ...] = (),
    within: tuple[str, ...] = (),
    as_of: date | None = None,
    model: str | None = None,
) -> int:
    options = Options(collections=collections, within=within, as_of=as_of, model=model)
    run_a_table(on, id := on.desk.reviews.create(title, playbook, questions, options))
    return id


@route("GET /reviews/{id}")
def open_a_table(on: Visit, id: Id) -> Table:
    return on.desk.reviews.table(id)


@route("DELETE /reviews/{id}")
def delete_a_table(on: Visit, id: Id) -> None:
    on.jobs.forget_all(str(id), "review")
    on.desk.reviews.delete(id)


@route("POST /reviews/{id}/run")
def run_a_table(on: Visit, id: Id) -> Job:
    on.jobs.forget_all(str(id), "review")
    on.desk.reviews.arrange(id)
    return on.jobs.start("review", str(id), lambda *_: on.desk.reviews.run(id))


@route("POST /reviews/{id}/columns")
def add_a_question(on: Visit, id: Id, question: str, name: Words = "") -> Job:
    on.desk.reviews.add_column(id, question, name)
    return run_a_table(on, id)


@route("DELETE /reviews/{id}/columns")
def drop_a_question(on: Visit, id: Id, name: Words) -> None:
    on.desk.reviews.drop_column(id, name)
    if on.jobs.running(str(id), "review"):
        run_a_table(on, id)


@route("GET /reviews/{id}/cells")
def new_cells(on: Visit, id: Id, after: Id) -> Cells:
    return on.desk.reviews.cells(id, after)


@route("GET /reviews/{id}/rows/{row}/cell")
def open_a_cell(on: Visit, id: Id, row: Id, column: Words) -> Answer:
    return on.desk.reviews.answer(id, row, column)


@route("PUT /reviews/{id}/rows/{row}/correction")
def correct_a_cell(
    on: Visit, id: Id, row: Id, column: Words, value: Words | None, remark: Remark = ""
) -> Correction:
    """With no value, it is ticked as checked."""
    return on.desk.reviews.correct(id, row, column, value, remark)


@route("DELETE /reviews/{id}/rows/{row}/correction")
def undo_a_correction(on: Visit, id: Id, row: Id, column: Words) -> None:
    on.desk.reviews.uncorrect(id, row, column)


@route("GET /reviews/{id}/file")
def export_a_table(on: Visit, id: Id, format: Literal["xlsx", "csv", "docx", "md"]) -> Download:
    return Download(on.desk.reviews.plan(id).title, f".{format}", on.desk.reviews.exported(id, f".{format}"))
