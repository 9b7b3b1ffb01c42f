"""Turn a follow-up into a question that stands alone, with no model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from researcher.core.evidence import Evidence
from researcher.language.dates import find_dates
from researcher.language.question_parts import names_in
from researcher.language.questions import ASKING
from researcher.language.references import find_references
from researcher.language.sentences import split_sentences
from researcher.language.words import content_terms, terms
from researcher.retrieval.query import without
from researcher.store.library import Library

_GOES_ON = re.compile(
    r"\W*(?:(?:and |so |ok,? )?(?:what|how) about|and|but|e|und|et|y|same for)\b,?\s*", re.IGNORECASE
)
_REFERS_BACK = re.compile(
    r"\b(?:it|its|they|them|their|he|him|his|she|her|those|(?<!is )(?<!are )there(?! (?:is|are))|"
    r"(?:that|this)(?=\W*$| (?:be|been|mean|going|change|apply|"
    r"include|contract|agreement|policy|clause|one)\b)|"
    r"(?:last|next|first|second|other|which|same) one|next\W*$|tell me more)\b",
    re.IGNORECASE,
)
_EARLIER = re.compile(
    r"\b(?:before (?:that|then|it|this)|before\W*$|previously|originally|used to|"
    r"(?:old|older|previous|earlier|original) (?:one|version|edition|rule|policy))",
    re.IGNORECASE,
)
_LATER = re.compile(
    r"\b(?:going to change|will (?:it|that|this) change|after that|in (?:the )?future)\b", re.IGNORECASE
)
_THE_OTHER = re.compile(r"\bthe other(?: \w+)?", re.IGNORECASE)
_PREPOSITION = re.compile(r"(?:in|for|at|on|with|under|from|to|if|during|per|a)\b", re.IGNORECASE)
_FRAME = re.compile(r"(how \w+(?: \w+){0,2}?) (?:do|does|did|will|is|are|can|must)\b", re.IGNORECASE)
_MOST_CHARS = 400


@dataclass(frozen=True, slots=True)
class Resolved:
    question: str
    typed: str  # built from the user's own words alone: all that may become a web query
    as_of: date | None = None
    subject: str = ""  # what a later "it" stands for, in the user's words
    basis: str = ""  # `question` less any words of an answer, where that differs from `typed`

    @property
    def wording(self) -> str:
        return self.basis or self.typed


@dataclass(frozen=True, slots=True)
class Turn:
    resolved: Resolved
    sources: tuple[Evidence, ...]
    facts: tuple[str, ...]


def resolve(library: Library, question: str, turns: Sequence[Turn]) -> Resolved:
    alone = Resolved(question, question, subject=_subject(question))
    if not turns:
        return alone
    last = turns[-1]
    previous, subject = last.resolved.wording, last.resolved.subject
    if shifted := _other_time(question, last):
        return shifted
    opening = _GOES_ON.match(question)
    rest = question[opening.end() :].strip(" ?.") if opening else question
    if other := _THE_OTHER.search(question):
        earlier = [
            n.text
            for turn in reversed(turns)
            for n in names_in(turn.resolved.wording)
            if n.text not in previous
        ]
        if earlier:
            rest, question = (text.replace(other[0], earlier[0]) for text in (rest, question))
    if opening and _is_fragment(rest) and (swapped := _swapped(previous, rest)):
        return _reworded(
            swapped, question, last, None if find_dates(rest) else last.resolved.as_of, _subject(swapped)
        )
    if supposing := re.match(r"(?i)\W*(?:and |but )?what (if .*)", question):
        extended = _extended(previous, supposing[1].strip(" ?."))
        return _reworded(extended, question, last, last.resolved.as_of, subject)
    if names_in(f"x {rest}" if opening else question) and not re.search(
        r"\b(?:compare|than|same)\b", question
    ):
        return Resolved(question, question, subject=_subject(question))
    if not set(content_terms(question)) - ASKING - {"until", "els", "exact"} and not find_references(
        question
    ):
        # "Until when?" leans on all of the last question; "thanks" has a word of its own.
        return (
            _about(question, _topic(previous), last, subject)
            if "?" in question or "more" in question
            else alone
        )
    if (
        opening
        or _REFERS_BACK.search(question)
        or find_references(question)
        or _stays_in(library, question, last)
    ):
        # "And the rent?" brings its own topic, and borrows only a name.
        own_topic = (
            opening and _is_fragment(rest) and not _REFERS_BACK.search(rest) and not names_in(previous)
        )
        topic = "" if own_topic else subject
        return _about(rest + "?" if opening else question, topic, last, topic or _topic(rest))
    return alone


def _about(question: str, topic: str, last: Turn, subject: str) -> Resolved:
    basis = f"{question} ({topic})"[:_MOST_CHARS] if topic else question
    person = re.search(r"\b(?:he|him|his|she|her)\b", question, re.IGNORECASE)
    # A name from an answer helps to search the documents, but never leaves the machine.
    full = f"{question} ({last.facts[0]}, {topic})" if person and last.facts else basis
    return Resolved(full, _typed(last, question), last.resolved.as_of, subject, basis)


def _reworded(text: str, question: str, last: Turn, as_of: date | None, subject: str) -> Resolved:
    """The last question with a change. It may leave as it stands only if that one could."""
    return Resolved(
        text,
        _typed(last, question) if last.resolved.basis else text,
        as_of,
        subject,
        text if last.resolved.basis else "",
    )


def _typed(last: Turn, question: str) -> str:
    """Whole sentences, so that the guard still sees which of them are about the user's own affairs."""
    return " ".join(split_sentences(f"{last.resolved.typed}\n{question}")[-3:])


