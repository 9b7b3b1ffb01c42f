"""A reply's bytes, within a limit that holds after they are inflated."""

import zlib
from collections.abc import Iterable, Iterator

from researcher.net.faults import too_long, unreadable

MOST_BYTES = 16_000_000  # ten times the largest real reply: a batch of long vectors, or a list of models
_STEP = 65536


def inflated(pieces: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    """In small steps, where a library would inflate whatever had arrived at once."""
    if encoding.lower() in ("", "identity"):
        yield from pieces
        return
    if encoding.lower() != "gzip":  # the only one that we ask for
        raise unreadable()
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 16)
    for piece in pieces:
        yield inflater.decompress(piece, _STEP)
        while not inflater.eof and (more := inflater.decompress(inflater.unconsumed_tail, _STEP)):
            yield more
        if inflater.eof:
            return


def limited(pieces: Iterable[bytes], most: int = MOST_BYTES) -> Iterator[bytes]:
    size = 0
    for piece in pieces:
        if (size := size + len(piece)) > most:
            raise too_long(f"{most / 1e6:.2g} MB")
        yield piece
