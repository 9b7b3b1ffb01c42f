"""The known line items and measures. They are data, which a workspace's own measures.toml adds to."""

import tomllib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import msgspec

from researcher.core.errors import UsageError
from researcher.language.words import content_terms, terms
from researcher.tables.amounts import PERCENT
from researcher.tables.cells import Cell
from researcher.tables.formulas.parsing import Node, NoFormula, from_text

FILE_NAME = "measures.toml"
_VERSION, _MOST_BYTES, _MOST_WORDS = 1, 1_000_000, 30


class _Entry(msgspec.Struct, forbid_unknown_fields=True):
    also: list[str] = []
    formula: str | list[str] = []
    unit: str = ""
    paid: bool = False


@dataclass(frozen=True, slots=True)
class Measure:
    names: tuple[str, ...]
    formulas: tuple[Node, ...] = ()  # tried in turn, where no table states it
    unit: str = ""
    paid: bool = False  # statements may print it as a negative, and formulas mean its size

    def is_given_by(self, cell: Cell) -> bool:
        """One that can be worked out is taken from a table only under its own name, and in its own unit."""
        said = set(content_terms(cell.name))
        is_named = any(said.issuperset(content_terms(name)) for name in self.names)
        return is_named and (self.unit == PERCENT) == (PERCENT in cell.shown)


class Measures:
    def __init__(self, measures: list[Measure]) -> None:
        self._named = {tuple(content_terms(name)): each for each in measures for name in each.names}
        self._labels = set(map(frozenset, self._named))

    def knows(self, label: frozenset[str]) -> bool:
        return label in self._labels

    def called(self, phrase: str) -> tuple[Measure, str] | None:
        """The one with the longest name in the phrase, and the words that are left over."""
        words = phrase.split()[:_MOST_WORDS]
        runs = sorted(((a, b) for a in range(len(words)) for b in range(a + 1, len(words) + 1)), key=_rank)
        for first, last in runs:
            name = " ".join(words[first:last])
            if measure := self._named.get(tuple(content_terms(name))):
                rest = " ".join(words[:first] + words[last:])
                return measure, rest if terms(rest) else ""
        return None


def _rank(run: tuple[int, int]) -> tuple[int, int]:
    """Of two as long, the later is what the phrase is about: "revenue growth margin"."""
    return run[0] - run[1], -run[0]


def measures_for(home: Path | None) -> Measures:
    own = [home / FILE_NAME] if home and (home / FILE_NAME).is_file() else []
    return _measures(tuple((file, file.stat().st_mtime_ns) for file in own))


@lru_cache(4)
def _measures(own: tuple[tuple[Path, int], ...]) -> Measures:
    files = [Path(__file__).with_name(FILE_NAME), *(file for file, _ in own)]
    return Measures([measure for file in files for measure in _read(file)])


def _read(file: Path) -> list[Measure]:
    name = ""
    try:
        if file.stat().st_size > _MOST_BYTES:
            raise NoFormula("it is over 1 MB")
        entries = tomllib.loads(file.read_text("utf-8-sig"))
        if entries.pop("version", _VERSION) != _VERSION:
            raise UsageError(f"{file} is in a newer format. Upgrade researcher.")
        found = []
        for name, given in entries.items():
            entry = msgspec.convert(given, _Entry)
            formulas = [entry.formula] if isinstance(entry.formula, str) else entry.formula
            found.append(
                Measure((name, *entry.also), tuple(map(from_text, formulas)), entry.unit, entry.paid)
            )
    except (OSError, ValueError, RecursionError, msgspec.ValidationError, NoFormula) as error:
        where = f'"{name}" in {file}' if name else file
        raise UsageError(f"cannot read {where}: {error}. Mend it, as docs/tables.md shows.") from error
    return found
