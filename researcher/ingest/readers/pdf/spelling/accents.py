"""Accents that are drawn apart from their letters, as TeX draws them."""

import re
import unicodedata

import numpy as np

from researcher.ingest.readers.pdf.characters import Characters, Edits, Words

_COMBINING = dict(
    zip(
        "`ˋ´ˊˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛",
        "\u0300\u0300\u0301\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{re.escape(''.join(_COMBINING))}\u0300-\u036f]")
_DOTTED = {"ı": "i", "ȷ": "j"}


def accents(characters: Characters, words: Words) -> Edits:
    """One that stands over no letter is left as it is, since it may serve as an apostrophe."""
    edits: Edits = {}
    text = characters.text
    if not (_ACCENT.search(characters.rare) or "`" in text or "^" in text or "~" in text):
        return edits
    lefts, rights = words.first[:, 0], words.last[:, 2]
    tops = np.minimum(words.first[:, 1], words.last[:, 1])
    bottoms = np.maximum(words.first[:, 3], words.last[:, 3])
    by_bottom = np.argsort(bottoms)
    ordered, tallest = bottoms[by_bottom], float((bottoms - tops).max())
    for accent in _ACCENT.finditer(text):
        x, y = characters.centre(accent.start())
        near = by_bottom[slice(*np.searchsorted(ordered, (y - 0.3 * tallest, y + 1.3 * tallest)))]
        near = near[(lefts[near] - 2 < x) & (x < rights[near] + 2)]
        letters = [n for word in near for n in words.positions(word) if _takes_accent(text[n])]
        baseline, size = characters.baseline(accent.start()), characters.type(accent.start())[1]
        under = [
            (abs(left + right - 2 * x), n)
            for n, (left, _, right, _) in zip(letters, characters.placed(letters).tolist(), strict=True)
            if abs(left + right - 2 * x) < 0.8 * (right - left)
            and abs(characters.baseline(n) - baseline) < size / 2
        ]
        if under:
            _, n = min(under)
            letter = edits.get(n) or _DOTTED.get(text[n], text[n])
            edits[n] = unicodedata.normalize("NFC", letter + _COMBINING.get(accent[0], accent[0]))
            edits[accent.start()] = ""
    return edits


def _takes_accent(character: str) -> bool:
    return character.isalpha() and character not in _COMBINING
