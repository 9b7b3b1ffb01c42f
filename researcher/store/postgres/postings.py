"""The keyword index: our own terms, cut and weighed as SQLite's FTS5 does, since Postgres has no BM25.

A row of `postings` is one term in a block of up to 64 passages. `held` has a bit for each passage with the
term, so that phrases are found by AND. Each has an entry too, which holds from its lowest bit: its place in
the block (6 bits), the term's weighted count (11) and the passage's length (14).
"""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from researcher.language.words import is_unspaced

_BLOCK, _MOST_COUNT, _MOST_LENGTH = 64, 2047, 16383
_LONGEST = 100  # characters, well within a B-tree's limit
_TOKEN = re.compile("[a-zA-Z0-9.+#\x80-\U0010ffff]+")


def tokens(text: str) -> list[str]:
    found: list[str] = _TOKEN.findall(text.encode(errors="replace").lower().decode())
    return found if max(map(len, found), default=0) <= _LONGEST else list(map(_bounded, found))


def findable(own: list[str]) -> list[str]:
    """One Chinese or Japanese character also finds the pairs that it begins."""
    if not is_unspaced("".join(own)):
        return own
    return own + [token[0] for token in own if len(token) > 1 and is_unspaced(token[0])]


def spaced(own: Sequence[str]) -> str:
    """Each between spaces of its own, so that a phrase which follows itself is counted twice."""
    return f" {'  '.join(own)} "


def rows_of(document_id: int, first: int, passages: Sequence[Sequence[list[str]]]) -> Iterator[str]:
    """In the format of COPY. A passage is the tokens of its title, its headings and its text."""
    for start in range(0, len(passages), _BLOCK):
        held, entries = defaultdict[str, int](int), defaultdict[str, list[str]](list)
        for place, (title, headings, text) in enumerate(passages[start : start + _BLOCK]):
            counts = Counter(findable(title + headings + headings + text))
            bit = 1 << place if place < _BLOCK - 1 else -1 << place  # a bigint is signed
            rest = place | min(len(title) + len(headings) + len(text), _MOST_LENGTH) << 17
            for term, count in counts.items():
                held[term] |= bit
                entries[term].append(str(rest | min(count, _MOST_COUNT) << 6))
        lead = f"{document_id}\t{first + start}"
        yield from (f"{lead}\t{held[term]}\t{term}\t{{{','.join(own)}}}\n" for term, own in entries.items())


def _bounded(token: str) -> str:
    return token if len(token) <= _LONGEST else hashlib.sha256(token.encode()).hexdigest()
