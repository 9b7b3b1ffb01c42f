"""Which documents to look in for a figure: its company's, and first those of its year."""

from collections import Counter, defaultdict
from collections.abc import Collection as Many
from collections.abc import Sequence

from researcher.language.dates import years_in
from researcher.language.words import content_terms, words
from researcher.store.collection import Collection
from researcher.store.probes import Count

_MOST_NAMED, _MOST_YEARS, _MOST_A_YEAR = 200, 3, 4


def documents_of(collection: Collection, owner: str, allowed: Many[int] | None) -> list[int]:
    """Those that have its name in their title or file, or else in their first lines or usual names."""
    wanted, glued = set(content_terms(owner)), "".join(words(owner))
    documents = {id: x for id, x in collection.documents.items() if allowed is None or id in allowed}
    held = Counter(id for ids in collection.card_holders(wanted).values() for id in ids if id in documents)
    most = max(held.values(), default=0)
    named = [id for id, count in held.items() if count == most and 2 * count > len(wanted)]
    titled = {id for id, card in collection.cards(named[:_MOST_NAMED]).items() if wanted.intersection(card.title)}
    filed = {id for id, x in documents.items() if glued and glued in words(x.file.replace("_", " "))}
    return sorted(titled | filed) or named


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
