"""Which words of a passage a search matched."""

import re
from dataclasses import dataclass

from researcher.core.evidence import Evidence
from researcher.core.positions import Span
from researcher.language.words import UNSPACED, content_terms, terms

_WORD = re.compile(rf"(?=([{UNSPACED}]{{1,2}}))|(\d+(?:[.,]\d+)+|[^\W_{UNSPACED}]+)")


@dataclass(frozen=True, slots=True)
class Match:
    source: Evidence
    marks: list[Span]  # offsets into the source's own text


def marked(query: str, source: Evidence) -> Match:
    wanted, marks = set(content_terms(query) or terms(query)), list[Span]()
    for word in _WORD.finditer(source.text):
        start, end = word.span(word.lastindex or 0)
        if not wanted.isdisjoint(terms(source.text[start:end])):
            is_next = marks and source.text[marks[-1].end : start] in ("", " ")
            marks.append(Span(marks.pop().start if is_next else start, end))
    return Match(source, marks)
