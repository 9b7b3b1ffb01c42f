"""Questions made from templates, as pieces that each know their role in a formula."""

import random
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from researcher.tables.formulas.tagging import CHOICES, FUNCTIONS
from training.figures.examples import FOLDER

_ROLES = sorted(filter(None, CHOICES["role"]), key=len, reverse=True)
_PART = re.compile(rf"\{{(\w+)\}}|\[({'|'.join(_ROLES)}) ([^\]]*)\]")
_OPTIONAL = re.compile(r"<([^<>]*)>")
_YEARS = ("{}",) * 8 + ("FY{}",) * 3 + ("FY {}", "fiscal {}", "fiscal year {}", "FY{short}", "the year {}")
_COUNTS = ("", "one", "two", "three", "four", "five", "six")


class Piece(NamedTuple):
    text: str
    role: str = ""
    part: str = "asked"
    is_whole: bool = False


Pieces = list[Piece]


@cache
def wordings(name: str) -> list[str]:
    return [
        line for line in (FOLDER / "wordings" / f"{name}.txt").read_text("utf-8").split("\n") if line.strip()
    ]


@cache
def by_kind(name: str) -> dict[str, list[str]]:
    found = defaultdict(list)
    for kind, _, rest in (line.partition(": ") for line in wordings(name)):
        found[kind] += rest.split(" | ") if name == "items" else [rest]
    return dict(found)


def filled(template: str, slots: Mapping[str, Pieces], chance: random.Random) -> Pieces | None:
    """An optional part is kept if its slots are given, and None says that the template needs another."""

    def optional(part: re.Match[str]) -> str:
        names = re.findall(r"\{(\w+)\}", part[1])
        return part[1] if all(name in slots for name in names) and (names or chance.random() < 0.5) else ""

    text = re.sub(r" +(?=[ ?.,])", "", _OPTIONAL.sub(optional, template)).strip()
    pieces, done = Pieces(), 0
    for part in _PART.finditer(text):
        if part[1] and part[1] not in slots:
            return None
        own = slots[part[1]] if part[1] else [Piece(part[3], part[2], is_whole=part[2] in FUNCTIONS)]
        pieces += [Piece(text[done : part.start()]), *own]
        done = part.end()
    return [*pieces, Piece(text[done:])]


def asked(
    kind: str, slots: Mapping[str, Pieces], chance: random.Random, needs: Sequence[str] = ()
) -> Pieces | None:
    """`needs` are slots of which the template must have one."""
    for template in chance.choices(by_kind("questions")[kind], k=30):
        if (not needs or any(f"{{{name}}}" in template for name in needs)) and (
            made := filled(template, slots, chance)
        ):
            return made
    return None


def periods(years: Sequence[int], chance: random.Random) -> dict[str, Pieces]:
    """The slots for one year, or for several."""
    form, years = chance.choice(_YEARS), sorted(years)
    said = [form.format(year, short=f"{year % 100:02}") for year in years]
    if len(years) == 1:
        return {"when": [Piece(said[0], "period")]}
    listed = said[:: chance.choice((1, -1))]
    ways = [f"{', '.join(listed[:-1])} and {listed[-1]}"] * 3
    if years[-1] - years[0] == len(years) - 1:
        ways += [f"{said[0]}{joint}{said[-1]}" for joint in (" to ", " - ", "-", " through ")]
    count = chance.choice((str(len(years)), _COUNTS[min(len(years), 6)]))
    slots = {"old": said[0], "new": said[-1], "years": chance.choice(ways)}
    return {name: [Piece(text, "period")] for name, text in slots.items()} | {"n": [Piece(count)]}


def listed(items: Sequence[str]) -> Pieces:
    joints = [*[", "] * (len(items) - 2), " and ", ""]
    return [x for item, joint in zip(items, joints, strict=True) for x in (Piece(item, "item"), Piece(joint))]


def with_asides(pieces: Pieces, items: Sequence[str], chance: random.Random) -> Pieces:
    """Words before and after it that change nothing."""

    def aside(where: str) -> str:
        text = chance.choice(by_kind("asides")[where])
        return re.sub(r"\{\w+\}", lambda _: chance.choice(items), text)

    before = [Piece(f"{aside('before')} ") for _ in range(chance.choice((0, 0, 1, 1, 2)))]
    after = [Piece(f" {aside('after')}") for _ in range(chance.choice((0, 1, 1, 2, 3)))]
    return [*before, *pieces, *after]


def text_of(pieces: Pieces) -> str:
    return "".join(piece.text for piece in pieces)
