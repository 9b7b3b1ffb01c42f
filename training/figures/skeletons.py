"""Annual reports that were written as labels alone, each row marked with the item that it gives."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass

from training.figures.examples import blocks, blocks_in

_KEY = re.compile(r"\s*\{([a-z][^}]*)\}")


@dataclass(frozen=True, slots=True)
class Statement:
    place: str
    caption: str
    header: tuple[str, ...]
    rows: list[tuple[str, ...]]
    keys: dict[str, str]  # each item's row, as a line


def skeletons(
    year: int, chance: random.Random, folder: str = "reports"
) -> Iterator[tuple[str, list[Statement]]]:
    """With figures made up, the same wherever an item comes again."""
    for firm, lines in blocks(folder, "##### "):
        text = re.sub(r"\{Y([-+]\d)?\}", lambda back: str(year + int(back[1] or 0)), "\n".join(lines))
        figures: dict[tuple[str, str], str] = {}
        yield firm, [_statement(*block, figures, chance) for block in blocks_in(text)]


def _statement(
    place: str, lines: list[str], figures: dict[tuple[str, str], str], chance: random.Random
) -> Statement:
    start = next(n for n, line in enumerate(lines) if line.startswith("columns:"))
    header = tuple(each.strip() for each in lines[start].removeprefix("columns:").split("|"))
    rows, keys = [], {}
    for line in lines[start + 1 :]:
        label, own = _KEY.sub("", line).strip("_"), _KEY.findall(line)
        cells = []
        for column in header if own or not label.endswith(":") else ():
            year = "".join(re.findall(r"20\d\d", column))
            # A row that gives no item is mostly a part of one.
            size = chance.randrange(8_000, 60_000) if own else chance.randrange(100, 20_000)
            made = f"{chance.randrange(2, 40)}%" if "%" in column else f"{size:,}"
            cells.append(_shared(figures, own, year, made) if own and year and "%" not in column else made)
        rows.append((label, *(cells or [""] * len(header))))
        keys |= dict.fromkeys(own, " | ".join(rows[-1]))
    return Statement(place, "\n".join(lines[:start]), ("", *header), rows, keys)


def _shared(figures: dict[tuple[str, str], str], keys: list[str], year: str, made: str) -> str:
    figure = next((figures[key, year] for key in keys if (key, year) in figures), made)
    figures.update({(key, year): figure for key in keys})
    return figure
