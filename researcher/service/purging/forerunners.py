"""The same text under an earlier name, where indexing could not tell that the one file became the other."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import pairwise

from researcher.answer.citation_marks import without_marks
from researcher.core.results import Answer
from researcher.language.words import words
from researcher.store.collection import Collection

Cited = tuple[str, str]  # a collection and a path


def stale_copies(collections: Sequence[Collection], paths: Set[str]) -> Iterator[tuple[Collection, str]]:
    """Files with the same bytes that have gone from the disk, as after a move to another collection."""
    records = [(each, record) for each in collections for record in each.store.files().values()]
    digests = {record.digest for _, record in records if record.digest and record.path in paths}
    for collection, record in records:
        if record.digest in digests and record.path not in paths and not os.path.lexists(record.path):
            yield collection, record.path


def quoted_before(answers: Iterable[Answer], indexed: Set[str], texts: Iterable[str]) -> set[Cited]:
    """The sources that are indexed no longer, where one of `texts` has most of one or all that was quoted."""
    needed: list[tuple[Cited, int]] = []  # how many word pairs of a passage or a quotation must be there
    holders = defaultdict(list)
    for answer in answers:
        for n, source in enumerate((*answer.sources, *answer.closest), 1):
            if source.collection and source.path and source.path not in indexed:
                passage = _pairs(source.text)
                quotations = [_pairs(without_marks(c.text)) for c in answer.claims if n in c.sources]
                for pairs, count in [(passage, len(passage) // 2 + 1), *((q, len(q)) for q in quotations)]:
                    for pair in pairs:
                        holders[pair].append(len(needed))
                    needed.append(((source.collection, source.path), count))
    found = set()
    for text in texts if needed else ():
        shared = Counter(n for pair in _pairs(text) for n in holders.get(pair, ()))
        found |= {needed[n][0] for n, count in shared.items() if count >= needed[n][1]}
    return found


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(words(text)))