def _subject(question: str) -> str:
    return ", ".join(dict.fromkeys(name.text for name in names_in(question))) or _topic(question)


def _topic(question: str) -> str:
    words = [word for word in re.findall(r"[\w'’-]+", question) if set(content_terms(word)) - ASKING]
    return " ".join(dict.fromkeys(words))[: _MOST_CHARS // 2]


def _is_fragment(text: str) -> bool:
    return len(text.split()) <= 6 and not re.match(r"(?i)wh|how|qual|is\b|do|can\b", text)


def _swapped(previous: str, fragment: str) -> str | None:
    """The last question again, with the fragment in place of its like: a clause, a date, a code or a name."""
    padded = f"x {fragment}"  # so that its first word may be a name
    finders = (
        lambda text: [(r.start, r.end) for r in find_references(text)],
        lambda text: [(d.start, d.end) for d in find_dates(text)],
        lambda text: [(name.start, name.end) for name in names_in(text)],
        lambda text: [number.span() for number in re.finditer(r"\d+", text)],
    )
    for find in finders:
        if (new := find(padded)) and (old := find(previous)):  # type: ignore[no-untyped-call]
            return previous[: old[-1][0]] + padded[new[0][0] : new[0][1]] + previous[old[-1][1] :]
    return _extended(previous, fragment) if _PREPOSITION.match(fragment) or names_in(padded) else None


def _extended(previous: str, phrase: str) -> str:
    asked, bracket, about = previous.partition(" (")
    # Where a name carries the topic, the phrase takes the place of what was asked about: "How much
    # for children?"
    if (frame := _FRAME.match(asked)) and names_in(previous):
        return f"{frame[1]} {phrase}? ({_subject(previous)})"
    return f"{asked.rstrip(' ?.')[-_MOST_CHARS:]} {phrase}?{bracket}{about}"


def _other_time(question: str, last: Turn) -> Resolved | None:
    """Moves the last question to the day before its answer took effect, or to the day when it will change."""
    day, new = None, set(content_terms(_LATER.sub("", _EARLIER.sub("", question)))) - ASKING
    if len(new - set(terms(last.resolved.wording))) > 1:
        return None  # a new question that happens to say "originally"
    if _EARLIER.search(question):
        since = next((s.effective for s in last.sources if s.standing == "current" and s.effective), None)
        day = date.fromisoformat(since) - timedelta(1) if since else None
    elif _LATER.search(question):
        since = next((s.effective for s in last.sources if s.standing == "upcoming" and s.effective), None)
        day = date.fromisoformat(since) if since else None
    else:
        return None
    previous = last.resolved.wording
    dates = {term for dated in find_dates(previous) for term in terms(previous[dated.start : dated.end])}
    again = without(previous, dates | {"today", "now", "current"})
    return _reworded(again, question, last, day or last.resolved.as_of, last.resolved.subject)


def _stays_in(library: Library, question: str, last: Turn) -> bool:
    """Whether one passage of the document last quoted has all of the question's words."""
    asked = set(content_terms(question)) - ASKING
    for source in last.sources[:1]:
        if names_in(last.resolved.wording) and source.document_id and source.collection in library.names():
            stored = library.open(source.collection).passages_of(source.document_id)
            return any(len(asked - set(terms(item.passage.text))) <= len(asked) // 4 for item in stored)
    return False
