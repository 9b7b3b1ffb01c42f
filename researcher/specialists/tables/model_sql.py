"""SQL from the chat model, for a question that fits a table but not the planner's rules."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from researcher.core.events import Reporter
from researcher.tables.records.sql import schema_for
from researcher.tables.records.workbook import QueryFailed, Rows, Sheet, Workbook

if TYPE_CHECKING:
    from researcher.models.chat import ChatModel

_INSTRUCTIONS = (
    "Write one SQLite SELECT statement that answers the question from the tables. Use only their columns, "
    "put names in double quotes, match a part of a text with LIKE, and name each result with AS. "
    'Reply in JSON. If the tables cannot answer the question, reply {"sql": ""}.'
)
_SHAPE = {"type": "object", "properties": {"sql": {"type": "string"}}, "required": ["sql"]}
_ATTEMPTS = 2


def written_query(
    question: str, book: Workbook, sheets: Sequence[Sheet], model: "ChatModel", report: Reporter
) -> tuple[str, Rows] | None:
    """None if the model declines or its query finds nothing. `QueryFailed` if it can't be made to run."""
    prompt = "\n".join([*map(schema_for, sheets), f"Question: {question}"])
    turns: list[tuple[str, str]] = []
    while True:
        reply = model.complete(
            _INSTRUCTIONS, prompt, report, max_tokens=250, schema=_SHAPE, examples=turns
        ).text
        try:
            if not (sql := _sql_in(reply)):
                return None
            found = book.query(sql)
            if not found.tables:
                raise QueryFailed("the query reads no table")  # then its figure is the model's own
            return (sql, found) if any(cell is not None for row in found.rows for cell in row) else None
        except QueryFailed as error:
            turns.append((prompt, reply))
            if len(turns) == _ATTEMPTS:
                raise
            prompt = f"That failed: {error}. Correct it."


def _sql_in(reply: str) -> str:
    try:
        return str(json.loads(reply)["sql"]).strip().rstrip(";")
    except (ValueError, KeyError, TypeError):
        raise QueryFailed("the reply holds no query") from None
