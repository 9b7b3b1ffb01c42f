"""A table of records as the picker is shown it: its columns, and the values that a question may mean."""

import re
from dataclasses import dataclass

from researcher.language.words import content_terms, words
from researcher.tables.picking.views import ROOM, Span, Tokenize, View
from researcher.tables.records.workbook import Column, Sheet

_FEW = 14  # so many values are all shown, since a question may have other words for one
_NEAREST, _EXAMPLES = 8, 2
_NAME, _VALUE, _PREFIX = 12, 14, 4
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|_")


@dataclass(frozen=True, slots=True)
class RecordView:
    view: View
    values: dict[tuple[int, str], Span]  # by their column


def record_view(tokenize: Tokenize, sheet: Sheet, place: str, question: str) -> RecordView:
    view, values = View(tokenize), {}
    view.add(view.tokens(f"records of {_HUMP.sub(' ', place)}", 2 * _NAME), "\n")
    asked = {term[:_PREFIX] for term in content_terms(question)}
    for n, column in enumerate(sheet.columns):
        if len(view.ids) < ROOM - 2 * _NAME:
            view.columns[n] = view.add(
                view.tokens(f"{_HUMP.sub(' ', column.name)} ({column.kind})", _NAME), ":"
            )
            room = (ROOM - len(view.ids)) * 2 // (len(sheet.columns) - n + 1) - _NAME
            for value in _shown(column, asked) if column.kind == "text" else _named(column, question):
                if (room := room - len(ids := view.tokens(value, _VALUE)) - 1) >= 0:
                    values[n, value] = view.add(ids, ",")
            view.add([], "\n")
    return RecordView(view, values)


def _shown(column: Column, asked: set[str]) -> list[str]:
    """Those that share the most with the question come first, so that they are the last to be cut."""
    shared = {
        value: len(asked.intersection(term[:_PREFIX] for term in content_terms(value[:200])))
        for value in column.values
    }
    ranked = sorted(shared, key=lambda value: -shared[value])
    if len(ranked) <= _FEW:
        return ranked
    return ranked[: min(_NEAREST, _EXAMPLES + sum(map(bool, shared.values())))]


def _named(column: Column, question: str) -> list[str]:
    """A number may stand for a thing, as a year or an id does."""
    return sorted(set(words(question)).intersection(column.values))
