"""Every term that the guard holds back, for the user to read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from researcher.core.call import current_call
from researcher.knowledge.mentions.lookup_keys import name_words
from researcher.language.words import fold
from researcher.privacy.guard.private_names import Names
from researcher.privacy.guard.private_spans import Guard
from researcher.privacy.guard.user_terms import user_terms
from researcher.store.collection import Collection
from researcher.store.records import StoredMention

_VALUES = ("amount", "email")
_PLAIN_NAMES = ("term", "capitalised")


@dataclass(frozen=True, slots=True)
class Term:
    term: str
    kind: str  # "added" and "exempt" are the user's own
    collection: str | None = None


def all_terms(guard: Guard, collections: Sequence[Collection], containing: str = "") -> Iterator[Term]:
    """Each collection's in the order of the alphabet. A name is judged only when it is reached."""
    own, wanted = user_terms(guard.settings), fold(containing).strip()
    for kind, terms in (("added", own.private), ("exempt", own.exempt)):
        yield from (Term(term, kind) for term in terms if wanted in fold(term))
    exempt = [name_words(term) for term in own.exempt]
    for collection in collections:
        names = Names(guard.encoders, collection)
        for text, mentions in collection.cached(_by_text).items():
            current_call().check()
            if wanted in fold(text) and name_words(text) not in exempt:
                kinds = (each.kind for each in mentions if _is_private(names, each))
                if found := next(kinds, None):
                    yield Term(text, "name" if found in _PLAIN_NAMES else found, collection.name)


def _by_text(collection: Collection) -> dict[str, list[StoredMention]]:
    """A kind that says more than "name" comes first."""
    found: dict[str, list[StoredMention]] = {}
    mentions = collection.store.mentions(None)
    for each in sorted(mentions, key=lambda x: (x.text.casefold(), x.kind in ("name", *_PLAIN_NAMES))):
        found.setdefault(each.text, []).append(each)
    return found


def _is_private(names: Names, mention: StoredMention) -> bool:
    return mention.kind in _VALUES or names.is_private(mention, capital=True)
