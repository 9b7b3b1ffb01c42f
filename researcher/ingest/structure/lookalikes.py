"""Numbers that count upward as sections do, and are not: tables of contents, lists, a file's own label."""

import re
from collections import Counter
from collections.abc import Sequence

from researcher.ingest.structure.marks import Mark
from researcher.ingest.structure.sequence import CERTAIN

_ENTRY_LENGTH = 160  # a line in a table of contents is no longer
_PAGE_REFERENCE = re.compile(r"(?:\.\s?){4}\s*\d{1,3}\s*$")
_OPENING_BLOCKS = 25


def without_contents(marks: Sequence[Mark], bodies: Sequence[str]) -> list[Mark]:
    """Drop entries in a table of contents: runs of numbers with next to no text, that all come again.

    `bodies` holds the start of the text after each mark, up to the next.
    """
    last = {(mark.division, mark.path): n for n, mark in enumerate(marks)}
    listed = [
        len(body) < _ENTRY_LENGTH and last[mark.division, mark.path] > n and not _has_prose(mark, body)
        for n, (mark, body) in enumerate(zip(marks, bodies, strict=True))
    ]
    kept = []
    for n, mark in enumerate(marks):
        in_run = any(k >= 0 and listed[k : k + 3] == [True] * 3 for k in range(n - 2, n + 1))
        # The last entry runs on into the preamble, so it is known by the company that it keeps.
        closes_run = n >= 3 and all(listed[n - 3 : n]) and mark.path > marks[n - 1].path
        closes_run = closes_run and last[mark.division, mark.path] > n
        if mark.weight >= CERTAIN or not (in_run or closes_run or _PAGE_REFERENCE.search(bodies[n])):
            kept.append(mark)
    return kept


def _has_prose(mark: Mark, body: str) -> bool:
    return body.rstrip().endswith((".", ";", ":")) and len(body.split()) > len(mark.title.split()) + 3


def without_list_items(marks: list[Mark]) -> list[Mark]:
    """Where real headings carry the count, a paragraph's bare number can only fill a gap in it."""
    stated = {mark.path for mark in marks if mark.weight >= CERTAIN and mark.depth == 1 and not mark.division}
    if len(stated) < 2:
        return marks
    last = max(stated)
    return [
        mark
        for mark in marks
        if mark.weight >= CERTAIN
        or mark.word
        or mark.depth > 1
        or (mark.path not in stated and mark.path < last)
    ]


def without_false_divisions(marks: list[Mark]) -> list[Mark]:
    """Drop a file's own label ("Exhibit 10.1"), annexes listed up front, and a name on every page."""
    counts = Counter((mark.word, mark.path) for mark in marks if mark.division)
    first_clause = next((n for n, mark in enumerate(marks) if not mark.division), 0)
    kept: list[Mark] = []
    own = current = None
    for n, mark in enumerate(marks):
        name = mark.word, mark.path
        if mark.division:
            counts[name] -= 1
            last_of_kind = not counts[mark.word, (*mark.path[:-1], mark.path[-1] + 1)]
            if n == 0 and last_of_kind and mark.block < _OPENING_BLOCKS:
                own = name
            ends_list = last_of_kind and n > 0 and mark.block - marks[n - 1].block < 2
            if name in (own, current) or (n < first_clause and (counts[name] or ends_list)):
                continue
            current = name
        kept.append(mark)
    return kept
