"""A stored table as records, and a query's result as a finding."""

from dataclasses import replace
from pathlib import Path

from researcher.answer.finding import Finding
from researcher.core.document import Table
from researcher.core.errors import UnreadableFile
from researcher.core.evidence import Evidence
from researcher.language.lines import Line
from researcher.retrieval.figures.shelf import Shelved
from researcher.tables.picking.queries import Planned
from researcher.tables.records.running import run_plan
from researcher.tables.records.sheets import SPREADSHEETS, Records
from researcher.tables.records.workbook import QueryFailed

_LEAST_ROWS = 2


def records_of(shelved: Shelved, source: Evidence, encoding: str | None = None) -> Records | None:
    """None for a table whose columns are periods, or that has no header."""
    table, path = shelved.table, Path(source.path or "")
    if (
        not any(table.header)
        or len(table.rows) < _LEAST_ROWS
        or shelved.years
        or any(len(x) > 1 for x in shelved.grid.columns)
    ):
        return None
    is_a_sheet = path.suffix.lower() in SPREADSHEETS and path.is_file()
    key = Records, path.stat().st_mtime_ns if is_a_sheet else 0
    if not isinstance(records := shelved.remembered.get(key), Records):
        name = table.caption.partition("\n")[0] or (
            path.stem if is_a_sheet else source.heading or source.title
        )
        try:
            records = (
                _from_disk(shelved, path, name, encoding)
                if is_a_sheet
                else Records(Table(table.header, table.rows), name)
            )
        except (UnreadableFile, QueryFailed):
            return None
        shelved.remembered = {key: records}
    return records


def _from_disk(shelved: Shelved, path: Path, name: str, encoding: str | None) -> Records:
    """What is stored is rounded as it is displayed, and a sum needs the whole values."""
    from researcher.ingest.reading import read_tables, usual_mark

    stored = shelved.table
    alike = [table for _, table in read_tables(path, encoding) if table.header == stored.header]
    if len(alike) > 1:
        alike = [
            table for table in alike if [row[0] for row in table.rows] == [row[0] for row in stored.rows]
        ]
    if len(alike) != 1:
        raise UnreadableFile("it has changed.")
    return Records(alike[0], name, usual_mark(path, encoding))


def run_query(planned: Planned, records: Records, source: Evidence) -> Finding | None:
    file = (source.file or "").rpartition("/")[2]
    name = file if records.sheet.name == Path(file).stem else f"{records.sheet.name} of {file}"
    try:
        ran = run_plan(planned.plan, records.book, records.typed, name)
    except QueryFailed:
        return None
    short, lead = ran.short, ""
    if planned.shown and ran.found and ran.found.count == len(ran.found.rows):
        column = records.typed.header.index(planned.shown)
        # As the table has them, where a typed date or amount would be in another form.
        written = {
            row: records.table.rows[n][column]
            for row, n in zip(records.typed.rows, records.typed.positions, strict=True)
            if column < len(records.table.rows[n])
        }
        values = list(dict.fromkeys(filter(None, map(written.get, ran.found.rows))))
        short, lead = (
            values[0] if len(values) == 1 else None,
            f"{planned.shown}: {'; '.join(values)}. " * bool(values),
        )
    result = replace(
        source, kind="table", role="result", text=lead + ran.text, short=short, passage_id=None, form="text"
    )
    return Finding([Line(result, result.text.partition("\n")[0])], short=short, is_whole=True)
