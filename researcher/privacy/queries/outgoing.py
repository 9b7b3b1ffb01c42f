"""Make search queries from the public half of a question."""

import re
from dataclasses import dataclass
from itertools import groupby

from researcher.core.results import Route
from researcher.language.dates import YEAR
from researcher.language.forms import find_forms
from researcher.language.quantities import find_quantities
from researcher.language.words import blanked, is_latin
from researcher.privacy.guard.lexicon import is_listed, is_well_known, likeliest_kind
from researcher.privacy.guard.private_spans import Guard
from researcher.privacy.guard.spellings import Span, overlap
from researcher.privacy.queries.word_parts import Word, language_of, read_words

_MOST_WORDS_AS_TYPED, _MOST_WORDS = 20, 14
_MAY_BE_NEEDED = 0.01  # a missing word spoils a search, and a spare one seldom does


@dataclass(frozen=True, slots=True)
class Outgoing:
    queries: tuple[str, ...]  # empty when nothing useful is left
    removed: tuple[str, ...]


def outgoing(guard: Guard, typed: str, route: Route) -> Outgoing:
    """`typed` must be the user's own words: never a document's, nor an earlier answer's."""
    private = guard.spans(typed)
    if (
        route != "BOTH"
        and _is_impersonal(typed, private)
        and 0 < len(read_words(typed)) <= _MOST_WORDS_AS_TYPED
    ):
        return Outgoing((typed.strip(),), ())
    hidden = private + _particulars(guard, typed, private)
    words = [x for x in read_words(blanked(typed, hidden)) if x.part in ("subject", "vague")]
    need = _need(guard, typed, words)
    needed = sorted(
        (x for x in words if x.part == "vague" or need[x] > _MAY_BE_NEEDED), key=lambda x: -need[x]
    )[:_MOST_WORDS]
    chosen = _checked(guard, sorted(needed, key=lambda word: word.start))
    useful = any(word.part == "subject" for word in chosen)
    removed = dict.fromkeys(typed[start:end] for start, end in sorted(hidden))
    return Outgoing((_joined(chosen),) if useful else (), tuple(removed))


def without_particulars(guard: Guard, typed: str) -> str:
    """Less what only the rest of this text shows to be private."""
    private = guard.spans(typed)
    return typed if _is_impersonal(typed, private) else blanked(typed, _particulars(guard, typed, private))


def _is_impersonal(typed: str, private: list[Span]) -> bool:
    return not private and all(word.part != "own" for word in read_words(typed))


def _can_be_tagged(typed: str) -> bool:
    """The tagger knows too little of other languages."""
    return language_of(typed) == "en" and is_latin(typed)


def _marked(guard: Guard, typed: str) -> list[Span]:
    """What the tagger takes for the asker's own, by its place in the question."""
    if not _can_be_tagged(typed):
        return []
    marked = guard.encoders.tagger.read(typed).question.marked("private")
    return [span for span in marked if not is_well_known(guard.encoders, typed[slice(*span)])]


def _need(guard: Guard, typed: str, words: list[Word]) -> dict[Word, float]:
    """The chance that a search needs each."""
    if not _can_be_tagged(typed):
        return dict.fromkeys(words, 1.0)
    chances = guard.encoders.tagger.read(typed).question.chances("needed")
    need: dict[Word, float] = {}
    for is_name, run in groupby(words, lambda word: word.capital):  # a name goes whole
        own = {
            x: max((c for at, c in chances.items() if overlap(at, (x.start, x.end))), default=0) for x in run
        }
        need |= dict.fromkeys(own, max(own.values())) if is_name else own
    return need


def _particulars(guard: Guard, typed: str, private: list[Span]) -> list[Span]:
    """The asker's figures and people are private though no document mentions them."""
    encoders, tagged = guard.encoders, guard.encoders.tagger.read(typed).question
    needed = tagged.marked("needed")  # "Article 17", "Windows 11"
    forms = list(find_forms(typed))
    found = [(start, end) for kind, start, end in forms if kind not in ("domain", "identifier")]
    for each in find_quantities(typed):
        span = each.start, each.end
        in_digits = any(map(str.isdigit, typed[slice(*span)])) and not YEAR.fullmatch(typed, *span)
        names_something = each.kind != "duration" and any(overlap(span, x) for x in needed)
        if each.kind in ("amount", "percentage") or (in_digits and not names_something):
            found.append(span)
    codes = ((start, end) for kind, start, end in forms if kind == "identifier")
    found += [span for span in codes if not any(overlap(span, each) for each in needed)]
    found += _marked(guard, typed)
    words = read_words(blanked(typed, private))
    fewest = 1 if language_of(typed) == "en" else 2  # words of a name: German gives every noun a capital
    for is_name, run in groupby(words, lambda word: word.text.istitle() and word.part == "subject"):
        own = list(run)
        span, name = (own[0].start, own[-1].end), _joined(own)
        is_person = is_name and len(own) >= fewest and likeliest_kind(encoders, name) == "person"
        if is_person and not is_well_known(encoders, name) and not any(overlap(span, x) for x in needed):
            found.append(span)
    kept: list[Span] = []
    for span in sorted(found, key=lambda span: span[0] - span[1]):
        is_told = any(start <= span[0] and span[1] <= end for start, end in (*private, *kept))
        kept += [span] * (not is_told and not is_listed(typed[slice(*span)]))
    return kept


def _checked(guard: Guard, words: list[Word]) -> list[Word]:
    """Words that were apart in the question may spell a private term side by side."""
    unique = list({word if word.capital else word.text.casefold(): word for word in words}.values())
    while spans := guard.spans(query := _joined(unique)):
        places = re.finditer(r"\S+", query)
        unique = [
            w for w, at in zip(unique, places, strict=True) if not any(overlap(at.span(), s) for s in spans)
        ]
    return unique


def _joined(words: list[Word]) -> str:
    return " ".join(word.text for word in words)
