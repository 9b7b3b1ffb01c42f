"""How each row looks beside the others, whatever its words mean."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal

from researcher.language.cell_kinds import CellKind

# "odd" lacks what the other rows have, and "ordinary" has a date, a code or labels as they do.
# "bare" shows neither, or both.
Look = Literal["odd", "bare", "ordinary"]
_WORD = re.compile(r"[^\W\d_]+")
_RARE = 0.05


class Shapes:
    """Of the rows at `among`, which are those with figures. `labels` are the columns that hold none."""

    def __init__(
        self,
        rows: Sequence[Sequence[str]],
        kinds: Sequence[Sequence[CellKind]],
        among: Sequence[int],
        labels: Sequence[int],
    ) -> None:
        self._rows, self._kinds, self._labels = rows, kinds, labels
        counts = [Counter(column) for column in zip(*(kinds[n] for n in among), strict=True)]
        self._usual = [max(each, key=lambda kind: (each[kind], kind != "blank")) for each in counts]
        most = max(2, _RARE * len(among))
        # Remarks, to the right of the figures, are often left empty.
        end = max(n for n in range(len(counts)) if n not in labels)
        self._steady = [
            n
            for n, kind in enumerate(self._usual)
            if kind != "blank" and len(among) - counts[n][kind] <= (most if n <= end else most // 2)
        ]
        self._texts = {column: Counter(rows[n][column] for n in among) for column in labels}
        self._loud = {
            column for column, texts in self._texts.items() if sum(map(_is_loud, texts)) == 1 < len(texts) - 1
        }
        self._among = among

    def look(self, n: int) -> Look:
        row, kinds = self._rows[n], self._kinds[n]
        if self.echoes(n):
            return "odd"
        labels = [c for c in self._labels if kinds[c] != "blank"]
        own = [c for c in labels if kinds[c] == self._usual[c] and len(self._texts[c]) > 1]
        is_ordinary = len(own) > 1 or any(kinds[c] != "words" or self._texts[c][row[c]] > 1 for c in own)
        is_odd = (
            any(
                kinds[c] != self._usual[c] and (self._usual[c], kinds[c]) != ("words", "code")
                for c in self._steady
            )
            or any(_is_loud(row[c]) for c in self._loud)
            or (not labels and any(self._usual[c] != "blank" for c in self._labels))
        )
        return "bare" if is_odd == is_ordinary else "odd" if is_odd else "ordinary"

    def has_label(self, n: int) -> bool:
        return any(self._rows[n][c] for c in self._labels)

    def is_dated(self, n: int) -> bool:
        return "date" in self._kinds[n]

    def echoes(self, n: int) -> bool:
        """As "Total for Acme" does, under rows that say "Acme"."""
        above = self._rows[n - 1] if n else ()
        row = self._rows[n]
        return bool(above) and any(
            len(row[c]) > len(above[c]) > 2 and f" {above[c]} " in f" {row[c]} " for c in self._labels
        )

    def families(self) -> list[list[int]]:
        """Rows that share a word or a shape. A table's subtotals do, in any language."""
        found: dict[object, list[int]] = defaultdict(list)
        words = {
            (column, text): {(column, word) for word in _WORD.findall(text[:80].casefold())}
            for column in range(len(self._usual))
            for text in {
                self._rows[n][column] for n in self._among if self._kinds[n][column] in ("words", "code")
            }
        }
        for n in self._among:
            found[tuple(self._kinds[n])].append(n)
            for cell in enumerate(self._rows[n]):
                for key in words.get(cell, ()):
                    found[key].append(n)
        return [members for members in found.values() if 1 < len(members) <= 0.7 * len(self._among)]


def _is_loud(label: str) -> bool:
    return label.endswith(":") or (len(label) > 4 and label.isupper())
