"""Tell the numbers that open sections from cross-references, amounts and list items.

No number can be judged alone. Each gets a weight from how it looks, and the sections are the heaviest
run that counts upward: 1, 1.1, 1.2, 2. Gaps, changes of style and fresh starts cost a little.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from researcher.ingest.structure.marks import Mark

CERTAIN = 100.0
_FIRST_START, _RESTART, _JUMP, _GAP, _OTHER_STYLE = 1.0, 5.0, 8.0, 0.7, 1.2
_WIDEST_GAP = 3
_SENTENCE_END = re.compile(r"""(?:[.:;!?\]*]["'”’)]?|[;,] (?:and|or))(?:\s+[-\d ]{1,8})?$""")
_OPENING = re.compile(r"""[\s.:–—-]*(?:\(\w{1,4}\)\s*)?["'“‘\[]*(.?)""")

Path = tuple[int, ...]
Style = tuple[str, bool, bool]


def weigh(mark: Mark, text: str, before: str) -> float:
    """How much `mark` looks like the start of a section. `before` is the text that leads up to it."""
    opening = _OPENING.match(text, mark.end)
    first = opening[1] if opening else ""
    if first and first != "*" and (first.islower() or not first.isalpha()):
        # Only a sub-clause may open like this, and only where a clause has just ended.
        set_off = not mark.start or before.rstrip().endswith((".", ";", ":", "; and", "; or"))
        if mark.word or mark.depth == 1 or not set_off:
            return 0.0
        return 0.3 if mark.start or not first.isalpha() else 1.0
    if not (mark.word or mark.stop or "." in mark.label) and (not mark.title or mark.start):
        return 0.0
    weight = 1.0 + bool(mark.title) + 0.5 * bool(mark.word) + 0.5 * (mark.depth > 1)
    if text[mark.start : mark.start + 2].isupper() and mark.word:
        weight += 0.5  # a cross-reference is seldom in capitals
    if not (mark.word or mark.title) and mark.depth == 1:
        weight = 0.8 if len(text) - mark.end > 80 and mark.stop == "." else 0.2
    if not (mark.word or mark.stop or "." in mark.label):
        weight -= 1.0
    lead = before.rstrip()
    last = lead.rpartition(" ")[2]
    if not mark.start:
        return weight
    if before.endswith(("\n", "  ")) and not last.islower():
        return weight * 0.8
    if _SENTENCE_END.search(lead):
        return weight * 0.7
    if (last.islower() and last[-1].isalpha()) or last.endswith(","):
        return weight * 0.2 if mark.title and (not mark.word or before.endswith(("\n", "  "))) else 0.0
    return weight * (0.5 if mark.title else 0.1)


@dataclass(frozen=True, slots=True)
class _Run:
    score: float
    mark: Mark | None = None
    previous: "_Run | None" = None
    styles: tuple[Style | None, ...] = ()  # of the open section at each depth


def best_run(marks: Sequence[Mark]) -> list[Mark]:
    """The heaviest run. Each mark looks up its few possible forerunners, so this takes linear time."""
    best = fresh = _Run(0.0)  # `fresh` is the best run that ends where a count may begin
    within: dict[Path, dict[Style | None, _Run]] = {}  # the best runs that end in or under each number
    ending: dict[Path, _Run] = {}  # and those that end at it
    for mark in marks:
        if mark.division:
            best = fresh = _Run(best.score + mark.weight, mark, best)
            within, ending = {}, {}
            continue
        style = (mark.word[:3], mark.label[0].isdigit(), mark.title.isupper() and mark.depth == 1)
        distance = min(_JUMP - _RESTART, _GAP * sum(abs(part - 1) for part in mark.path))
        # An excerpt or an amendment may begin at any number, if it is plainly a heading.
        opening = _FIRST_START + (min(distance, 1.0) if mark.word and mark.title and mark.alone else distance)
        options = [(fresh.score - opening, fresh), (best.score - _RESTART - distance, best)]
        for path, cost in _forerunners(mark.path):
            if mark.path[: len(path)] == path:  # its parent, with nothing in between
                options += [(run.score - cost, run) for run in [ending.get(path)] if run]
                continue
            for other, run in within.get(path, {}).items():
                differs = len(path) == len(mark.path) and other not in (style, None)
                options.append((run.score - cost - _OTHER_STYLE * differs, run))
        score, previous = max(options, key=lambda option: option[0])
        inherited = (*previous.styles, *[None] * len(mark.path))[: len(mark.path) - 1]
        run = _Run(score + mark.weight, mark, previous, (*inherited, style))
        for depth, held in enumerate(run.styles, 1):
            rivals = within.setdefault(mark.path[:depth], {})
            if held not in rivals or rivals[held].score <= run.score:
                rivals[held] = run
        if mark.path not in ending or ending[mark.path].score <= run.score:
            ending[mark.path] = run
        best = run if run.score > best.score else best
    chosen = []
    while best.mark and best.previous:
        chosen.append(best.mark)
        best = best.previous
    return chosen[::-1]


def _forerunners(path: Path) -> Iterator[tuple[Path, float]]:
    """The numbers that `path` can follow, each with the cost of those missing in between."""
    missing = 0
    while path and missing <= _WIDEST_GAP:
        *parent, last = path
        for gap in range(min(last, _WIDEST_GAP + 1)):
            yield (*parent, last - 1 - gap), _GAP * (missing + gap)
        missing += max(last - 1, 0)
        path = tuple(parent)
        if path:
            yield path, _GAP * missing
