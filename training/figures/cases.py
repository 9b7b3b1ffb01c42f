"""Questions on documents that the encoders were not tuned on, as files to index and answers to check."""

import csv
import io
import math
import random
import re
import tarfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from researcher.answer.figures.records import run_query
from researcher.answer.finding import Finding
from researcher.core.evidence import Evidence
from researcher.language.words import words
from researcher.tables.arithmetic import NoValue
from researcher.tables.cells import Cell
from researcher.tables.formulas.measures import measures_for
from researcher.tables.formulas.parsing import NoFormula, from_question
from researcher.tables.formulas.solving import Missing, Solver, Wanted
from researcher.tables.formulas.tagging import Token
from researcher.tables.grid import Grid
from researcher.tables.picking.picker import Pick
from researcher.tables.picking.results import result_of
from training.figures.examples import cells_of, is_held_out
from training.figures.records import planned_as_labelled, record_blocks
from training.figures.skeletons import Statement, skeletons
from training.figures.templates import Piece, asked, by_kind, periods, text_of, with_asides
from training.figures.written import written_blocks
from training.labels import FOLDER, FOR_THE_DECISION, flat, holds, rows
from training.reading.cases import labelled_cases

_YEAR, _ASKED_OF_A_REPORT = 2023, 12
_MEASURES = (
    *("gross margin", "operating margin", "net margin", "current ratio", "quick ratio", "free cash flow"),
    *("return on assets", "ROE", "EBITDA", "DSO", "inventory turnover", "payout ratio", "working capital"),
)
chance = random.Random(0)


@dataclass(frozen=True, slots=True)
class Case:
    collection: str
    kind: str
    question: str
    answer: str | None  # None where nothing answers
    within: tuple[str, ...] = ()
    quote: str = ""  # where the line is what counts, as it is for a reader
    wanted: Wanted | None = None  # of a formula's operand, which is asked for alone

    def is_right(self, finding: Finding) -> bool:
        if self.answer is None or not finding.lines:
            return self.answer is None and not finding.lines
        short, line = finding.short or "", finding.lines[0]
        if self.quote and line.source.kind != "table":
            return holds(line.text, self.quote) and (
                not finding.is_clause or _says(self.answer, short or line.plain)
            )
        return _says(self.answer, short or line.plain * finding.is_whole)


def _says(answer: str, short: str) -> bool:
    figures = [
        re.match(r"\W{0,3}?([-(]?)\D{0,3}(\d[\d,]*(?:\.\d+)?)(?![\d/:-])", each) for each in (answer, short)
    ]
    if figures[0] and figures[1] and len(answer.split()) < 4:
        one, other = (float(x[2].replace(",", "")) * (-1 if x[1] else 1) for x in figures if x)
        return math.isclose(one, other, rel_tol=0.005, abs_tol=0.051 if "%" in short else 0.006)
    wanted, got = set(words(answer)), set(words(short))
    is_like = len(wanted) > 4 and 2 * len(wanted & got) >= 0.6 * (len(wanted) + len(got))
    return is_like or (flat(answer) in flat(short) and len(short) < len(answer) + 40)


def cases(work: Path, public: Path) -> tuple[list[Path], list[Case]]:
    """The folders, each with its docs/, and the questions."""
    made = {
        "public": _public(work / "public" / "docs", public),
        "written": _written(work / "written" / "docs"),
    }
    made |= {"records": _records(work / "records" / "docs"), "reports": _reports(work / "reports" / "docs")}
    for name in made:
        (work / name / "docs").mkdir(parents=True, exist_ok=True)
    found = [case for each in made.values() for case in each] + list(_organisations())
    return [*(work / name for name in made), *(FOLDER / name for name in FOR_THE_DECISION)], found


def _public(docs: Path, public: Path) -> Iterator[Case]:
    with tarfile.open(public / "figures" / "docs.tar.xz") as archive:
        archive.extractall(docs, [x for x in archive if is_held_out(Path(x.name).name)], filter="data")
    for row in rows(public / "figures" / "questions.jsonl"):
        if is_held_out(row["in"]):
            yield Case("public", row["kind"], row["question"], row["answers"][0], (row["in"],))


def _written(docs: Path) -> Iterator[Case]:
    for n, block in enumerate(each for each in written_blocks() if is_held_out(each.place)):
        table = [cells_of(line) for line in block.lines if line.startswith("|")]
        text = [line for line in block.lines if not line.startswith("|")]
        (docs / f"{n}.md").write_text(_markdown(block.place, text, table), "utf-8")
        for each in (x for x in block.examples if x.operation != "none" and chance.random() < 0.6):
            first, second = (
                tuple(filter(None, (each.source.cell(*at) for at in x))) for x in (each.first, each.second)
            )
            with suppress(NoValue):
                answer = (
                    result_of(Pick(1, each.operation, first, second, each.averaged)).short if first else None
                )
                yield Case("written", each.kind or "missing", each.question, answer, (f"{n}.md",))


