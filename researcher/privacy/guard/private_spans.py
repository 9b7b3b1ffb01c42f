"""Find the user's private terms in a text that might leave the machine."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from researcher.core.errors import DamagedStore, Refused
from researcher.core.settings import Settings
from researcher.knowledge.mentions.lookup_keys import name_words, number_keys
from researcher.language.dates import YEAR
from researcher.language.forms import find_forms
from researcher.language.quantities import find_quantities
from researcher.models.encoders import Encoders
from researcher.privacy.guard.lexicon import in_vocabulary
from researcher.privacy.guard.private_names import CODES, Names, worth_judging
from researcher.privacy.guard.spellings import Span, Spelling, as_typed, overlap, parts_of, slips_of
from researcher.privacy.guard.unvouched import suspects_in, unvouched
from researcher.privacy.guard.user_terms import user_terms
from researcher.store.collection import Collection
from researcher.store.library import Library
from researcher.store.records import StoredMention

_PRIVATE_BY_FORM = ("email", "phone", "account")
_MOST_LOOKED_UP = 100  # doubtful words and figures of one text; the rest are held back unseen
_ADDRESS = re.compile(r"[\w@:/-]+(?:\.[\w@/-]+)+")


@dataclass(frozen=True, slots=True)
class Guard:
    settings: Settings
    library: Library
    encoders: Encoders
    sends: bool = True  # whether text may leave on its word; if not, it goes by the terms that it can read

    def terms_in(self, text: str) -> list[str]:
        """As they are typed there."""
        return list(dict.fromkeys(text[start:end] for start, end in self.spans(text)))

    def spans(self, text: str) -> list[Span]:
        """In order, never overlapping. Every collection counts, whichever the question is for."""
        terms, spellings = user_terms(self.settings), list(as_typed(text))
        found = [(start, end) for kind, start, end in find_forms(text) if kind in _PRIVATE_BY_FORM]
        collections = self.library.own()
        suspects = suspects_in(self.encoders, text, spellings) if collections else []
        found += [each.span for each in suspects[_MOST_LOOKED_UP:]]
        damage = self.library.unread()
        for collection in collections:
            try:
                found += unvouched(self.encoders, collection, text, suspects[:_MOST_LOOKED_UP])
                found += _names_and_codes(
                    Names(self.encoders, collection), spellings, {key for key, _, _ in number_keys(text)}
                )
                found += _amounts(collection, text)
            except DamagedStore as error:
                damage.append(error)
        if damage and self.sends:
            raise Refused(f"nothing leaves this machine while private terms can't be read: {damage[0]}")
        exempt = list(_occurrences(terms.exempt, text, spellings))
        found = [(start, end) for start, end in found if not any(a <= start and end <= b for a, b in exempt)]
        found += _occurrences(terms.private, text, spellings, in_words=True)
        # What is left of a web address, once a name is cut from it, is no use and may still tell.
        found += [m.span() for m in _ADDRESS.finditer(text) if any(overlap(m.span(), span) for span in found)]
        return _merged(found, text)


def _names_and_codes(names: Names, spellings: list[Spelling], numbers: set[str]) -> Iterator[Span]:
    # The store is asked once for all that might be needed, the keys of `_amounts` too.
    long = [each for each in spellings if each.words == 1 and len(each.key) > 5]
    rare = {each.key for each in long if not in_vocabulary(names.encoders, each.key)}
    near = {other for key in rare for other in parts_of(key) | slips_of(key)}
    mentioned = names.collection.mentions({*(each.key for each in spellings), *numbers, *near})
    judged = (each for key in mentioned.keys() - numbers for each in worth_judging(mentioned[key]))
    names.read_up_on({*rare, *(word for each in judged for word in (each.key, *name_words(each.text)[:2]))})
    for typed, found in _look_up(names.collection, spellings):
        candidates = (each for each in found if each.kind in CODES or _is_spelling(names, each, typed))
        if any(names.is_private(each, capital=typed.capital) for each in candidates):
            yield typed.span
    strange = [each for each in long if names.is_strange(each.key)]
    parts = [replace(each, key=key) for each in strange for key in parts_of(each.key) - {each.key}]
    slips = [replace(each, key=key) for each in strange for key in slips_of(each.key) - {each.key}]
    slipped = [
        (typed, [each for each in found if each.kind not in CODES])
        for typed, found in _look_up(names.collection, slips)
        if names.is_strange(typed.key)
    ]
    for typed, found in _look_up(names.collection, parts) + slipped:
        if any(names.is_private(each, capital=False) for each in found):
            yield typed.span


def _is_spelling(names: Names, mention: StoredMention, typed: Spelling) -> bool:
    """Two words spell one only if it is no ordinary word: "a tom" is not "Atom"."""
    return typed.words == 1 or mention.key not in name_words(mention.text) or names.is_strange(mention.key)


def _look_up(collection: Collection, spellings: list[Spelling]) -> list[tuple[Spelling, list[StoredMention]]]:
    by_key = collection.mentions(spelling.key for spelling in spellings)
    return [
        (spelling, worth_judging(by_key[spelling.key])) for spelling in spellings if spelling.key in by_key
    ]


def _amounts(collection: Collection, text: str) -> Iterator[Span]:
    """A small round number or a year tells nothing, unless it is typed as money."""
    numbers, quantities = number_keys(text), find_quantities(text)
    stored = collection.mentions(key for key, _, _ in numbers)
    for key, start, end in numbers:
        kinds = {each.kind for each in quantities if overlap((each.start, each.end), (start, end))}
        commonplace = re.fullmatch(r"#(?:\d\d?|100)", key) or YEAR.fullmatch(text, start, end)
        if key in stored and "duration" not in kinds and ("amount" in kinds or not commonplace):
            yield start, end


def _occurrences(
    terms: Iterable[str], text: str, spellings: list[Spelling], *, in_words: bool = False
) -> Iterator[Span]:
    keys, amounts = set(), set()
    for term in terms:
        words = name_words(term)
        keys.add("".join(words))
        whole = [each for each in find_quantities(term) if each.end - each.start == len(term.strip())]
        amounts |= {key for key, _, _ in number_keys(term)} if whole else set()
    for spelling in spellings:
        inside = in_words and keys and spelling.words == 1 and parts_of(spelling.key) & keys
        if spelling.key in keys or inside:
            yield spelling.span
    yield from ((start, end) for key, start, end in number_keys(text) if key in amounts)


def _merged(spans: list[Span], text: str) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and text[merged[-1][1] : start] in ("", " ", "-"):
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
