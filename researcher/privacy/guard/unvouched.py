"""The guard turned round: what stands in the documents stays, unless it is known to be public or ordinary."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

from researcher.knowledge.mentions.lookup_keys import WORD, key_of_word, number_keys
from researcher.language.dates import YEAR, find_dates
from researcher.language.forms import is_in_public_series
from researcher.language.quantities import find_quantities
from researcher.language.words import STOP_WORDS, is_english, is_latin, is_unspaced, stems, terms
from researcher.models.catalogue import MULTILINGUAL_EMBEDDER
from researcher.models.encoders import Encoders
from researcher.privacy.guard.lexicon import count_uses, in_vocabulary, is_listed, likeliest_kind
from researcher.privacy.guard.spellings import (
    Span,
    Spelling,
    groupings_of,
    near_spellings,
    overlap,
    spellings_of_day,
)
from researcher.store.collection import Collection
from researcher.store.probes import MOST_PHRASES, Keywords

_SAMPLED = 12  # passages
_TELLING_DIGITS, _RECENT_YEARS = 3, 5
_FIGURE = re.compile(r"(?:[^\W_]+[-_])*[^\W_]*\d(?:[-./:_,]?[^\W_])*")
_SPACED_DIGITS = re.compile(r"\d+(?:[ ./-]{1,3}\d+)+")
_YEARS = re.compile(rf"({YEAR.pattern})(?:[-/]\d\d)?")  # a tax year too
_MAILBOX = re.compile(r"\b([a-z]{2,40})[._]([a-z]{2,40})@")  # read as a name in two cells
_ACRONYM = re.compile(r"[A-Z]{2,5}s?")
_FAMILIAR = ("ordinary", "known")


@dataclass(frozen=True, slots=True)
class Suspect:
    """Words of the text, and the phrases of terms that they might stand in a document as."""

    span: Span
    phrases: frozenset[str]
    is_word: bool = False  # so the way that the documents write it may yet vouch for it
    is_marked: bool = False  # the tagger takes it for private, by its place in the text
    is_subject: bool = False  # or for what a search would be about

    @property
    def probes(self) -> list[Keywords]:
        phrases = sorted(self.phrases)
        starts = range(0, len(phrases), MOST_PHRASES)
        return [Keywords(tuple(phrases[n : n + MOST_PHRASES]), _SAMPLED) for n in starts]


def suspects_in(encoders: Encoders, text: str, spellings: list[Spelling]) -> list[Suspect]:
    """All but what is plainly ordinary, whatever the documents hold."""
    tagged = encoders.tagger.read(text).question if is_latin(text) else None
    marked, subject = (tagged.marked("private"), tagged.marked("needed")) if tagged else ([], [])
    words = [each for each in spellings if each.words == 1]
    found = [*_figures(text, marked), *_words(encoders, text, words, marked)]
    return [
        replace(each, is_subject=any(overlap(each.span, span) for span in subject))
        for each in found
        if not is_listed(text[slice(*each.span)])
    ]


def unvouched(
    encoders: Encoders, collection: Collection, text: str, suspects: list[Suspect]
) -> Iterator[Span]:
    rankings = collection.rankings(probe for each in suspects for probe in each.probes)
    collection.passages(id for each in suspects if each.is_word for p in each.probes for id, _ in rankings[p])
    for suspect in suspects:
        if not (ids := [id for probe in suspect.probes for id, _ in rankings[probe]]):
            continue
        if is_unspaced(text[slice(*suspect.span)]):
            is_vouched = _is_made_of_words(encoders, collection, text, suspect.span)
        elif suspect.is_word:
            sample = "\n".join(f"{x.title}\n{x.section or ''}\n{x.text}" for x in collection.evidence(ids))
            sample = _MAILBOX.sub(lambda name: f"{name[1].title()} | {name[2].title()} @", sample)
            is_vouched = all(_is_plain(encoders, x, sample, suspect) for x in _written(suspect, sample))
        else:
            is_vouched = False
        if not is_vouched:
            yield suspect.span


def _figures(text: str, marked: list[Span]) -> Iterator[Suspect]:
    """Numbers, codes and days, in any grouping or order. Small numbers and lengths of time are ordinary."""
    lengths = [(each.start, each.end) for each in find_quantities(text) if each.kind == "duration"]
    found = [
        (m.span(), groupings_of(m[0])) for each in (_FIGURE, _SPACED_DIGITS) for m in each.finditer(text)
    ]
    found += [((start, end), {key[1:]}) for key, start, end in number_keys(text)]
    found += [((d.start, d.end), spellings_of_day(d.first)) for d in find_dates(text) if d.precision == "day"]
    for span, spellings in found:
        typed, is_marked = text[slice(*span)], any(overlap(span, each) for each in marked)
        is_telling = any(sum(map(str.isdigit, x)) >= _TELLING_DIGITS and x != "100" for x in spellings)
        is_word_like = sum(map(str.isalpha, typed)) > 3 and any(map(str.isdigit, typed))  # as a password is
        is_public = is_in_public_series(text, *span) or (not is_marked and _is_public_year(text, span))
        if (is_telling or is_word_like) and not is_public and not any(overlap(span, x) for x in lengths):
            yield Suspect(span, _phrases(spellings))


def _is_public_year(text: str, span: Span) -> bool:
    """One near this one, or one that ends a name: "Equality Act 2010"."""
    if not (year := _YEARS.fullmatch(text, *span)):
        return False
    before = text[: span[0]].split()[1:][-1:]
    return abs(int(year[1]) - date.today().year) <= _RECENT_YEARS or "".join(before).istitle()


def _words(encoders: Encoders, text: str, words: list[Spelling], marked: list[Span]) -> Iterator[Suspect]:
    def is_marked(span: Span) -> bool:
        return any(overlap(span, each) for each in marked)

    for word in (each for each in words if each.key.isalpha() and len(each.key) > 1):
        is_common, typed = in_vocabulary(encoders, word.key), text[slice(*word.span)]
        is_plain = word.key in STOP_WORDS or (is_common and likeliest_kind(encoders, word.key) in _FAMILIAR)
        if is_marked(word.span) or not is_plain:
            others = set() if is_common else near_spellings(word.key)
            phrases = _phrases([typed, word.key.removesuffix("s")]) | set(stems(others))
            yield Suspect(word.span, phrases, is_word=True, is_marked=is_marked(word.span))
    # Two everyday words may be a name together, in either order: "Stone, Hope".
    for first, second in pairwise(words):
        span, keys = (first.span[0], second.span[1]), (first.key, second.key)
        if is_unspaced(first.key) and is_unspaced(second.key):
            yield Suspect(span, _phrases([text[slice(*span)]]))
        elif all(key.isalpha() and len(key) > 1 and key not in STOP_WORDS for key in keys):
            yield Suspect(span, _phrases(map(" ".join, (keys, keys[::-1]))), True, is_marked(span))
    yield from (
        Suspect(span, _phrases([text[slice(*span)]])) for span in marked if text[slice(*span)].count("-") > 1
    )


def _phrases(spellings: Iterable[str]) -> frozenset[str]:
    return frozenset(filter(None, (" ".join(terms(each)) for each in spellings)))


def _written(suspect: Suspect, sample: str) -> set[str]:
    """The ways in which the sample writes it."""
    words = list(WORD.finditer(sample))
    keys = stems(key_of_word(word[0]) for word in words)
    if not any(" " in phrase for phrase in suspect.phrases):
        return {word[0] for word, key in zip(words, keys, strict=True) if key in suspect.phrases}
    pairs = zip(pairwise(words), map(" ".join, pairwise(keys)), strict=True)
    found = {sample[a.start() : b.end()] for (a, b), pair in pairs if pair in suspect.phrases}
    in_capitals = {each for each in found if all(word[0].isupper() for word in WORD.findall(each))}
    return found if found == in_capitals else set()


def _is_plain(encoders: Encoders, written: str, sample: str, suspect: Suspect) -> bool:
    keys = [key_of_word(word) for word in WORD.findall(written)]
    if is_listed(written) or any(map(is_listed, keys)):
        return True
    if len(keys) > 1:
        # A heading's words stand side by side too, but a first name and a surname often get a cell each.
        is_name = suspect.is_marked or "|" in written or likeliest_kind(encoders, " ".join(keys)) == "person"
        return "\n" in written or "." in written or not is_name
    [key] = keys
    in_lower_case, as_name = count_uses(key, sample)
    if not is_english(sample):  # where the models' opinions are worth nothing
        return in_lower_case > as_name
    kind = likeliest_kind(encoders, key)
    is_common = in_vocabulary(encoders, key) or (
        written.islower() and in_vocabulary(encoders, key.removesuffix("s"))
    )
    if suspect.is_marked:
        return is_common and written.islower() and in_lower_case > 0 and kind != "person"
    if in_lower_case:
        return is_common or kind != "person" or (suspect.is_subject and not as_name)
    if _ACRONYM.fullmatch(written):
        return True
    return kind in _FAMILIAR if is_common else kind == "ordinary" and not as_name


def _is_made_of_words(encoders: Encoders, collection: Collection, text: str, span: Span) -> bool:
    """Without spaces or capitals, only the multilingual vocabulary can vouch for a letter."""
    if collection.embedder != MULTILINGUAL_EMBEDDER.name:
        return False
    count = encoders.multilingual.count_tokens

    def is_in_a_word(at: int) -> bool:
        around = (text[a:b] for a in range(max(0, at - 3), at + 1) for b in range(max(a + 2, at + 1), a + 5))
        return any(len(word) > 1 and count(f"。{word}") == count("。") + 1 for word in around)

    return all(map(is_in_a_word, range(*span)))
