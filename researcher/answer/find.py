"""What an answer rests on: for each side of the question, the lines that answer it and the links to them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from researcher.answer.chains import Further, followed
from researcher.answer.contracts.choosing import with_its_kind
from researcher.answer.figures.choosing import Reckoner
from researcher.answer.finding import Finding
from researcher.answer.read import Reader
from researcher.clauses.topics import Topic, topic_of
from researcher.core.evidence import Evidence
from researcher.language.lines import Line
from researcher.language.questions import ASKING, Question
from researcher.language.sentences import split_sentences
from researcher.language.words import terms

_SECTION_ROOM = 3000  # characters
_STORY_LEFT_OUT = "this answers your question without what you wrote around it. Check that it fits your case."


def find(
    reader: Reader,
    question: Question,
    evidence: Sequence[Evidence],
    onward: Further | None = None,
    reckoner: Reckoner | None = None,
    *,
    in_part: bool = False,
    by_kind: bool = True,
) -> list[Finding]:
    """`in_part` says that no one source is expected to answer all of the question.

    Without `by_kind`, the general reader answers whatever the question is about.
    """
    settled = next((source for source in evidence if source.role == "remark" and source.short), None)
    findings, evidence = [], [source for source in evidence if source.role != "remark"]
    if (results := [source for source in evidence if source.role == "result"]) or settled:
        findings.append(_listed(results, settled) if settled else _given(results))
        evidence = [source for source in evidence if source.kind == "web"]

    def side_of(source: Evidence) -> tuple[bool, int]:
        return source.kind == "web", source.side

    sides = [
        list(side) for _, side in groupby(sorted(evidence, key=lambda e: (side_of(e), -e.score)), side_of)
    ]
    # One sum may have a side for each of its operands.
    own = [source for source in evidence if source.kind != "web"]
    if reckoner and len({source.side for source in own}) > 1 and (whole := reckoner.sum_for(question, own)):
        findings, sides = [whole], [side for side in sides if side[0].kind == "web"]
    for side in sides:
        asked = question.part(next((source.asked for source in side if source.asked), None))
        is_part = in_part or (question.is_comparison and len(sides) > 1)
        further = onward if side[0].kind != "web" and not is_part else None
        section, section_is_enough = _in_sections(reader, side), asked.is_for_text
        if section and asked.references and _asks_within(asked, section):
            side, further = [source for source in side if source.role == "section"], None
            section_is_enough = False
        topic = (
            topic_of(reader.encoders, asked.text)
            if by_kind and side[0].kind != "web" and not asked.references
            else None
        )
        read = partial(_read, reader, asked, side, is_part, section if section_is_enough else None, topic)
        found = (
            reckoner.answer(asked, side, read, further)
            if reckoner and side[0].kind != "web" and not section
            else read(further)
        )
        if side[0].kind == "web" and asked.text != question.text:
            # The query has lost the question's grammar, and the question has words that no page will have.
            as_typed = followed(reader, question, side, None, is_part)
            found = max(found, as_typed, key=lambda each: each.confidence or 0)
        elif further and not (found.lines or found.unstated_in or found.why_not or section):
            found = _without_its_story(reader, asked, side) or found
        findings.append(found if found.lines or not section else section)
    if in_part and len({each.lines[0].source.kind == "web" for each in findings if each.lines}) < 2:
        # One side alone can't say whether the two agree.
        return [replace(x, short=None) if x.short in ("Yes", "No") else x for x in findings]
    return findings


def joined_by(evidence: Sequence[Evidence], also: Sequence[Evidence]) -> list[Evidence]:
    """`also` has passages that the search may have missed. They count as found as well as its last."""
    known = {(each.collection, each.passage_id) for each in evidence}
    new = {x.passage_id: x for x in also if (x.collection, x.passage_id) not in known}.values()
    return [*evidence, *(replace(each, signals=evidence[-1].signals) for each in new)]


def _read(
    reader: Reader,
    asked: Question,
    evidence: Sequence[Evidence],
    is_part: bool,
    section: Finding | None,
    topic: Topic | None,
    further: Further | None,
) -> Finding:
    generally = partial(_generally, reader, asked, evidence, further, is_part, section)
    return (
        with_its_kind(reader, topic, evidence, generally) if topic and not topic.is_of_many else generally(())
    )


def _generally(
    reader: Reader,
    asked: Question,
    evidence: Sequence[Evidence],
    further: Further | None,
    is_part: bool,
    section: Finding | None,
    also: Sequence[Evidence],
) -> Finding:
    if section:
        return section
    evidence = joined_by(evidence, also)
    found = followed(reader, asked, evidence, further, is_part)
    return (_by_its_versions(reader, asked, evidence) if not found.lines and asked.day else None) or found


def _given(results: Sequence[Evidence]) -> Finding:
    """A specialist's own answer, such as a sum. The most confident specialist's stands."""
    kind = max(results, key=lambda source: source.score).kind
    own = [source for source in results if source.kind == kind]
    lines = [
        Line(source, source.text.partition("\n")[0] if kind == "table" else source.text) for source in own
    ]
    return Finding(lines, short=own[0].short if len(own) == 1 else None, is_whole=True)


def _listed(results: Sequence[Evidence], remark: Evidence) -> Finding:
    """Every contract has been read for it, so a list with no item is the answer too."""
    lines = [Line(source, source.text) for source in results if source.kind == "document"]
    return Finding(lines, short=remark.short, is_whole=True, is_list=True)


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


def _without_its_story(reader: Reader, question: Question, evidence: Sequence[Evidence]) -> Finding | None:
    """A person's account of their case can drown what they ask. It may also matter, so this is never sure."""
    asks = " ".join(each for each in split_sentences(question.text) if each.endswith("?"))
    if not asks or terms(asks) == terms(question.text):
        return None
    bare = Question.of(asks, divided=False, besides=question.besides)
    if not (found := followed(reader, bare, evidence, None, in_part=False)).lines:
        return None
    reader.report.warn(_STORY_LEFT_OUT)
    return replace(found, confidence=(found.confidence or 0) / 2)


def _asks_within(question: Question, section: Finding) -> bool:
    """Whether it has words besides those that ask for the section and say where it stands."""
    places = (f"{x.source.title} {x.source.file} {x.source.section} {x.source.about}" for x in section.lines)
    named = [*places, *(name.text for name in question.names)]
    numbered = (question.text[each.start : each.end] for each in question.references)
    return bool(set(question.terms) - ASKING - set(terms(" ".join([*named, *numbered]))))
