"""Make search queries from the public half of a question."""

import re
from dataclasses import dataclass
from itertools import groupby, pairwise

from researcher.core.results import Route
from researcher.language.dates import YEAR
from researcher.language.forms import find_forms
from researcher.language.quantities import find_quantities
from researcher.models.encoders import Encoders
from researcher.privacy.guard.lexicon import chances, is_well_known
from researcher.privacy.guard.private_spans import Guard, overlap
from researcher.privacy.guard.spellings import Span
from researcher.privacy.queries.word_parts import Word, clauses, read_words

_MOST_WORDS_AS_TYPED = 20
_MOST_WORDS = 12
_LABEL = re.compile(r"\d{1,5}(?:[./]\d{1,4})?")
_ENOUGH_WORDS = 7  # a public half that is shorter borrows its subject from the private half
_LEAST_BORROWED = 2  # a comparison always does: "our sick pay | against the legal minimum"


@dataclass(frozen=True, slots=True)
class Outgoing:
    queries: tuple[str, ...]  # empty when nothing useful is left
    removed: tuple[str, ...]


def outgoing(guard: Guard, typed: str, route: Route) -> Outgoing:
    """`typed` must be the user's own words: never a document's, nor an earlier answer's."""
    private, words = guard.spans(typed), read_words(typed)
    impersonal = not private and route != "BOTH" and all(word.part != "own" for word in words)
    if impersonal and 0 < len(words) <= _MOST_WORDS_AS_TYPED:
        return Outgoing((typed.strip(),), ())
    encoders = guard.encoders
    public, own = _halves(typed, words, private)
    hidden = private + _particulars(encoders, typed, words if route == "BOTH" else own, own, private)
    public, own = (_searchable(half, hidden) for half in (public, own))
    room = max(_LEAST_BORROWED if route == "BOTH" else 0, _ENOUGH_WORDS - len(public))
    places = _well_known_names(encoders, own)
    borrowed = _most_telling(encoders, [word for word in own if word not in places], public + own, room)
    chosen = _most_telling(encoders, public + places + borrowed, public + own, _MOST_WORDS)
    chosen = _checked(guard, sorted(chosen, key=lambda word: word.start))
    useful = any(word.part == "subject" for word in chosen)
    removed = dict.fromkeys(typed[start:end] for start, end in sorted(hidden))
    return Outgoing((_joined(chosen),) if useful else (), tuple(removed))


def _halves(typed: str, words: list[Word], private: list[Span]) -> tuple[list[Word], list[Word]]:
    """The words of the clauses about the world, and of those about the asker."""
    public: list[Word] = []
    own: list[Word] = []
    for clause in clauses(typed, words):
        (own if any(word.part == "own" or _within(word, private) for word in clause) else public).extend(
            clause
        )
    return public, own


def _particulars(
    encoders: Encoders, typed: str, with_figures: list[Word], own: list[Word], private: list[Span]
) -> list[Span]:
    """The asker's figures and people are private though no document mentions them."""
    figures = [(start, end) for kind, start, end in find_forms(typed) if kind != "domain"]
    for each in find_quantities(typed):
        in_digits = any(map(str.isdigit, typed[each.start : each.end]))
        is_plain = each.kind == "number" and not YEAR.fullmatch(typed, each.start, each.end)
        if each.kind in ("amount", "percentage") or (in_digits and (is_plain or each.kind == "duration")):
            figures.append((each.start, each.end))
    # "Article 17", "Windows 11" and "law 12/2019" are names, outside a clause about the asker or within it.
    labels = {
        word
        for before, word in pairwise(with_figures)
        if (before.capital or before.part == "outside")
        and not _within(before, private)
        and _LABEL.fullmatch(word.text)
    }
    with_figures = [word for word in with_figures if word not in labels]
    found = list(private)
    for span in figures:
        if any(_within(word, [span]) for word in with_figures) and not any(overlap(span, f) for f in found):
            found.append(span)
    for is_name, run in groupby(own, lambda word: word.text.istitle() and word.part == "subject"):
        if is_name and (words := [word for word in run if not _within(word, found)]):
            name = _joined(words)
            if not is_well_known(encoders, name) and chances(encoders, name)["person"] > 0.7:
                found.append((words[0].start, words[-1].end))
    return found[len(private) :]


def _searchable(words: list[Word], hidden: list[Span]) -> list[Word]:
    return [
        word for word in words if word.part in ("subject", "outside", "vague") and not _within(word, hidden)
    ]


def _well_known_names(encoders: Encoders, words: list[Word]) -> list[Word]:
    """Whole, so that "Swiss Banking Act" doesn't become "Swiss"."""
    runs = [list(run) for capital, run in groupby(words, lambda word: word.capital) if capital]
    return [word for run in runs if any(is_well_known(encoders, each.text) for each in run) for word in run]


def _most_telling(encoders: Encoders, words: list[Word], context: list[Word], count: int) -> list[Word]:
    """Those nearest in meaning to the question as a whole."""
    if len(words) <= count or not count:
        return words[:count]
    encoder = encoders.general
    nearness = encoder.embed_passages([word.text for word in words]) @ encoder.embed_query(_joined(context))
    return [words[position] for position in (-nearness).argsort()[:count]]


def _checked(guard: Guard, words: list[Word]) -> list[Word]:
    """Words that were apart in the question may spell a private term side by side."""
    unique = list({word if word.capital else word.text.casefold(): word for word in words}.values())
    while spans := guard.spans(query := _joined(unique)):
        places = re.finditer(r"\S+", query)
        unique = [
            w for w, at in zip(unique, places, strict=True) if not any(overlap(at.span(), s) for s in spans)
        ]
    return unique


def _within(word: Word, spans: list[Span]) -> bool:
    return any(overlap((word.start, word.end), span) for span in spans)


def _joined(words: list[Word]) -> str:
    return " ".join(word.text for word in words)
