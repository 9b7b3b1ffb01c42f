"""Every term that the guard holds back, for the user to read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from researcher.knowledge.mentions.lookup_keys import name_words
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


def all_terms(guard: Guard, collections: Sequence[Collection]) -> Iterator[Term]:
    own = user_terms(guard.settings)
    yield from (Term(term, "added") for term in own.private)
    yield from (Term(term, "exempt") for term in own.exempt)
    exempt = [name_words(term) for term in own.exempt]
    for collection in collections:
        names = Names(guard.encoders, collection)
        kinds: dict[str, str] = {}
        for mention in collection.store.mentions(None):
            is_new = kinds.get(mention.text, "name") == "name" and name_words(mention.text) not in exempt
            if is_new and _is_private(names, mention):
                kinds[mention.text] = "name" if mention.kind in _PLAIN_NAMES else mention.kind
        for text in sorted(kinds, key=lambda text: (kinds[text], text.casefold())):
            yield Term(text, kinds[text], collection.name)


def _is_private(names: Names, mention: StoredMention) -> bool:
    return mention.kind in _VALUES or names.is_private(mention, capital=True)
