"""The numbers that might open a section ("ARTICLE III", "12.2", "Schedule A"), and the titles after them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from researcher.language.numbering import NUMBER_WORDS, canonical

# These hold numbered clauses of their own, so the count may start again inside them.
_DIVISIONS = "part|chapter|title|schedule|exhibit|annex|annexure|appendix|attachment|addendum"
_DIVISIONS += "|parte|partie|teil|capo|capitolo|chapitre|kapitel|titolo|titre|allegato|annexe|anexo|anlage"
_CLAUSES = "article|section|clause|paragraph|item|note|rule|art\\.?|sec\\.|articolo|artículo|artikel|sezione"
_DIGITS = r"\d{1,3}(?:\.\d{1,3}){0,5}"
_MARK = re.compile(
    rf"""(?<!\S)(?:
        (?:(?P<division>(?=[A-Z])(?i:{_DIVISIONS}))\s+|(?P<word>(?=[A-Z])(?i:{_CLAUSES}))\s+|(?P<sign>§)\s*)
        ["“]?(?P<named>{_DIGITS}(?:[A-Z]|\([a-z]\))?|[IVX]+(?:\.\d+)*|[A-Z](?:[-.]?\d{{1,2}})*
            |(?=[A-Z])(?i:{"|".join(NUMBER_WORDS)}))["”]?
        |(?P<bare>{_DIGITS}|[IVX]{{1,6}}(?=\.)|[A-Z](?:\.\d{{1,2}})+)
    )(?P<stop>\s?[.:)](?!\d)|\s{{0,3}}[-–—]+(?!\d)|(?=\s|$))""",
    re.VERBOSE,
)
_TITLE_END = re.compile(r"(?<![A-Z]\.[A-Z])(?<!\bNo)[.:](?=\s|$)|\s[-–—]\s|\s(?=\(\w{1,3}\)\s)|\n|$")
_CAPITALS = re.compile(r"(?=[A-Z])(?:[^\sa-z]++\s++)+(?=[A-Z\"“(]{1,2}[a-z]|[A-Z]+ [a-z]{3})")
_WORD = re.compile(r"[^\W\d_][\w'’]*")
_LONGEST_TITLE = 140


@dataclass(slots=True)
class Mark:
    """A number in a block of text. Whether it opens a section depends on the marks around it."""

    block: int
    start: int
    end: int
    label: str
    word: str  # "article"; empty for a bare number
    division: bool
    stop: str
    path: tuple[int, ...]  # "8.03" is (8, 3)
    title: str = ""
    title_end: int = 0
    alone: bool = False  # nothing but its title follows, up to the next mark or the block's end
    weight: float = 0.0

    @property
    def depth(self) -> int:
        return len(self.label.removesuffix(".0").replace("(", ".").split("."))


def find_marks(text: str, block: int, *, inline: bool) -> Iterator[Mark]:
    for found in _MARK.finditer(text) if inline else filter(None, [_MARK.match(text)]):
        label = found["named"] or found["bare"]
        word = (found["division"] or found["word"] or found["sign"] or "").lower()
        division, stop = bool(found["division"]), found["stop"].strip()
        yield Mark(block, found.start(), found.end(), label, word, division, stop, _path(label))


def _path(label: str) -> tuple[int, ...]:
    parts = [int(p) if p.isdecimal() else ord(p[0]) - ord("a") + 1 for p in canonical(label).split(".")]
    return tuple(parts[:-1] if len(parts) > 1 and parts[-1] == 0 else parts)


def read_title(mark: Mark, text: str, limit: int) -> None:
    """Find the title between `mark` and `limit`: a line of its own, or run into the clause's first line."""
    window = text[mark.end : min(limit, mark.end + 3 * _LONGEST_TITLE)]
    rest = window.lstrip(" \t\n.:-–—")
    start = mark.end + len(window) - len(rest)
    rest = rest.rstrip()
    end = _TITLE_END.search(rest)
    assert end is not None
    title = rest[: end.start()]
    whole = end.end() == len(rest) and limit - mark.end == len(window)
    if not _is_title(title, closed_by=end[0].strip(), whole=whole):
        title = leading_capitals(title) or title.partition("  ")[0]
        whole = False
        if not is_title_case(title) or title == rest[: end.start()]:
            title = ""
    mark.title = " ".join(title.split())
    mark.title_end = start + len(title) if title else mark.end
    mark.alone = whole or not rest


def leading_capitals(text: str) -> str:
    """The words in capitals that a sentence in ordinary case follows at once."""
    found = _CAPITALS.match(text)
    return found[0] if found and len(found[0]) > 4 else ""


def _is_title(text: str, *, closed_by: str, whole: bool) -> bool:
    words = text.split()
    if not words or text[0].islower() or text[-1] in ",;" or len(" ".join(words)) > _LONGEST_TITLE:
        return False
    if is_title_case(text):
        return True
    # In sentence case, only brevity tells a title from a sentence.
    return bool(_WORD.match(text)) and len(words) <= (5 if not whole else 2 if closed_by else 10)


def is_title_case(text: str) -> bool:
    words = _WORD.findall(text)
    long = [word for word in words if len(word) > 3]
    small = sum(word[0].islower() for word in long)
    return 0 < len(words) <= 18 and words[0][0].isupper() and small <= len(long) // 4


def is_heading_like(text: str) -> bool:
    """Short, and not a sentence or an item in a list."""
    if not _WORD.search(text) or len(text) > _LONGEST_TITLE or text[-1] in ",;" or text[0] in "-•(⁽¹²³⁴⁵⁶⁷⁸⁹":
        return False
    return text[-1] not in ".:" or is_title_case(text)
