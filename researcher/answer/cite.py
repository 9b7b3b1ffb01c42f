"""Turn statements and the lines behind them into an answer, with its marks, sources, spans and boxes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from researcher.answer.citation_marks import cited, defused
from researcher.answer.context import context_of
from researcher.answer.finding import Finding, Statement
from researcher.core.evidence import Evidence
from researcher.core.results import Claim, Draft, Mode, WorkingStep
from researcher.language.dates import spoken
from researcher.language.lines import Line, lines_of
from researcher.retrieval.locating import located
from researcher.retrieval.sections import continued, in_its_clause
from researcher.retrieval.timeline import Timeline, nested

# These stand for something in the sentence before.
_LEANS_BACK = re.compile(r"(?:It|Its|They|Their|He|His|She|Her|That|Those|These|Such|This(?! [A-Z]))\b")
_LONGEST_LEAD, _LONGEST_LIST = 260, 700  # characters


def quoted(timeline: Timeline, findings: Sequence[Finding], remarks: Sequence[str]) -> Draft:
    """An answer in the sources' own words."""
    findings = [finding for finding in findings if finding.lines]
    mixed = len({finding.lines[0].source.kind == "web" for finding in findings}) > 1
    statements: list[Statement] = []
    for finding in findings:
        files = {
            line.source.file for each in ([finding] if finding.is_whole else findings) for line in each.lines
        }
        named = len(files) > 1 and (finding.is_whole or (len(findings) > 1 and not mixed))
        previous = None
        statements += [replace(x, text=defused(x.text)) for x in (finding.result, *finding.working) if x]
        for line in finding.lines if finding.is_whole else _in_order(timeline, finding):
            source, prefix = line.source, ""
            if mixed and previous is None:
                prefix = "The web: " if source.kind == "web" else "Your documents: "
            elif named and not source.said and source.file and source.file != previous:
                prefix = f"{source.file}: "
            # A sentence that has been quoted needn't come again as the next one's lead.
            if any(_lead(line) in each.text for each in statements):
                line = replace(line, before="", introduction="")
            if prefix or source.said or not any(line.plain in each.text for each in statements):
                statements.append(
                    Statement(defused(prefix + _caution(source) + _shown(line, finding.is_whole)), [line])
                )
            previous = source.file or ""
        statements += notes_on(timeline, finding.lines if finding.is_whole else _relied_on(finding))
    for finding in (each for each in findings if not each.is_whole and not each.stands_alone):
        statements += context_of(timeline, _relied_on(finding), "\n".join(each.text for each in statements))
    return assembled(timeline, "quoted", statements, findings, remarks)


def _relied_on(finding: Finding) -> list[Line]:
    """The general reader's other lines are only the next likeliest answers."""
    return finding.lines if finding.is_clause else finding.lines[:1]


def notes_on(timeline: Timeline, lines: Sequence[Line]) -> list[Statement]:
    """Of each clause, the version last replaced and the next to come, and all whose order is unclear."""
    notes = []
    for line in (each for each in lines if each.source.clause is not None):
        others = timeline.versions_of(line.source, line.text)[1:]
        unclear, replaced, upcoming = (
            [each for each in others if each.source.standing == standing and each.text != line.text]
            for standing in ("unclear", "superseded", "upcoming")
        )
        for label, versions in (
            ("Another version differs, and it is unclear which applies", unclear),
            ("This replaced", replaced[-1:]),
            ("Still to come", upcoming[:1]),
        ):
            notes += [
                Statement(defused(f"{label}: {text}"), [Line(source, text)]) for source, text in versions
            ]
    return notes


