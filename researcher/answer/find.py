"""What an answer rests on: for each side of the question, the lines that answer it and the links to them."""

from collections.abc import Sequence
from itertools import groupby

from researcher.answer.chains import Further, followed
from researcher.answer.finding import Finding
from researcher.answer.lines import Line
from researcher.answer.read import Reader
from researcher.core.evidence import Evidence
from researcher.language.questions import ASKING, Question
from researcher.language.words import terms

_SECTION_ROOM = 3000  # characters


def find(
    reader: Reader,
    question: Question,
    evidence: Sequence[Evidence],
    onward: Further | None = None,
    *,
    in_part: bool = False,
) -> list[Finding]:
    """`in_part` says that no one source is expected to answer all of the question."""
    findings, evidence = [], [source for source in evidence if source.role != "remark"]
    if results := [source for source in evidence if source.role == "result"]:
        findings.append(_given(results))
        evidence = [source for source in evidence if source.kind == "web"]

    def side_of(source: Evidence) -> tuple[bool, int]:
        return source.kind == "web", source.side

    sides = [
        list(side) for _, side in groupby(sorted(evidence, key=lambda e: (side_of(e), -e.score)), side_of)
    ]
    for side in sides:
        asked = question.part(next((source.asked for source in side if source.asked), None))
        is_part = (in_part and side[0].kind != "web") or (question.is_comparison and len(sides) > 1)
        further = onward if side[0].kind != "web" and not is_part else None
        section = _in_sections(reader, side)
        if section and asked.references and _asks_within(asked, section):
            side, further = [source for source in side if source.role == "section"], None
        elif section and asked.is_for_text:
            findings.append(section)
            continue
        found = followed(reader, asked, side, further, is_part)
        if not found.lines and asked.day:
            found = _by_its_versions(reader, asked, side) or found
        findings.append(found if found.lines or not section else section)
    return findings


def _given(results: Sequence[Evidence]) -> Finding:
    """A specialist's own answer, such as a sum. The most confident specialist's stands."""
    kind = max(results, key=lambda source: source.score).kind
    own = [source for source in results if source.kind == kind]
    lines = [
        Line(source, source.text.partition("\n")[0] if kind == "table" else source.text) for source in own
    ]
    return Finding(lines, short=own[0].short if len(own) == 1 else None, is_whole=True)


def _in_sections(reader: Reader, evidence: Sequence[Evidence]) -> Finding | None:
    """A section that was asked for is given as it reads on the day, as far as there is room."""
    lines, room = [], _SECTION_ROOM
    for source in (each for each in evidence if each.role == "section"):
        for part, text in reader.timeline.as_in_force(source) if room > 0 else ():
            lines.append(Line(part, text))
            room -= len(text)
    is_empty = all(line.text == line.source.heading and not line.text.endswith(".") for line in lines)
    return None if is_empty else Finding(lines, is_whole=True)


def _by_its_versions(reader: Reader, question: Question, evidence: Sequence[Evidence]) -> Finding | None:
    """Where the day picks one version of a clause, that clause need not mention the day."""
    timeless = Question.of(question.timeless, divided=False)
    found = followed(reader, timeless, evidence, None, in_part=False)
    return found if found.lines and found.lines[0].source.clause is not None else None


def _asks_within(question: Question, section: Finding) -> bool:
    """Whether it has words besides those that ask for the section and say where it stands."""
    places = (f"{x.source.title} {x.source.file} {x.source.section} {x.source.about}" for x in section.lines)
    named = [*places, *(name.text for name in question.names)]
    numbered = (question.text[each.start : each.end] for each in question.references)
    return bool(set(question.terms) - ASKING - set(terms(" ".join([*named, *numbered]))))
