"""Review tables that last: each is filled by `each`, and keeps a person's corrections through every rerun."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime

from researcher.clauses.measures import measure_of
from researcher.core.call import current_call
from researcher.core.errors import Missing, UsageError
from researcher.core.playbook import Column, Playbook
from researcher.core.requests import Options, checked_question
from researcher.core.results import Answer
from researcher.export.review import Review, ReviewRow, shown
from researcher.resources import Resources
from researcher.retrieval.per_document import documents_in
from researcher.service.asking_each import fill, relations
from researcher.service.desk.corrections import Correction, basis_of, judged, records_of, standing
from researcher.service.exporting import review_file
from researcher.service.playbooks import checked_playbook, of_questions, ours
from researcher.store.notebook import Cell, Mark, ReviewPlan, Row

__all__ = ["Cells", "Correction", "ReviewPlan", "Reviews", "Table"]

_UNFILLED = Answer(run="", question="", status="planned", short="Not filled")


@dataclass(frozen=True, slots=True)
class TableRow:
    id: int
    collection: str
    document: int
    file: str
    notes: Sequence[str]


@dataclass(frozen=True, slots=True)
class Cells:
    cells: Sequence[Cell]
    last: int  # ask for those after it next time


@dataclass(frozen=True, slots=True)
class Table:
    id: int
    plan: ReviewPlan
    rows: Sequence[TableRow]
    filled: Cells
    corrections: Sequence[Correction]


class Reviews:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources

    def plans(self) -> dict[int, ReviewPlan]:
        return self._resources.notebook.reviews.plans()

    def plan(self, id: int) -> ReviewPlan:
        if not (plan := self.plans().get(id)):
            raise Missing("that table has been deleted.")
        return plan

    def create(self, title: str, playbook: str | None, questions: Sequence[str], options: Options) -> int:
        named = ours(playbook) if playbook else Playbook("Review", ())
        own = of_questions(questions).columns if any(map(str.strip, questions)) else ()
        if not (columns := (*named.columns, *own)):
            raise UsageError("a table needs questions. Choose a playbook, or write one a line.")
        collections = self._resources.library().for_question(options.collections, current_call().report)
        if not documents_in(collections, options.within):
            raise UsageError("there are no documents to ask. Add some in the library, or choose others.")
        plan = ReviewPlan(
            title=" ".join(title.split()) or named.title,
            columns=_checked(columns),
            collections=tuple(each.name for each in collections),
            within=options.within,
            as_of=options.as_of,
            model=options.model,
            ran_on=date.today(),
        )
        return self._resources.notebook.reviews.add(plan)

    def add_column(self, id: int, question: str, name: str) -> None:
        plan, question = self.plan(id), checked_question(question)
        columns = _checked((*plan.columns, Column(" ".join(name.split()) or question, question)))
        self._resources.notebook.reviews.replan(id, replace(plan, columns=columns))

    def drop_column(self, id: int, name: str) -> None:
        plan = self.plan(id)
        if not (columns := tuple(each for each in plan.columns if each.name != name)):
            raise UsageError("a table needs one question. Add another first, or delete the table.")
        self._resources.notebook.reviews.replan(id, replace(plan, columns=columns))

    def delete(self, id: int) -> None:
        self._resources.notebook.reviews.delete(id)

    def arrange(self, id: int) -> None:
        """Before a run: a row for each document there is now. A row follows its document through a move."""
        plan, kept = self.plan(id), self._resources.notebook.reviews
        library, old = self._resources.library(), kept.rows(id)
        records = records_of(library, old)
        renamed = {row.path: records[row.id].path for row in old if row.id in records}
        plan = replace(plan, within=tuple(renamed.get(each, each) for each in plan.within))
        now = documents_in(library.for_question(plan.collections), plan.within)
        paths = {(each.name, document.path) for each, document in now}
        by_path = {(row.collection, row.path): row.id for row in old}
        moved = {(x.collection, x.document_id): x.id for x in old if (x.collection, x.path) not in paths}
        rows = [
            Row(by_path.get((c.name, d.path)) or moved.get((c.name, d.id), 0), c.name, d.id, d.path, d.file)
            for c, d in now
        ]
        kept.arrange(id, rows)
        kept.replan(id, replace(plan, ran_on=date.today()))

    def run(self, id: int) -> None:
        plan, kept = self.plan(id), self._resources.notebook.reviews
        rows = {(row.collection, row.path): row.id for row in kept.rows(id)}
        digests = {n: x.digest for n, x in records_of(self._resources.library(), kept.rows(id)).items()}
        options = Options(
            collections=plan.collections, within=plan.within, as_of=plan.as_of, model=plan.model
        )
        for each in fill(self._resources, Playbook(plan.title, plan.columns), options, current_call().report):
            answer = each.answer
            measure = measure_of(answer.short, plan.ran_on) if answer.short else None
            row = rows.get((each.collection.name, each.document.path), 0)
            cell = Cell(
                row,
                each.column.name,
                shown(replace(answer, confidence=None)),  # the page shows doubt in its own way
                answer.confidence,
                bool(answer.sources),
                measure.unit if measure else None,
                measure.low if measure else None,
                basis_of(answer),
                digests.get(row) or "",
            )
            kept.fill(cell, answer)

    def table(self, id: int) -> Table:
        plan, library, kept = self.plan(id), self._resources.library(), self._resources.notebook.reviews
        rows, filled, held = kept.rows(id), self.cells(id, 0), {each.name: each for each in library.own()}

        records = records_of(library, rows)
        stale = {x.row for x in filled.cells if x.row in records and x.digest != records[x.row].digest}

        def notes(row: Row) -> list[str]:
            if row.collection in held and (document := held[row.collection].documents.get(row.document_id)):
                related = relations(held[row.collection], document, plan.within)
                return [*related, *["changed since it was read"] * (row.id in stale)]
            return ["no longer in the library"]

        bases = {(cell.row, cell.column): cell.basis for cell in filled.cells}
        return Table(
            id,
            plan,
            [TableRow(row.id, row.collection, row.document_id, row.file, notes(row)) for row in rows],
            filled,
            standing(records, kept.marks(id), bases, plan.ran_on),
        )

    def cells(self, id: int, after: int) -> Cells:
        return Cells(*self._resources.notebook.reviews.cells(id, after))

    def answer(self, id: int, row: int, column: str) -> Answer:
        return self._cell(id, row, column)[2]

    def correct(self, id: int, row: int, column: str, value: str | None, remark: str) -> Correction:
        """With no value, it is ticked as checked."""
        own, cell, _ = self._cell(id, row, column)
        value, at = (
            " ".join((value or "").split()) or None,
            datetime.now().astimezone().isoformat("T", "seconds"),
        )
        self._resources.notebook.reviews.mark(
            mark := Mark(row, column, value, remark.strip(), at, cell.digest, cell.basis)
        )
        records = records_of(self._resources.library(), [own])
        return standing(records, [mark], {(row, column): cell.basis}, self.plan(id).ran_on)[0]

    def uncorrect(self, id: int, row: int, column: str) -> None:
        self._resources.notebook.reviews.unmark(self._row(id, row).id, column)

    def exported(self, id: int, suffix: str) -> bytes:
        table, answers = self.table(id), self._resources.notebook.reviews.answers(id)
        plan, marks = table.plan, {(each.row, each.column): each for each in table.corrections}
        rows = [
            ReviewRow(
                f"{row.collection}: {row.file}" if len(plan.collections) > 1 else row.file,
                row.notes,
                [judged(answers.get(key, _UNFILLED), marks.get(key)) for key in keys],
            )
            for row in table.rows
            for keys in [[(row.id, column.name) for column in plan.columns]]
            if any(key in answers or key in marks for key in keys)
        ]
        if not rows:
            raise UsageError("no cell is filled yet. Run the table, and export it then.")
        unfinished = len(table.rows) - len(rows)
        return review_file(
            Review(plan.title, plan.as_of or plan.ran_on, plan.columns, rows, unfinished), suffix
        )

    def _row(self, id: int, row: int) -> Row:
        if not (found := [each for each in self._resources.notebook.reviews.rows(id) if each.id == row]):
            raise Missing("that row is no longer in the table.")
        return found[0]

    def _cell(self, id: int, row: int, column: str) -> tuple[Row, Cell, Answer]:
        if column not in (each.name for each in self.plan(id).columns):
            raise Missing("that question is no longer in the table.")
        own, unfilled = self._row(id, row), Cell(row, column, "", None, False, None, None, "", "")
        found = self._resources.notebook.reviews.cell(row, column)
        return own, *(found or (unfilled, replace(_UNFILLED, question=column, file=own.file)))


def _checked(columns: tuple[Column, ...]) -> tuple[Column, ...]:
    names = [column.name for column in columns]
    if twice := [name for name in names if names.count(name) > 1]:
        raise UsageError(f"the table has a column named {twice[0]!r} already. Give this one another name.")
    return checked_playbook(Playbook("Review", columns), "the table").columns
