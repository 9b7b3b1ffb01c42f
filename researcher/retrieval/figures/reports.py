"""Which documents to look in for a figure: its company's, and first those of its year."""

from collections import Counter, defaultdict
from collections.abc import Collection as Many
from collections.abc import Sequence

from researcher.language.dates import years_in
from researcher.language.words import content_terms
from researcher.store.collection import Collection
from researcher.store.probes import Count

_MOST_YEARS, _MOST_A_YEAR = 3, 4


def documents_of(collection: Collection, owner: str, allowed: Many[int] | None) -> list[int]:
    """Those that have its name in their title, or else in their first lines or among their usual names."""
    wanted = set(content_terms(owner))
    held = Counter(id for ids in collection.card_holders(wanted).values() for id in ids)
    named = [
        id for id, count in held.items() if 2 * count > len(wanted) and (allowed is None or id in allowed)
    ]
    cards = collection.cards(named[:200])
    fit = {id: (held[id], len(wanted.intersection(card.title))) for id, card in cards.items()}
    return [id for id in fit if fit[id] == max(fit.values())]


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
