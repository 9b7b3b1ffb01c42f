"""Which documents to look in for a figure: its company's, and first those of its year."""

from collections import Counter, defaultdict
from collections.abc import Collection as Many
from collections.abc import Mapping, Sequence
from dataclasses import replace

from researcher.language.dates import years_in
from researcher.language.words import content_terms, words
from researcher.store.collection import Collection
from researcher.store.probes import Count
from researcher.tables.formulas.measures import Measures
from researcher.tables.formulas.tagging import Token

_MOST_NAMED, _MOST_YEARS, _MOST_A_YEAR = 200, 3, 4


def documents_of(collection: Collection, owner: str, allowed: Many[int] | None) -> list[int]:
    """Those that have its name in their title or file, or else in their first lines or usual names."""
    wanted = set(content_terms(owner))
    held = Counter(
        id
        for ids in collection.card_holders(wanted).values()
        for id in ids
        if allowed is None or id in allowed
    )
    most = max(held.values(), default=0)
    named = [id for id, count in held.items() if count == most and 2 * count > len(wanted)]
    titled = {
        id for id, card in collection.cards(named[:_MOST_NAMED]).items() if wanted.intersection(card.title)
    }
    return sorted(titled | _filed(collection, owner, allowed)) or named


def with_owners(
    tokens: Sequence[Token], measures: Measures, allowed: Mapping[Collection, Many[int] | None]
) -> list[Token]:
    """Initials may be a measure's or a company's. The files' names say which."""
    asked = [each for each in tokens if each.role == "item" and each.part == "asked"]
    if len(asked) < 2 or any(each.role == "owner" for each in tokens):
        return list(tokens)
    owners = (
        x
        for x in asked
        if not measures.called(x.text) and any(_filed(y, x.text, ids) for y, ids in allowed.items())
    )
    owner = next(owners, None)
    return [replace(each, role="owner") if each is owner else each for each in tokens]


def _filed(collection: Collection, name: str, allowed: Many[int] | None) -> set[int]:
    """Those whose file has it, though with no spaces."""
    glued, documents = "".join(words(name)), collection.documents.items()
    found = {id for id, each in documents if glued and glued in words(each.file.replace("_", " "))}
    return found if allowed is None else found.intersection(allowed)


def mentions(collection: Collection, name: str, document_id: int) -> bool:
    counts = collection.counts(Count(term, frozenset([document_id])) for term in content_terms(name))
    return any(counts.values())


def by_year(
    collection: Collection, ids: Sequence[int], year: int | None, latest: int | None
) -> list[list[int]]:
    """In the order to try them. The report of the question's `latest` year restates the years before."""
    groups = defaultdict(list)
    for id in ids:
        document = collection.documents[id]
        groups[max(years_in(document.file) or years_in(document.title), default=0)].append(id)
    if year is None:
        order = sorted(groups, reverse=True)
    else:
        # A report that is named for the year before may well end in this one.
        order = sorted(
            (x for x in groups if not x or x >= year - 1), key=lambda x: (x != latest, x < year, x)
        )
    return [groups[each][:_MOST_A_YEAR] for each in order[:_MOST_YEARS]]
