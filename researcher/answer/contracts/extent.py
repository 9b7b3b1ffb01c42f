"""From the sentences that were found to the whole clause: the rest of each one's paragraph, as in force."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from researcher.answer.contracts.contract import Contract
from researcher.language.lines import Line
from researcher.language.numbering import opens_with_number

_BEFORE, _AFTER = 260, 1200  # characters; so that the words which answer come early


def whole(contract: Contract, found: Sequence[Line]) -> list[Line]:
    """Neighbours in one passage are joined, so that they are quoted as one."""
    sentences: dict[str, Line] = {}
    for line in found:
        for each in _paragraph(contract, line) if line.source.clause is None else [line]:
            sentences.setdefault(each.text, each)
    joined: list[Line] = []
    for line in sentences.values():
        last = joined[-1] if joined else None
        if last and last.source == line.source and f"{last.text} {line.text}" in line.source.text:
            joined[-1] = replace(last, text=f"{last.text} {line.text}", items=line.items)
        else:
            joined.append(line)
    return joined


def _paragraph(contract: Contract, line: Line) -> Iterator[Line]:
    lines = contract.finder(line.source.document_id).lines
    own = (
        n for n, x in enumerate(lines) if (x.text, x.source.passage_id) == (line.text, line.source.passage_id)
    )
    if (at := next(own, None)) is None or line.source.form == "table":
        yield line
        return
    before, after = _run(lines, at, -1, _BEFORE), _run(lines, at, 1, _AFTER)
    for each in [*reversed(before), lines[at], *after]:
        yield from contract.in_force(each)


def _run(lines: Sequence[Line], at: int, step: int, room: int) -> list[Line]:
    found = []
    for near, far in pairwise(range(at, len(lines) if step > 0 else -1, step)):
        first, second = lines[min(near, far)], lines[max(near, far)]
        if not (lines[far].quotable and _runs_on(first, second)) or (room := room - len(lines[far].text)) < 0:
            break
        found.append(lines[far])
    return found


def _runs_on(first: Line, second: Line) -> bool:
    is_cut = first.source.passage_id != second.source.passage_id and second.text[0].islower()
    is_beside = f"{first.text[-40:]} {second.text[:40]}" in second.source.text
    return is_cut or (is_beside and not opens_with_number(second.text))
