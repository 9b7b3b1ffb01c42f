"""A font decides what a byte of rich text means."""

import codecs
from contextlib import suppress

from striprtf.striprtf import charset_map

from researcher.ingest.readers.office.symbols import is_symbol_font
from researcher.ingest.readers.rtf.tokens import Group

_ANSI = 0  # the character set that stands for the document's own


class Fonts:
    def __init__(self) -> None:
        self.encoding = "cp1252"
        self.usual: int | None = None
        self._names: dict[int | None, str] = {}
        self._encodings: dict[int | None, str] = {}

    def read_table(self, table: Group) -> None:
        font = None
        # Each font has a group of its own, or none has. The groups within that hold other names for it.
        entries = (item.items if isinstance(item, Group) else [item] for item in table.items)
        for word, number, text in (
            item for entry in entries for item in entry if not isinstance(item, Group)
        ):
            if word == "f":
                font = number
            elif word == "fcharset" and number != _ANSI and number in charset_map:
                self._encodings[font] = known(charset_map[number], self.encoding)
            elif word == "cpg":
                self._encodings[font] = known(f"cp{number}", self.encoding)
            elif text:
                self._names[font] = (self._names.get(font, "") + text.decode("latin-1")).strip(" ;")

    def name(self, font: int | None) -> str:
        return self._names.get(self.usual if font is None else font, "")

    def decoded(self, text: bytes, font: int | None) -> str:
        if is_symbol_font(self.name(font)):
            return text.decode("latin-1")
        return text.decode(
            self._encodings.get(self.usual if font is None else font, self.encoding), "replace"
        )


def known(encoding: str, otherwise: str) -> str:
    with suppress(LookupError):
        return codecs.lookup(encoding).name
    return otherwise
