"""A paragraph's runs of formatted text, as the plain text that means the same."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from researcher.ingest.readers.formatting import STRUCK, TICKED, UNTICKED, lowered, raised
from researcher.ingest.readers.office.remarks import HIDDEN, Remarks
from researcher.ingest.readers.office.symbols import PRIVATE, UNKNOWN, drawn, is_symbol_font

_OFF_THE_LINE = 0.2  # of the type's size; text is moved by less only to line it up
_WORD = re.compile(r"[^\W\d]{2}")


class Look(NamedTuple):
    script: int = 0  # 1 for a superscript, -1 for a subscript
    rise: float = 0.0  # of text that is only moved up or down, as a share of its size
    is_struck: bool = False
    is_hidden: bool = False
    font: str = ""


Run = tuple[str, Look]
PLAIN = Look()


def written(runs: Iterable[Run], remarks: Remarks) -> str:
    kept = list(_visible(runs, remarks))
    if not any(look.script or look.rise for _, look in kept):
        return "".join(text for text, _ in kept)
    line = min((look.rise for text, look in kept if text.strip() and not look.script), key=abs, default=0)

    def shift(run: Run) -> int:
        rise = run[1].rise - line
        return run[1].script or (rise >= _OFF_THE_LINE) - (rise <= -_OFF_THE_LINE)

    # Programs cut runs anywhere, even between the "-" and the "6" of an exponent.
    return "".join(_shifted("".join(text for text, _ in same), way) for way, same in groupby(kept, shift))


def box(is_ticked: bool) -> str:
    """A form's tick box, set apart from the labels on both sides."""
    return f" {TICKED if is_ticked else UNTICKED} "


def _visible(runs: Iterable[Run], remarks: Remarks) -> Iterator[Run]:
    for text, look in runs:
        if look.is_hidden or look.is_struck:
            if text.strip():
                remarks.note(HIDDEN if look.is_hidden else STRUCK)
            elif not look.is_hidden:
                yield text, look  # or the words on both sides would run together
        elif is_symbol_font(look.font) or PRIVATE.search(text):
            yield _in_signs(text, look.font, remarks), look
        elif text:
            yield text, look


def _in_signs(text: str, font: str, remarks: Remarks) -> str:
    if not is_symbol_font(font):
        remarks.warn("some of its signs name no symbol font that is known, and are read as in Symbol.")
        return PRIVATE.sub(lambda signs: drawn(signs[0], "Symbol"), text)
    if UNKNOWN in (text := drawn(text, font)):
        remarks.warn(f"some of its signs in the font {font} are not known, and are read as {UNKNOWN}.")
    return text


def _shifted(text: str, way: int) -> str:
    if way and " " in text.strip() and _WORD.search(text):
        return f" {text} "  # a phrase in small print, whose figures are ordinary ones
    return raised(text) if way > 0 else lowered(text) if way else text
