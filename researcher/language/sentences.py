"""Where sentences end."""

import re

from researcher.language.digits import NOTE_MARK

_STOP = re.compile(
    rf"""[.!?…؟।]["'”’»)\]]{{0,3}}(?:{NOTE_MARK}){{0,4}}(?=\s)|[。！？][」』”’）]{{0,3}}(?:{NOTE_MARK})?"""
)
_LAST_WORD = re.compile(r"[\w.]*$")
_NEXT = re.compile(r"\s*(\S)")
_LONGEST_WORD = 16
# A number that opens a clause or an item ends no sentence: "3.1.", "Article IV.", "b."
_OPENING_NUMBER = re.compile(r"\s*(?:(?:[A-Z][A-Za-z]{2,9}\.?|§)\s)?(?:\d[\d.]*[A-Z]?|[IVX]+)|\s*[A-Za-z]")
_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]|[^\W\d_]")
_BEFORE_A_NAME = frozenset("mr mrs ms messrs dr prof st mt hon rev sig dott ing avv vs cf viz d.lgs".split())  # noqa: SIM905
_BEFORE_A_NUMBER = frozenset(
    """
    no nos nr art arts artt sec secs sect para par cl ch fig figs tab vol pp ref reg tel ext approx ca
    rs max min jan feb mar apr jun jul aug sep sept oct nov dec
    """.split()  # noqa: SIM905
)
# These may end a sentence or not, as initials may: "Acme Inc. The…", but "Acme Inc. Board".
_EITHER = frozenset("inc ltd co corp bros jr sr etc al dept".split())  # noqa: SIM905
_OPENER = re.compile(
    r"\s+(?:The|This|That|These|Those|There|It|Its|He|She|We|They|You|Our|An?|In|If|On|For|As|Each|Any|All)\s"
)


def split_sentences(text: str) -> list[str]:
    """Verbatim pieces, without the space around them. The end of a line always ends one."""
    return [line[start:end] for line in text.splitlines() for start, end in sentence_spans(line)]


def sentence_spans(line: str) -> list[tuple[int, int]]:
    """The start and end of each sentence in one line."""
    spans, start = [], 0
    for stop in _STOP.finditer(line):
        if _ends_sentence(line, start, stop):
            spans.append(_trimmed(line, start, stop.end()))
            start = stop.end()
    spans.append(_trimmed(line, start, len(line)))
    return [(start, end) for start, end in spans if start < end]


def _trimmed(line: str, start: int, end: int) -> tuple[int, int]:
    piece = line[start:end]
    return end - len(piece.lstrip()), start + len(piece.rstrip())


def _ends_sentence(line: str, start: int, stop: re.Match[str]) -> bool:
    following = _NEXT.match(line, stop.end())
    if following is None or following[1].islower():
        return False
    if stop[0] != ".":
        return True
    at = stop.start()
    if at - start < 2 * _LONGEST_WORD and _OPENING_NUMBER.fullmatch(line, start, at):
        return False
    last = _LAST_WORD.search(line, max(start, at - _LONGEST_WORD), at)
    word = last[0].lower() if last else ""
    if word in _BEFORE_A_NAME or word in ("e.g", "i.e"):
        return False
    if word in _BEFORE_A_NUMBER:
        return not following[1].isdecimal()
    if word in _EITHER or _INITIALS.fullmatch(word):
        return bool(_OPENER.match(line, stop.end()))
    return True
