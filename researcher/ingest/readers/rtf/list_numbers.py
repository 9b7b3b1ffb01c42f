"""Count a list's paragraphs, for the files that don't print each number before its paragraph."""

import re
from dataclasses import dataclass

from researcher.ingest.readers.office.numerals import spell
from researcher.ingest.readers.rtf.tokens import Group

_FORMS = {
    1: "upperRoman",
    2: "lowerRoman",
    3: "upperLetter",
    4: "lowerLetter",
    22: "decimalZero",
    255: "none",
}
_BULLET = 23


@dataclass(frozen=True, slots=True)
class _Level:
    form: int
    start: int
    pattern: str  # a character below 9 stands for that level's number


class Lists:
    def __init__(self) -> None:
        self._levels: dict[int | None, list[_Level]] = {}
        self._kinds: dict[int | None, int | None] = {}  # for each list that paragraphs name
        self._restarts: dict[tuple[int | None, int], int] = {}
        self._counts: dict[int | None, dict[int, int]] = {}

    def read_table(self, table: Group) -> None:
        for kind in table.groups("list"):
            self._levels[kind.numbers().get("listid")] = list(map(_level, kind.groups("listlevel")))
        for override in table.groups("listoverride"):
            numbers = override.numbers()
            self._kinds[numbers.get("ls")] = numbers.get("listid")
            for depth, level in enumerate(override.groups("lfolevel")):
                if (start := level.numbers().get("levelstartat")) is not None:
                    self._restarts[numbers.get("ls"), depth] = start

    def next(self, name: int, depth: int) -> str:
        levels = self._levels.get(kind := self._kinds.get(name), [])
        if not 0 <= depth < len(levels):
            return ""
        counts = self._counts.get(kind, {})
        count = self._restarts.pop((name, depth), counts.get(depth, levels[depth].start - 1) + 1)
        counts = self._counts[kind] = {n: counts.get(n, levels[n].start) for n in range(depth)} | {
            depth: count
        }
        if levels[depth].form == _BULLET:
            return "-"
        spelt = {chr(n): spell(count, _FORMS.get(levels[n].form, "decimal")) for n, count in counts.items()}
        return re.sub("[\0-\x08]", lambda field: spelt.get(field[0], ""), levels[depth].pattern)


def _level(level: Group) -> _Level:
    numbers = level.numbers()
    text = b"".join(text for group in level.groups("leveltext") for _, _, text in group.flat())
    pattern = text[1 : 1 + text[0]].decode("cp1252", "replace") if text else ""  # its length comes first
    start = numbers.get("levelstartat")
    return _Level(numbers.get("levelnfc") or 0, 1 if start is None else start, pattern)
