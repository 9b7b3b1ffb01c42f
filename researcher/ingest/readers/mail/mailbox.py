"""An mbox file: each message in it is a section."""

import re
from functools import partial
from itertools import pairwise

from researcher.core.document import Document
from researcher.ingest import limits
from researcher.ingest.readers.enclosures import Enclosure, enclose

# Some programs leave a body's "From " as it is, so a header has to follow.
_SEPARATOR = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?From (?:.*\d:\d\d.*|\S*\r?)\n(?=[!-9;-~]+:)")
_ESCAPED = re.compile(rb"(?m)^>(>*From )")


def read(data: bytes, name: str) -> Document:
    separators = [found.span() for found in _SEPARATOR.finditer(data)]
    limits.check(len(separators), limits.MEMBERS, "messages")
    if not separators or data[: separators[0][0]].strip():
        separators.insert(0, (0, 0))
    spans = [(one[1], following[0]) for one, following in pairwise([*separators, (len(data), 0)])]
    messages = (Enclosure(f"{n}.eml", partial(_message, data, *span)) for n, span in enumerate(spans, 1))
    document = Document(name, [])
    enclose(document, "message", messages)
    return document


def _message(data: bytes, start: int, end: int) -> bytes:
    return _ESCAPED.sub(rb"\1", data[start:end])
