"""OpenDocument's automatic numbers, for lists and for headings."""

import re

from researcher.ingest.readers.office.numerals import spell
from researcher.ingest.readers.office.package import Element
from researcher.ingest.readers.office.runs import PLAIN
from researcher.ingest.readers.office.symbols import tick_box
from researcher.ingest.readers.opendocument.styles import STYLE, TEXT, Styles

_FORMS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman", "": "none"}
_ID = "{http://www.w3.org/XML/1998/namespace}id"
_PATTERN = "{urn:org:documentfoundation:names:experimental:office:xmlns:loext:1.0}num-list-format"


class Counter:
    """The numbers of one list. A list that continues another shares its counts."""

    def __init__(self, style: Element | None, counts: dict[int, int], styles: Styles) -> None:
        self._levels = {
            int(level.get(f"{TEXT}level", "0")): level for level in (() if style is None else style)
        }
        self.counts, self._styles = counts, styles

    def next(self, depth: int, start: str | None = None) -> str:
        level = self._levels.get(depth)
        if level is None:
            return ""
        for inner in [n for n in self.counts if n > depth]:
            del self.counts[inner]
        if level.get(f"{STYLE}num-format") is None and level.tag != f"{TEXT}outline-level-style":
            fonts = [self._styles.changed(PLAIN, each).font for each in level.iter(f"{STYLE}text-properties")]
            return tick_box(level.get(f"{TEXT}bullet-char", ""), "".join(fonts)) or "-"
        following = self.counts[depth] + 1 if depth in self.counts else self._start(depth)
        self.counts[depth] = int(start or following)
        for outer in range(1, depth):
            self.counts.setdefault(outer, self._start(outer))
        if not self._spelt(depth):
            return ""
        if pattern := level.get(_PATTERN):
            return re.sub(r"%(\d\d?)%", lambda field: self._spelt(int(field[1])), pattern)
        shown = range(max(1, depth + 1 - int(level.get(f"{TEXT}display-levels", "1"))), depth + 1)
        number = ".".join(filter(None, map(self._spelt, shown)))
        return level.get(f"{STYLE}num-prefix", "") + number + level.get(f"{STYLE}num-suffix", "")

    def _start(self, depth: int) -> int:
        return int(self._levels[depth].get(f"{TEXT}start-value", "1")) if depth in self._levels else 1

    def _spelt(self, depth: int) -> str:
        form = self._levels[depth].get(f"{STYLE}num-format", "") if depth in self._levels else "1"
        return spell(self.counts.get(depth, 1), _FORMS.get(form, "decimalZero" if form[:2] == "01" else ""))


class Lists:
    def __init__(self, parts: list[Element], styles: Styles) -> None:
        self._styles = styles
        self._kinds = {s.get(f"{STYLE}name"): s for part in parts for s in part.iter(f"{TEXT}list-style")}
        outlines = (style for part in parts for style in part.iter(f"{TEXT}outline-style"))
        self.outline = Counter(next(outlines, None), {}, styles)
        self._by_id: dict[str | None, dict[int, int]] = {}
        self._latest: dict[str | None, dict[int, int]] = {}  # by style

    def counter(self, element: Element) -> Counter:
        """Of an outermost list, or of a paragraph that is numbered outside any."""
        first = next(element.iter(f"{TEXT}p", f"{TEXT}h"), element)
        kind = element.get(f"{TEXT}style-name") or self._styles.list_style(first)
        counts: dict[int, int] = {}
        if other := element.get(f"{TEXT}continue-list") or element.get(f"{TEXT}list-id"):
            counts = self._by_id.setdefault(other, counts)
        elif element.get(f"{TEXT}continue-numbering") == "true":
            counts = self._latest.get(kind, counts)
        self._by_id[element.get(_ID)] = self._latest[kind] = counts
        return Counter(self._kinds.get(kind), counts, self._styles)
