"""The few words of a clause that are its value: a date, a length of time, a place, the parties."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from researcher.clauses.finder import Candidate, Found
from researcher.clauses.kinds import ALIAS, KINDS
from researcher.language.dates import find_dates
from researcher.language.names import LEGAL_FORM
from researcher.language.quantities import find_quantities
from researcher.language.words import words
from researcher.models.weights import Features, chance_of, log_odds, weighed

_FORM_AFTER, _AROUND = re.compile(rf"(?:,? {LEGAL_FORM}\b\.?)+"), ' -,;:("“”'
_NAME_BEFORE = re.compile(r"(?<=[a-z,] )(?:[A-Z][a-z]+ )+$")
_NAME_AFTER = re.compile(r"(?: (?!Law|Court)[A-Z][a-z]+\b)+")


@dataclass(frozen=True, slots=True)
class Marked:
    text: str
    where: Candidate
    chance: float = 0.0


class Party(NamedTuple):
    name: str
    alias: str  # what the contract calls it, or nothing
    where: Candidate
    chance: float


def value_of(kind: str, lines: Sequence[Candidate], weights: dict[str, Any]) -> Marked | None:
    """None where the clause more likely gives none, as when it is blacked out or depends on an event."""
    odds = [(x, math.exp(weighed(weights["value"], features))) for x, features in options(kind, lines)]
    if not odds:
        return None
    # The same words in two places are one value.
    best, _ = max(odds, key=lambda pair: pair[1])
    own = sum(each for x, each in odds if words(x.text) == words(best.text))
    return Marked(best.text, best.where, own / (1 + sum(each for _, each in odds))) if own > 1 else None


def options(kind: str, lines: Sequence[Candidate]) -> list[tuple[Marked, Features]]:
    found = []
    for each in lines:
        text, parsed = each.line.plain, list(_parsed(each.line.plain, KINDS[kind].marked))
        runs = [
            (a, b) for _, a, b in each.spotted.marked(kind) if not any(a < y and x < b for x, y in parsed)
        ]
        for start, end in parsed + runs:
            marked = each.spotted.within(kind, start, end)
            if kind == "term" and each.spotted.within("start", start, end) > max(marked, 0):
                continue  # one date isn't both
            features = {
                "": 1.0,
                kind: 1.0,
                "marked": marked,
                "marked, behind by": each.spotted.peak(kind) - marked,
                "line": log_odds(each.chance),
                "unparsed": float((start, end) in runs and "words" not in KINDS[kind].marked),
            }
            start, end = _with_neighbours(text, start, end) if kind == "law" else (start, end)
            found.append((Marked(text[start:end].strip(" ,;:"), each), features))
    return found


def parties_in(found: Found) -> list[Party]:
    """Those of the best line if it names two, since titles and signature blocks only repeat them."""
    named = [list(_named_in(each)) for each in found.likely]
    if named and len({key for key, _ in named[0]}) > 1:
        named = named[:1]
    parties: dict[tuple[str, ...], Party] = {}
    for key, party in sorted((x for own in named for x in own), key=lambda pair: pair[1].where.position):
        parties.setdefault(key, party)
    return [
        party for key, party in parties.items() if party.alias or not any(set(key) < set(x) for x in parties)
    ]


def _named_in(candidate: Candidate) -> Iterator[tuple[tuple[str, ...], Party]]:
    """Each is known by the first alias after its name, unless another name comes before that."""
    text, aliases = candidate.line.plain, candidate.spotted.marked(ALIAS)
    runs = [
        (peak, *_whole_name(text, start, end)) for peak, start, end in candidate.spotted.marked("parties")
    ]
    names = [
        run
        for run in runs
        if any(map(str.isupper, text[run[1] : run[2]])) and not _is_form(text[run[1] : run[2]])
    ]
    for (peak, start, end), following in zip(names, [*(x[1] for x in names[1:]), len(text)], strict=False):
        alias = next((text[a:b] for _, a, b in aliases if end <= a < following), "")
        name = text[start:end].strip(_AROUND)
        if not _is_form(name.rpartition(" ")[2]):
            name = name.rstrip(".")
        yield tuple(words(name)), Party(name, alias.strip(_AROUND), candidate, chance_of(peak))


def _whole_name(text: str, start: int, end: int) -> tuple[int, int]:
    """With the legal form that follows it, if the mark stopped short of that."""
    start, _ = _with_neighbours(text, start + 4 * text.startswith("the ", start), end)
    form = _FORM_AFTER.match(text, end)
    return start, form.end() if form else end


def _with_neighbours(text: str, start: int, end: int) -> tuple[int, int]:
    """A name that was marked in part: "New" in "Papua New Guinea". Text in capitals gives no hint."""
    before, after = _NAME_BEFORE.search(text, max(1, start - 40), start), _NAME_AFTER.match(text, end)
    return before.start() if before else start, after.end() if after else end


def _is_form(text: str) -> bool:
    return not text.strip(_AROUND + ".") or bool(_FORM_AFTER.fullmatch(f" {text.strip(_AROUND)}"))


def _parsed(text: str, forms: Sequence[str]) -> Iterator[tuple[int, int]]:
    if "date" in forms:
        yield from ((x.start, x.end) for x in find_dates(text) if x.precision in ("day", "month"))
    if "duration" in forms:
        spans: list[tuple[int, int]] = []
        for each in (x for x in find_quantities(text) if x.kind == "duration"):
            is_rest = spans and text[spans[-1][1] : each.start] == " and "  # "two years and six months"
            spans.append((spans.pop()[0] if is_rest else each.start, each.end))
        yield from spans
