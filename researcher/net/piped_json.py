"""Limits on what an MCP server writes to its pipe.

The SDK buffers a line of any length, and the pipe's encoding is its one hook ahead of that buffer.
"""

import codecs
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from researcher.net.bodies import MOST_BYTES
from researcher.net.faults import Fault, too_long
from researcher.net.surrogates import mended_json

_MOST_LINES = 10_000


@contextmanager
def limited_encoding(on_mending: Callable[[], None]) -> Iterator[str]:
    """The name of UTF-8 with limits, for one session. If they are passed, the block ends in a `Fault`."""
    name, passed = f"limited_{uuid.uuid4().hex}", list[Fault]()

    class Decoder(codecs.IncrementalDecoder):
        def __init__(self, errors: str = "strict") -> None:
            super().__init__(errors)
            self._unended, self._bytes, self._lines = bytearray(), 0, 0

        def decode(self, input: Any, final: bool = False) -> str:
            self._bytes, self._lines = self._bytes + len(input), self._lines + input.count(b"\n")
            if self._bytes > MOST_BYTES or self._lines > _MOST_LINES:
                passed.append(too_long(f"{MOST_BYTES // 10**6} MB or {_MOST_LINES:,} lines"))
                raise passed[0]
            ended, newline, rest = input.rpartition(b"\n")
            if not newline:
                self._unended += rest
                return ""
            sent = (self._unended + ended + newline).decode(errors="replace")
            self._unended = bytearray(rest)
            if (text := mended_json(sent)) != sent:
                on_mending()
            return text

    utf8 = codecs.lookup("utf-8")
    find = {name: codecs.CodecInfo(utf8.encode, utf8.decode, incrementaldecoder=Decoder, name=name)}.get
    codecs.register(find)
    try:
        yield name
    finally:
        codecs.unregister(find)
        if passed:  # whatever the SDK made of the pipe's closing
            raise passed[0]
