"""Word's automatic numbers, which are not in the text: count them as Word does."""

import re

from researcher.ingest.readers.office.numerals import spell
from researcher.ingest.readers.office.package import Element, Package
from researcher.ingest.readers.office.symbols import tick_box
from researcher.ingest.readers.word.styles import Styles, W, font_of, value

_LEVELS = 9


class Numbering:
    def __init__(self, package: Package, styles: Styles) -> None:
        parts = package.parts("numbering")
        self._styles = styles
        self._lists = {n.get(f"{W}numId"): n for part in parts for n in part.iter(f"{W}num")}
        self._kinds = {a.get(f"{W}abstractNumId"): a for part in parts for a in part.iter(f"{W}abstractNum")}
        self._counts: dict[str | None, dict[int, int]] = {}  # lists of one kind count on from each other
        self._begun: dict[str, tuple[str | None, dict[int, Element], dict[int, int]]] = {}

    def next(self, paragraph: Element) -> str:
        """The number or bullet printed before this paragraph. Call it once for each, in order."""
        name = self._styles.setting(paragraph, "pPr/numPr/numId")
        if name is None or name not in self._lists:
            return ""
        if name not in self._begun:
            self._begun[name] = self._definition(name)
        kind, levels, restarts = self._begun[name]
        depth = self._depth(paragraph, levels)
        if depth not in levels:
            return ""
        counts = self._counts.setdefault(kind, {})
        for outer in range(depth):
            counts.setdefault(outer, _start(levels.get(outer)))
        following = counts[depth] + 1 if depth in counts else _start(levels[depth])
        counts[depth] = restarts.pop(depth, following)
        for inner in range(depth + 1, _LEVELS):
            if value(levels.get(inner), "lvlRestart") != "0":
                counts.pop(inner, None)
        if value(levels[depth], "numFmt") == "bullet":
            return (
                tick_box(value(levels[depth], "lvlText") or "", font_of(levels[depth].find(f"{W}rPr"))) or "-"
            )
        legal = value(levels[depth], "isLgl") == "1"

        def printed(field: re.Match[str]) -> str:
            level = int(field[1]) - 1
            form = value(levels.get(level), "numFmt") or "decimal"
            return spell(counts.get(level, 1), "decimal" if legal and form != "decimalZero" else form)

        return re.sub(r"%(\d)", printed, value(levels[depth], "lvlText") or "")

    def _definition(self, name: str) -> tuple[str | None, dict[int, Element], dict[int, int]]:
        kind = value(self._lists[name], "abstractNumId")
        if link := value(self._kinds.get(kind), "numStyleLink"):
            kind = value(self._lists.get(self._styles.inherited(link, "pPr/numPr/numId")), "abstractNumId")
        sources = [source for source in (self._kinds.get(kind), self._lists[name]) if source is not None]
        levels = {int(lvl.get(f"{W}ilvl", "0")): lvl for source in sources for lvl in source.iter(f"{W}lvl")}
        restarts = {
            int(override.get(f"{W}ilvl", "0")): int(start)
            for override in self._lists[name].iter(f"{W}lvlOverride")
            if (start := value(override, "startOverride"))
        }
        return kind, levels, restarts

    def _depth(self, paragraph: Element, levels: dict[int, Element]) -> int:
        if stated := self._styles.setting(paragraph, "pPr/numPr/ilvl"):
            return int(stated)
        style = value(paragraph, "pPr/pStyle")
        return next((n for n, level in levels.items() if style and value(level, "pStyle") == style), 0)


def _start(level: Element | None) -> int:
    return int(value(level, "start") or 1)