def _records(docs: Path) -> Iterator[Case]:
    for records, queries in (each for each in record_blocks() if is_held_out(each[0].sheet.name)):
        csv.writer(text := io.StringIO()).writerows([records.table.header, *records.table.rows])
        (docs / (file := f"{records.sheet.name}.csv")).write_text(text.getvalue(), "utf-8")
        for query in (each for each in queries if chance.random() < 0.5):
            if (kind := query.choices["query"]) == "none":
                yield Case("records", kind, query.question, None, (file,))
            elif (plan := planned_as_labelled(query)) and (
                found := run_query(plan, records, Evidence(text="", file=file))
            ):
                yield Case("records", kind, query.question, found.short or found.lines[0].text, (file,))


def _reports(docs: Path) -> Iterator[Case]:
    ways, measures = by_kind("items"), measures_for(None)
    held_out = [each for each in skeletons(_YEAR, chance) if is_held_out(each[0])]
    for firm, statements in [*held_out, *skeletons(_YEAR, chance, "unseen_reports")]:
        parts = [
            _markdown(f"{firm} > {x.place}", x.caption.split("\n"), [x.header, *x.rows]) for x in statements
        ]
        (docs / f"{firm} {_YEAR}.md").write_text(
            "\n".join(x.partition("\n")[2] if n else x for n, x in enumerate(parts)), "utf-8"
        )
        for key in ways:
            name = chance.choice((key, chance.choice(ways[key][:6]), chance.choice(ways[key])))
            wanted = Wanted(name, str(_YEAR - (chance.random() < 0.3)), firm.split()[0])
            found = _stated(wanted, {name: key}, statements)
            yield Case("reports", "operand", str(wanted), found and found[1].text, wanted=wanted)
        for _ in range(_ASKED_OF_A_REPORT):
            kind, keys = (
                chance.choice(("cell", "cell", "cell", "growth", "average", "percent")),
                chance.sample(list(ways), 2),
            )
            names = [chance.choice(ways[key]) for key in keys]
            names[0] = chance.choice(_MEASURES) if kind == "cell" and chance.random() < 0.5 else names[0]
            slots = {slot: [Piece(name, "item")] for slot, name in zip("AB", names, strict=True)}
            slots |= periods([_YEAR], chance) | periods([_YEAR - 1, _YEAR], chance)
            pieces = (
                asked(kind, slots | {"owner": [Piece(firm.split()[0], "owner")]}, chance, ["owner"]) or []
            )
            if not any(each.role == "period" for each in pieces):
                continue
            tokens = [Token(x.role, x.text, is_whole=x.is_whole) for x in pieces if x.role]
            known = dict(zip(names, keys, strict=True)) if names[0] not in _MEASURES else {}
            question = text_of(with_asides(pieces, names, chance) if chance.random() < 0.3 else pieces)
            try:
                solver = Solver(from_question(tokens), measures, lambda x: _stated(x, known, statements))  # noqa: B023
                worked = solver.solved()
                yield Case(
                    "reports",
                    kind,
                    question,
                    worked.cells[0].shown if worked.is_one_figure else worked.shown(),
                )
            except Missing:
                yield Case("reports", "missing", question, None)
            except (NoValue, NoFormula):
                continue


def _stated(wanted: Wanted, known: dict[str, str], statements: list[Statement]) -> tuple[float, Cell] | None:
    key, year = (
        known.get(wanted.name) or next(iter(wanted.also), wanted.name),
        re.findall(r"\d\d\b", wanted.period),
    )
    for each in (x for x in statements if key in x.keys):
        grid = Grid(each.header, each.rows, each.caption)
        cells = (
            grid.cell(n, k)
            for n, row in enumerate(grid.rows)
            if row.line == each.keys[key]
            for k in row.cells
            if k
        )
        if found := [
            x for x in cells if x and x.amount and not x.amount.unit and x.years == (2000 + int(year[-1]),)
        ]:
            return 1.0, found[0]
    return None


def _organisations() -> Iterator[Case]:
    for name in FOR_THE_DECISION:
        for case in labelled_cases(FOLDER / name):
            is_tabular = case["kind"] == "table" or "|" in case.get("near", "")
            if case["kind"] not in ("bridge", "chained") and chance.random() < (0.7 if is_tabular else 0.3):
                answer = case.get("answer", "") if case["quotes"] else None
                yield Case(name, f"own {case['kind']}", case["question"], answer, quote=case.get("quote", ""))


def _markdown(place: str, text: list[str], table: list[tuple[str, ...]]) -> str:
    title, *headings = place.split(" > ")
    width = max(map(len, table), default=0)
    lines = [f"| {' | '.join([*row, *[''] * (width - len(row))])} |" for row in table]
    lines[1:1] = ["|" + " --- |" * width] * bool(table)
    return "\n\n".join(
        [f"# {title}", *(f"{'#' * (n + 2)} {x}" for n, x in enumerate(headings)), *text, "\n".join(lines), ""]
    )
