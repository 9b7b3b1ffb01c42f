"""Decide what an answer rests on: the few quotations that answer, in force on the day, for each side."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from researcher.answer.choosing import ranked_quotes
from researcher.answer.facts import facts_in
from researcher.answer.quotes import Quote, quotes_of
from researcher.answer.sufficiency import answers
from researcher.core.evidence import Evidence
from researcher.language.names import find_names
from researcher.language.questions import is_comparison, is_post, wanted_kind
from researcher.language.words import content_terms, terms
from researcher.models.encoders import Encoders
from researcher.store.library import Library

_MOST_QUOTES, _ROOM = 3, 520
_NEAR_BEST, _BEHIND = 6.0, 9.0
_TRIED = 3  # a quotation further down is no answer, however well it would pass
_SECTION_ROOM = 3000


@dataclass(slots=True)
class Selection:
    sides: list[list[Quote]] = field(default_factory=list)
    other_versions: list[Evidence] = field(default_factory=list)  # replaced, still to come, or in conflict
    remarks: list[str] = field(default_factory=list)
    is_final: bool = False  # a sum or a list, which a model could only spoil

    @property
    def quotes(self) -> list[Quote]:
        return [quote for side in self.sides for quote in side]

    def cut_to_the_point(self) -> None:
        """For a table's cell: the first quotation, or as many as it takes to reach the fact."""
        for side in self.sides:
            if side[0].source.role != "section":
                del side[next((n for n, quote in enumerate(side) if quote.facts), 0) + 1 :]


def select(
    encoders: Encoders,
    library: Library,
    question: str,
    evidence: Sequence[Evidence],
    *,
    in_part: bool = False,
) -> Selection:
    """`in_part` says that no one source is expected to answer all of the question."""
    selection = Selection(remarks=[e.text for e in evidence if e.role == "remark"])
    if results := [e for e in evidence if e.role == "result"]:
        kind = max(results, key=lambda e: e.score).kind
        selection.sides.append(
            [
                Quote(e, e.text.partition("\n")[0] if kind == "table" else e.text)
                for e in results
                if e.kind == kind
            ]
        )
        selection.is_final = True
        evidence = [e for e in evidence if e.kind == "web"]

    def side_of(source: Evidence) -> tuple[bool, int]:
        return source.kind == "web", source.side

    groups = [
        list(group)
        for _, group in groupby(sorted((e for e in evidence if e.role != "remark"), key=side_of), side_of)
    ]
    for group in groups:
        asked_for = [source for source in group if source.role == "section"]
        quotes = _section(asked_for) or _best(
            encoders, library, question, group, one_of_several=in_part or len(groups) > 1
        )
        if quotes := [
            quote
            for quote in quotes
            if quote.text not in [q.text for q in selection.quotes] or quote.source.side
        ]:
            selection.sides.append(quotes)
    noted = (
        selection.quotes
        if any(e.role == "section" for e in evidence)
        else [side[0] for side in selection.sides]
    )
    for quote in noted:
        for version in _versions(quote.source, evidence):
            if (
                version.standing != "current"
                and version.text != quote.text
                and version not in selection.other_versions
            ):
                selection.other_versions.append(version)
    return selection


def _section(parts: Sequence[Evidence]) -> list[Quote]:
    """A section that was asked for is given as it reads today, as far as there is room."""
    quotes, room = [], _SECTION_ROOM
    for part in parts:
        if room > 0 and (part.clause is None or part.standing in ("current", "unclear")):
            quotes.append(Quote(part, part.text))
            room -= len(part.text)
    return quotes


def _best(
    encoders: Encoders, library: Library, question: str, evidence: Sequence[Evidence], *, one_of_several: bool
) -> list[Quote]:
    ranked = ranked_quotes(encoders, question, evidence)
    # One side of a comparison, also as a plan words it ("notice: Acme"), is answered from its own document.
    if is_comparison(question) or re.fullmatch(r"[^:?]+: [^:?]+", question):
        ranked = [quote for quote in ranked if quote.source.about and quote.source.role != "hop"] or ranked
    best = next(
        (
            q
            for q in ranked[:_TRIED]
            if answers(encoders, library, question, q, evidence, leniently=one_of_several)
        ),
        None,
    )
    if best is None:
        return []
    chosen = _in_force(best, question, evidence)
    chosen = [*_leading_to(best, ranked, evidence), *chosen, *_holders(chosen[0], question, evidence)]
    asked = set(content_terms(question))
    is_plain = best.facts and 2 * len(asked.intersection(content_terms(best.text))) >= len(asked)
    for quote in ranked[ranked.index(best) + 1 :]:
        if len(chosen) >= _MOST_QUOTES - one_of_several:
            break
        # One from the same paragraph, or the first with the kind of fact asked for, may be further behind.
        completes = quote.facts and not any(other.facts for other in chosen)
        beside = any(quote.text in line and best.text in line for line in best.source.text.split("\n"))
        if quote.score < best.score - (_BEHIND if completes or beside else _NEAR_BEST):
            continue
        if is_plain and not beside and asked.isdisjoint(content_terms(quote.text)):
            continue  # it has only a heading in common with the question
        is_new = not any(quote.text in other.shown for other in chosen)
        fits = sum(len(other.shown) for other in chosen) < _ROOM
        on_topic = beside or answers(encoders, library, question, quote, evidence, leniently=one_of_several)
        if is_new and fits and on_topic and quote.source.standing == "current":
            chosen.append(
                replace(quote, lead="") if any(quote.lead in other.text for other in chosen) else quote
            )
    return chosen


def _versions(source: Evidence, evidence: Sequence[Evidence]) -> list[Evidence]:
    same = (source.collection, source.clause)
    return [e for e in evidence if e.clause is not None and (e.collection, e.clause) == same]


def _in_force(quote: Quote, question: str, evidence: Sequence[Evidence]) -> list[Quote]:
    current = [e for e in _versions(quote.source, evidence) if e.standing == "current"]
    wanted = wanted_kind(question)
    if quote.source in current or not current:
        return [quote]
    return [Quote(e, e.text, facts=facts_in(e.text, wanted, question)) for e in current[:2]]


def _leading_to(quote: Quote, ranked: Sequence[Quote], evidence: Sequence[Evidence]) -> list[Quote]:
    """The other end of a chain: the sentence whose name led to this quotation."""
    via = quote.source.via
    if quote.source.role != "hop" or not via:
        return []
    if set(content_terms(quote.source.about)) & set(terms(f"{via} {quote.source.file}")):
        return []  # its own file's name ties it to the question
    others = [*ranked, *(q for source in evidence for q in quotes_of(source))]
    return [replace(q, facts=()) for q in others if via in q.text and q.source.path != quote.source.path][:1]


def _holders(quote: Quote, question: str, evidence: Sequence[Evidence]) -> list[Quote]:
    """Where "who?" is answered with a post, the sentences that say who holds it."""
    if wanted_kind(question) != "person":
        return []
    found: list[Quote] = []
    for post in filter(is_post, quote.facts):
        holds = re.compile(
            rf"(?:,| \(| (?:is|was|has been|becomes|became|as))(?: \w+){{0,2}}? ?{re.escape(post)}"
        )
        for other in (q for source in evidence for q in quotes_of(source) if q.text != quote.text):
            names = find_names(other.text, lower_case=()) if post in other.text else []
            holder = next((n.text for n in names if " " in n.text and holds.match(other.text, n.end)), None)
            if holder and holder not in [f for q in found for f in q.facts]:
                found.append(replace(other, facts=(holder,)))
    return found[:2]
