"""Check each written sentence against the evidence, and cite what really supports it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from researcher.answer.citation_marks import defused, marks, without_marks
from researcher.answer.cite import assembled, notes_on
from researcher.answer.finding import Finding, Statement
from researcher.answer.support import Checker
from researcher.core.events import Reporter
from researcher.core.evidence import Evidence
from researcher.core.results import SURE, UNCHECKED, Draft, Verdict
from researcher.language.lines import Line, lines_of
from researcher.language.questions import Question
from researcher.language.sentences import split_sentences
from researcher.language.values import find_values
from researcher.language.words import content_terms
from researcher.models.encoders import Encoders
from researcher.retrieval.locating import located
from researcher.retrieval.timeline import MAY_APPLY, Timeline

_TRAILING_MARKS = re.compile(r"([.!?])((?:\s*\[[\d, ]+\])+)\.?")
_CLAUSE_AS_MARK = re.compile(r" ?\[\d+(?:\.\d+)+\]")
_MARK_SAID_TWICE = re.compile(r"\b(\w+) (\d)(?= \[\2\])")
_VERDICT = re.compile(r"\W*(yes|no)(?!\. ?\d)(?:[.,:;!]\s*|$)", re.IGNORECASE)
_LINK = re.compile(r"!?\[([^\]\n]{0,200})\]\((?:[^)\s]{0,2000})\)")


def verified(
    encoders: Encoders,
    timeline: Timeline,
    question: Question,
    written: str,
    notes: Sequence[Sequence[Line]],
    findings: Sequence[Finding],
    report: Reporter,
    supported_only: bool,
) -> Draft | None:
    """None where the quotations, or the refusal, should stand."""
    checker, given = Checker(encoders, report), [line for note in notes for line in note]
    if unknown := [n for n in marks(written) if not 1 <= n <= len(notes)]:
        report.warn(f"the model cited [{unknown[0]}], which is no source. The citations were corrected.")
    sentences = [x for line in given for x in (_within(line) if line.source.role == "section" else [line])]
    verdict = _VERDICT.match(written)
    statements = []
    for claim in _claims(written[verdict.end() if verdict else 0 :], " ".join(x.plain for x in given)):
        support = checker.check(claim, sentences, question.text)
        cited = support.lines if support.supported else ()
        statements.append(Statement(claim[0].upper() + claim[1:], cited, support.supported))
    backed = [statement for statement in statements if statement.supported]
    if not backed:
        return None
    said, lines = verdict[1].title() if verdict else None, [x for each in backed for x in each.lines]
    as_written = [_as_written(finding, said, backed) for finding in findings]
    if None in as_written:
        return None
    # A clause that has changed is part of a section even if the model leaves it out.
    changed = [x for x in given if x.source.role == "section" and x.source.clause is not None]
    left_out = [
        Statement(defused(x.text), [x]) for x in changed if x.text not in {each.text for each in lines}
    ]
    after = [*left_out, *notes_on(timeline, list({x.text: x for x in (*lines, *changed)}.values()))]
    own = backed if supported_only else statements
    draft = assembled(timeline, "written", [*own, *after], [f for f in as_written if f and f.lines], ())
    paragraph = " ".join(draft.text.split("\n")[: len(own)])
    return replace(
        draft,
        text="\n".join([f"{said}. {paragraph}" if said else paragraph, *draft.text.split("\n")[len(own) :]]),
    )


def verdict_on(
    encoders: Encoders, timeline: Timeline, claim: str, evidence: Sequence[Evidence], report: Reporter
) -> Verdict:
    """By what is in force of the evidence."""
    parts = (part for source in evidence for part in timeline.as_in_force(source))
    lines = [x for part in parts for x in _within(Line(*part)) if x.source.standing in MAY_APPLY]
    support = Checker(encoders, report).check(claim, lines)
    sources = (replace(located(timeline.collections, x.source, [x.text]), text=x.text) for x in support.lines)
    return Verdict(
        claim=claim,
        supported=support.supported,
        score=min(support.score, UNCHECKED if any(x.source.read_by for x in support.lines) else 1),
        sources=tuple(sources),
        reason=support.reason,
    )


def _within(part: Line) -> list[Line]:
    """The lines of a stretch of a passage."""
    own = [line for line in lines_of(part.source) if line.quotable]
    stretch = " ".join(part.text.split())
    return [line for line in own if " ".join(line.text.split()) in stretch] or [part]


def _as_written(finding: Finding, verdict: str | None, backed: Sequence[Statement]) -> Finding | None:
    """The finding for what the model wrote. None if that leaves out, or goes against, a sure quotation."""
    lines = [line for statement in backed for line in statement.lines]
    text = " ".join(statement.text for statement in backed)
    if finding.is_whole:
        return finding
    rests_on_it = bool(finding.lines) and finding.lines[0].text in {line.text for line in lines}
    if finding.short in ("Yes", "No"):
        agrees = rests_on_it and verdict in (None, finding.short)
    else:
        agrees = rests_on_it and _gives(text, finding.short or "")
    if agrees:
        return finding
    if (finding.confidence or 0) >= SURE:
        return None
    # The model has read something else into it, which is as likely as our reader took those lines to be.
    chance = max((finding.chances.get(line.text, 0.0) for line in lines), default=0.0)
    own = [line for line in lines if any(line.text == reading.line.text for reading in finding.skimmed)]
    ours = chance if finding.confidence is None else finding.confidence
    is_opposed = {verdict, finding.short} == {"Yes", "No"}
    confidence = min(chance, ours, 1 - ours if is_opposed else 1)
    return Finding(own or lines * bool(finding.lines), short=verdict, confidence=confidence)


def _claims(written: str, evidence: str) -> list[str]:
    """Its sentences, without links and marks."""
    text = _LINK.sub(lambda link: "" if marks(f"[{link[1]}]") else link[1], _CLAUSE_AS_MARK.sub("", written))
    text = _MARK_SAID_TWICE.sub(lambda found: found[0] if found[0] in evidence else found[1], text)
    sentences = map(without_marks, split_sentences(_TRAILING_MARKS.sub(r"\2\1", text)))
    claims = [re.sub(r" (?=[.,](?: |$))", "", " ".join(each.split())).lstrip("-*• ") for each in sentences]
    return [claim for claim in claims if content_terms(claim) or find_values(claim)]


def _gives(answer: str, short: str) -> bool:
    """Whether it has the figures of the short answer, or where that has none, most of its words."""
    if figures := {value.value for value in find_values(short)}:
        return figures <= {value.value for value in find_values(answer)}
    wanted = set(content_terms(short))
    return 2 * len(wanted.intersection(content_terms(answer))) >= len(wanted)
