"""Symbol fonts, which draw µ for the code of "m", and a ticked box for that of "þ"."""

import re
from functools import lru_cache

import numpy as np

from researcher.ingest.readers.formatting import TICKED, UNTICKED
from researcher.ingest.readers.pdf.characters import Characters, Edits, Words

_PRIVATE = 0xF000  # where Windows puts such a font's codes
_SYMBOL = dict(
    enumerate(
        " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼",
        0x20,
    )
) | dict(enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑", 0xA0))
_LETTERS = {code: sign for code, sign in _SYMBOL.items() if code < 0x80 and chr(code).isalpha()}
# Other codes of a Symbol font may have been put right already, as µ and × are.
_MISTAKEN = _LETTERS | {code: _SYMBOL[code] for code in b"\xa3\xa5\xb3\xb9\xbb"}
_WINGDINGS = (
    dict.fromkeys(b"x\xfd\xfe", TICKED) | dict.fromkeys(b"opqr\xa8", UNTICKED) | {0xFC: "✓", 0xFB: "✗"}
)
_BOXES = {code: _WINGDINGS[code] for code in b"\xa8\xfd\xfe"}
_WINGDINGS_2 = dict.fromkeys(b"QRST", TICKED) | {0xA3: UNTICKED, 0x50: "✓", 0x4F: "✗"}
_FONTS = [  # each with what its private codes mean, and what its ordinary ones do
    (re.compile(rb"(?i)wingdings\W?2"), _WINGDINGS_2, _WINGDINGS_2),
    (re.compile(rb"(?i)wingdings(?!\W?3)"), _WINGDINGS, _WINGDINGS),
    (re.compile(rb"(?i)(?:^|\+)symbol(?:mt)?\b|standardsym"), _SYMBOL, _MISTAKEN),
    (re.compile(rb"OpenSymbol"), _SYMBOL, _LETTERS),
    (re.compile(rb"(?i)symbol"), _SYMBOL, {}),
    (re.compile(rb"(?i)dings|dingbat|awesome|icon"), {}, {}),
]


def symbols(characters: Characters, words: Words) -> Edits:
    edits: Edits = {}
    codes, text = characters.codes, characters.text
    # Asking for every font would be slow, but a change of font shows in the height of the boxes.
    opening, closing = words.first[:, 3] - words.first[:, 1], words.last[:, 3] - words.last[:, 1]
    changes = np.abs(opening - closing) > 0.01
    changes[1:] |= np.abs(opening[1:] - closing[:-1]) > 0.01
    changes[:-1] |= (np.abs(closing[:-1] - opening[1:]) > 0.01) & (words.firsts == words.lasts)[:-1]
    asked = [
        *words.firsts[changes & (codes[words.firsts] > 0x40) & (words.lasts - words.firsts < 5)].tolist()
    ]
    asked += words.lasts[np.abs(opening - closing) > 0.01].tolist()
    is_letter = (codes | 0x20) - 0x61 < 26
    asked += (
        np.flatnonzero(is_letter[1:] & ((codes - 0x30 < 10) | (codes == 0x2F))[:-1]) + 1
    ).tolist()  # 5µg
    has_tick = "\uf0fd" in characters.rare or "\uf0fe" in characters.rare
    for position in {*asked, *np.flatnonzero(codes >> 8 == _PRIVATE >> 8).tolist()}:
        private, ordinary = _tables(characters.font(position))
        code = ord(text[position])
        if code < _PRIVATE:
            sign = ordinary.get(code)
        elif private is None:  # its name tells nothing. In a word, it is likely to be Symbol
            guessed = _LETTERS if text[position + 1 : position + 2].islower() else _BOXES if has_tick else {}
            sign = guessed.get(code - _PRIVATE)
        else:
            sign = private.get(code - _PRIVATE)
        if sign and sign != " ":
            edits[position] = sign
    return edits


@lru_cache(256)
def _tables(font: bytes) -> tuple[dict[int, str] | None, dict[int, str]]:
    return next(((private, ordinary) for name, private, ordinary in _FONTS if name.search(font)), (None, {}))