def assembled(
    timeline: Timeline,
    mode: Mode,
    statements: Sequence[Statement],
    findings: Sequence[Finding],
    remarks: Sequence[str],
) -> Draft:
    """Each statement has a line to itself."""
    quotations: dict[Evidence, list[str]] = {}
    numbers: dict[Line, int] = {}
    for line in (line for statement in statements for line in statement.lines):
        source = line.source
        if source.role != "result" and (collection := timeline.collection_of(source)):
            source = in_its_clause(collection, source, line.text)
        source = next((known for known in quotations if _is_same(known, source)), source)
        quotations.setdefault(source, []).append(_verbatim(line))
        numbers[line] = 1 + list(quotations).index(source)
    claims = [
        Claim(s.text, tuple(dict.fromkeys(numbers[x] for x in s.lines)), s.supported) for s in statements
    ]
    shown = [
        cited(c.text, c.sources) + ("" if c.supported else " (Not supported by the sources.)") for c in claims
    ]
    sources = [located(timeline.collections, source, texts) for source, texts in quotations.items()]
    by_text = {line.text: number for line, number in numbers.items()}
    chains = ([*finding.links, *finding.lines[:1]] for finding in findings if finding.links)
    steps = [
        (x.plain, [n for text, n in by_text.items() if x.text in text][:1]) for each in chains for x in each
    ]
    steps += [
        (x.text, list(dict.fromkeys(numbers[y] for y in x.lines))) for each in findings for x in each.working
    ]
    chances = [_confidence(finding) for finding in findings if finding.confidence is not None]
    shorts = [defused(finding.short) for finding in findings if finding.short]
    return Draft(
        status="answered",
        mode=mode,
        text="\n".join([*shown, *map(defused, remarks)]),
        short=shorts[0] if shorts and len(findings) == 1 else None,
        confidence=round(min(chances), 3) if chances else None,
        working=tuple(WorkingStep(defused(text), tuple(cites)) for text, cites in steps),
        sources=tuple(replace(each, page=each.boxes[0].page) if each.boxes else each for each in sources),
        claims=tuple(claims),
        highlights=tuple(each for each in shorts if each not in ("Yes", "No")),
    )


def _confidence(finding: Finding) -> float:
    """However well it was read, one of two versions in no known order is as likely the wrong one."""
    is_unclear = any(line.source.standing == "unclear" for line in finding.lines[:1])
    return min(finding.confidence or 0, 1 / 2 if is_unclear else 1)


def _in_order(timeline: Timeline, finding: Finding) -> Iterator[Line]:
    """A lead-in or an item that has been changed comes in its new words, with its own source."""

    def changed(line: Line, text: str) -> list[Line]:
        parts = timeline.in_force(line.source, text) if text else []
        return [Line(*part) for part in parts if not nested(part.text, text)]

    for line in filter(None, (*finding.links, finding.lines[0], finding.exception, *finding.lines[1:])):
        yield from (lead := changed(line, _lead(line)))
        items = {item: changed(line, item) for item in _items(line)}
        line = replace(line, before="", introduction="") if lead else line
        yield _whole(timeline, replace(line, items=tuple(item for item in items if not items[item])))
        yield from (new for each in items.values() for new in each)


def _whole(timeline: Timeline, line: Line) -> Line:
    """With the rest of a sentence that the end of a page or of a passage has cut."""
    collection = timeline.collection_of(line.source)
    if (
        collection
        and line.source.form == "text"
        and (source := continued(collection, line.source, line.text))
    ):
        longer = (each for each in lines_of(source) if line.text in each.text and each.text != line.text)
        return next(longer, line)
    return line


def _lead(line: Line) -> str:
    lead = line.introduction or (line.before if _LEANS_BACK.match(line.text) else "")
    return lead if len(lead) <= _LONGEST_LEAD else ""


def _items(line: Line) -> list[str]:
    return [item for n, item in enumerate(line.items, 1) if len("".join(line.items[:n])) <= _LONGEST_LIST]


def _shown(line: Line, as_it_stands: bool) -> str:
    return (
        line.source.said or line.text
        if as_it_stands
        else "\n".join([f"{_lead(line)} {line.plain}".strip(), *_items(line)])
    )


def _verbatim(line: Line) -> str:
    return "\n".join(filter(None, [_lead(line), line.text, *_items(line)]))


def _caution(source: Evidence) -> str:
    if source.standing == "upcoming" and source.effective:
        return f"Not in force until {spoken(source.effective)}: "
    replaced_by = next((note for note in source.notes if note.startswith("replaced by")), None)
    superseded = f"No longer in force ({replaced_by}): " if replaced_by else "No longer in force: "
    return {"superseded": superseded, "draft": "In a draft: "}.get(source.standing, "")


def _is_same(one: Evidence, other: Evidence) -> bool:
    return all(
        getattr(one, name) == getattr(other, name) for name in ("path", "url", "text", "section", "standing")
    )
