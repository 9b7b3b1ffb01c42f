"""The tables specialist: the engine does the arithmetic, and the evidence is the query and its rows."""

from researcher.specialists.contract import Specialist, Worker
from researcher.specialists.tables.cues import ANY_CUE


def _build() -> Worker:
    from researcher.specialists.tables.querying import TablesWorker

    return TablesWorker()


TABLES = Specialist(
    name="tables",
    description="Counts, sums, filters and comparisons over spreadsheets and SQLite files",
    build=_build,
    examples=("How many orders are still open?", "What is the total cost by department?"),
    cues=ANY_CUE,
    tools=("workspace", "model"),
    tier="reasoning",
)
