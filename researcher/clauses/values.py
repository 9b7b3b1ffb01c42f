"""The few words of a clause that are its value: a date, a length of time, a place, the parties."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from researcher.clauses.finder import Candidate, Found
from researcher.clauses.kinds import ALIAS, KINDS
from researcher.language.dates import find_dates
from researcher.language.quantities import find_quantities
from researcher.language.words import words
from researcher.models.weights import Features, chance_of, log_odds, weighed

# The kinds whose values the same words can't also be.
_RIVALS = {
    "term": ("start", "signed", "renewal", "renewal_notice"),
    "renewal": ("term", "renewal_notice"),
    "renewal_notice": ("term", "renewal"),
}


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
            features = {
                "": 1.0,
                kind: 1.0,
                "marked": marked,
                "marked, behind by": each.spotted.peak(kind) - marked,
                "marked as another": max(
                    0.0, *(each.spotted.within(x, start, end) for x in _RIVALS.get(kind, ())), 0.0
                ),
                "line": log_odds(each.chance),
                "unparsed": float((start, end) in runs and "words" not in KINDS[kind].marked),
            }
            found.append((Marked(text[start:end].strip(" ,;:"), each), features))
    return found


def parties_in(found: Found) -> list[Party]:
    """Each is known by the first alias after its name, unless another name comes before that."""
    parties: dict[tuple[str, ...], Party] = {}
    for each in sorted(found.likely, key=lambda each: each.position):
        text, names = each.line.plain, each.spotted.marked("parties")
        aliases = each.spotted.marked(ALIAS)
        for (peak, start, end), following in zip(
            names, [*(x[1] for x in names[1:]), len(text)], strict=False
        ):
            alias = next((text[a:b] for _, a, b in aliases if end <= a < following), "")
            name = text[start:end].strip(' ,;:("“”')
            if key := tuple(words(name)):
                parties.setdefault(key, Party(name, alias.strip(' ,"“”'), each, chance_of(peak)))
    return list(parties.values())


def _parsed(text: str, forms: Sequence[str]) -> Iterator[tuple[int, int]]:
    if "date" in forms:
        yield from ((x.start, x.end) for x in find_dates(text) if x.precision in ("day", "month"))
    if "duration" in forms:
        yield from ((x.start, x.end) for x in find_quantities(text) if x.kind == "duration")
