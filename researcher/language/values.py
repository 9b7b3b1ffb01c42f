"""The values that a sentence states: its dates, times of day and quantities, less the numbers of clauses."""

import re
from dataclasses import dataclass, field

from researcher.language.dates import find_dates
from researcher.language.quantities import find_quantities
from researcher.language.references import find_references
from researcher.language.words import blanked

_CLOCK = re.compile(r"\b\d\d?(?::\d\d(?:\s?[ap]\.?m\b)?|(?:\.\d\d)?\s?[ap]\.?m\b)", re.IGNORECASE)
_NO_VALUE = re.compile(
    r"^\W{0,3}(?:\d{1,3}(?:\.\d{1,3})+\.?|\d{1,3}[.)])\s(?![|%])"  # the sentence's own number
    r"|\b(?:No\.|[Vv]ersion)\s?\d+|\b[A-Z]{1,8}(?:[-_/][A-Z\d]+)*[-_/]\d+\b"
)


@dataclass(frozen=True, slots=True)
class Value:
    """Equal to another that says the same in another spelling."""

    kind: str  # "date", "time", or a kind of quantity
    value: object
    unit: str
    start: int = field(compare=False)
    end: int = field(compare=False)


def find_values(text: str) -> list[Value]:
    """In reading order."""
    taken = [match.span() for match in _NO_VALUE.finditer(text)]
    taken += [(reference.start, reference.end) for reference in find_references(text)]
    text = blanked(text, taken)
    with_units = {(q.start, q.end) for q in find_quantities(text) if q.kind != "number"}
    found = [Value("time", re.sub(r"\W", "", m[0].lower()), "", *m.span()) for m in _CLOCK.finditer(text)]
    text = blanked(text, [(value.start, value.end) for value in found])
    found += [
        Value("date", d.first, d.precision, d.start, d.end)
        for d in find_dates(text)
        if d.precision != "year" or not any(start <= d.start < end for start, end in with_units)
    ]
    text = blanked(text, [(value.start, value.end) for value in found])
    found += [Value(q.kind, q.value, q.unit, q.start, q.end) for q in find_quantities(text)]
    return sorted(found, key=lambda value: value.start)
