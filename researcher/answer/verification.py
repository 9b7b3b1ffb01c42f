"""Check each written sentence against the evidence, and cite what really supports it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from researcher.answer.citations import defused, marks, without_marks
from researcher.answer.quotes import quotes_of
from researcher.answer.quoting import assemble, quoted
from researcher.answer.selection import Selection
from researcher.answer.support import Checker
from researcher.core.events import Reporter
from researcher.core.evidence import Evidence
from researcher.core.results import Draft, Verdict
from researcher.language.sentences import split_sentences
from researcher.language.values import find_values
from researcher.language.words import content_terms, words
from researcher.models.encoders import Encoders

_TRAILING_MARKS = re.compile(r"([.!?])((?:\s*\[[\d, ]+\])+)\.?")
_CLAUSE_AS_MARK = re.compile(r" ?\[\d+(?:\.\d+)+\]")
_MARK_SAID_TWICE = re.compile(r" (\d)(?= \[\1\])")
_LINK = re.compile(r"!?\[([^\]\n]{0,200})\]\((?:[^)\s]{0,2000})\)")


def verified(
    encoders: Encoders,
    question: str,
    written: str,
    selection: Selection,
    report: Reporter,
    *,
    supported_only: bool,
) -> Draft:
    checker, quotes = Checker(encoders, report), selection.quotes
    if unknown := [n for n in marks(written) if not 1 <= n <= len(quotes)]:
        report.warn(f"the model cited [{unknown[0]}], which is no source. The citations were corrected.")
    lines: list[tuple[str, Sequence[Evidence], bool]] = []
    sentences = [
        q
        for quote in quotes
        for q in ([quote] if quote.source.role != "section" else quotes_of(quote.source))
    ]
    for claim in _claims(written, {word for q in quotes for word in words(q.shown)}):
        support = checker.check(claim, sentences, question)
        sources = list(dict.fromkeys(quote.source for quote in support.quotes))
        lines.append((claim, sources if support.supported else (), support.supported))
    backed = " ".join(text for text, _, supported in lines if supported)
    if not backed or not _gives_the_fact(backed, selection):
        report.warn("the model's answer was not supported by the sources, so they are quoted instead.")
        return quoted(selection)
    # A note on what a clause replaced makes no sense without the clause.
    changed = {source.clause for source in selection.other_versions} - {
        source.clause for _, sources, _ in lines for source in sources
    }
    lines += [(defused(q.shown), [q.source], True) for q in quotes if q.source.clause in changed]
    return assemble("written", [line for line in lines if line[2] or not supported_only], selection, " ")


def verdict_on(encoders: Encoders, claim: str, evidence: Sequence[Evidence], report: Reporter) -> Verdict:
    support = Checker(encoders, report).check(claim, [q for source in evidence for q in quotes_of(source)])
    sources = tuple(
        replace(q.source, text=q.text) if q.text in q.source.text else q.source for q in support.quotes
    )
    return Verdict(
        claim=claim, supported=support.supported, score=support.score, sources=sources, reason=support.reason
    )


def _claims(written: str, evidence_words: set[str]) -> list[str]:
    """Its sentences, without links and marks."""
    text = _LINK.sub(lambda link: "" if marks(f"[{link[1]}]") else link[1], _CLAUSE_AS_MARK.sub("", written))
    text = _MARK_SAID_TWICE.sub(lambda number: number[0] if number[1] in evidence_words else "", text)
    sentences = map(without_marks, split_sentences(_TRAILING_MARKS.sub(r"\2\1", text)))
    claims = [re.sub(r" (?=[.,](?: |$))", "", " ".join(each.split())).lstrip("-*• ") for each in sentences]
    return [claim for claim in claims if content_terms(claim) or find_values(claim)]


def _gives_the_fact(answer: str, selection: Selection) -> bool:
    """A supported sentence can still be beside the point: it must give a figure or name that
    was asked for.
    """
    facts = [fact for quote in selection.quotes for fact in quote.facts]
    values, said = {value.value for value in find_values(answer)}, set(content_terms(answer))
    return not facts or any(
        set(content_terms(fact)) <= said or values & {value.value for value in find_values(fact)}
        for fact in facts
    )
