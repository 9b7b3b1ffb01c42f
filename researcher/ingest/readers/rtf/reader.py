"""Follow rich text's groups and control words. Formatting is always spelt out, so styles add nothing."""

from collections.abc import Iterator
from typing import NamedTuple

from striprtf.striprtf import destinations, specialchars

from researcher.ingest.readers.office.remarks import PENDING_CHANGES, Remarks
from researcher.ingest.readers.office.runs import PLAIN, Look, box
from researcher.ingest.readers.office.symbols import is_symbol_font, symbol_field, tick_box
from researcher.ingest.readers.rtf.equations import equation_text
from researcher.ingest.readers.rtf.fonts import Fonts, known
from researcher.ingest.readers.rtf.list_numbers import Lists
from researcher.ingest.readers.rtf.story import Item, Story, flat
from researcher.ingest.readers.rtf.tables import LAYOUT_WORDS
from researcher.ingest.readers.rtf.tokens import CLOSE, OPEN, TEXT, Group, Token, skip

_MARGINS = {kind + side for kind in ("header", "footer") for side in ("", "f", "l", "r")}
_ENTERED = {
    "field",
    "fldrslt",
    "shp",
    "shpgrp",
    "shpinst",
    "do",
    "object",
    "result",
    "upr",
    "ud",
    "nesttableprops",
}
_SET_APART = destinations | {"nonesttables", "listtext", "pntext", "shptxt", "shprslt", "sp", "mmath"}
_CHARACTERS = specialchars | {"tab": " ", "_": "-", "nestcell": ", ", "nestrow": "; "}
_BREAKS = ("par", "\n", "\r", "sect", "page")
_ENCODINGS = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850"}
_UNSET = 25  # the result of a form field that still has its default


class _State(NamedTuple):
    """What the end of a group restores."""

    look: Look = PLAIN
    font: int | None = None
    size: int = 24
    offset: int = 0  # in half points, like the size
    is_deleted: bool = False
    stand_ins: int = 1  # how many bytes follow a Unicode character, for old programs
    list_name: int = 0
    list_depth: int = 0


_FIRST = _State()


class Reader:
    def __init__(self, remarks: Remarks, fonts: Fonts | None = None) -> None:
        self._remarks, self._fonts, self._lists = remarks, fonts or Fonts(), Lists()
        self._author = ""  # of the next comment

    def story(self, stream: Iterator[Token], state: _State = _FIRST) -> list[Item]:
        """To the end of the group that is open."""
        story, outer = Story(self._remarks), list[_State]()
        is_optional, stand_ins = False, 0
        for word, number, data in stream:
            if word == TEXT:
                self._write(self._fonts.decoded(data[stand_ins:], state.font), state, story)
            elif word == OPEN:
                outer.append(state)
            elif word == CLOSE or self._took_group(word, is_optional, stream, state, story):
                if not outer:
                    break
                state = outer.pop()
            elif word == "u":
                self._write(chr((number or 0) % 0x10000), state, story)
            elif word == "upr":  # the same text follows in Unicode
                next(stream, None)
                skip(stream)
            else:
                state = self._followed(word, number, state, story)
            stand_ins = state.stand_ins if word == "u" else max(0, stand_ins - len(data)) * (word == TEXT)
            is_optional = word == "*"
        if story.runs:
            story.end_paragraph(self._number(state))
        return story.finished()

    def _write(self, text: str, state: _State, story: Story) -> None:
        if text and not state.is_deleted:
            look = state.look._replace(font=self._fonts.name(state.font), rise=state.offset / state.size)
            story.runs.append((text, look))

    def _number(self, state: _State) -> str:
        return self._lists.next(state.list_name, state.list_depth) if state.list_name else ""

    def _followed(self, word: str, number: int | None, state: _State, story: Story) -> _State:
        look, is_on = state.look, number != 0
        match word:
            case "f":
                return state._replace(font=number)
            case "fs":
                return state._replace(size=max(1, number or 24))
            case "plain":
                return state._replace(look=PLAIN, font=None, size=24, offset=0, is_deleted=False)
            case "super" | "sub" | "nosupersub":
                return state._replace(look=look._replace(script={"super": 1, "sub": -1}.get(word, 0) * is_on))
            case "up" | "dn":
                return state._replace(offset=(6 if number is None else number) * (1 if word == "up" else -1))
            case "strike" | "striked":
                return state._replace(look=look._replace(is_struck=is_on))
            case "v":
                return state._replace(look=look._replace(is_hidden=is_on))
            case "deleted" | "revised":
                if is_on:
                    self._remarks.note(PENDING_CHANGES)
                return state._replace(is_deleted=is_on) if word == "deleted" else state
            case "uc":
                return state._replace(stand_ins=max(0, number or 0))
            case "ls":
                return state._replace(list_name=number or 0)
            case "ilvl":
                return state._replace(list_depth=number or 0)
            case "pard":
                story.is_in_table = False
                return state._replace(list_name=0, list_depth=0)
            case "intbl":
                story.is_in_table = True
            case "trowd":
                story.layout = []
            case "row":
                story.end_row()
            case "deff":
                self._fonts.usual = number
            case "ansicpg" | "mac" | "pc" | "pca":
                self._fonts.encoding = known(_ENCODINGS.get(word, f"cp{number}"), self._fonts.encoding)
            case _ if word == "cell" or word in _BREAKS:
                story.end_paragraph(self._number(state), ends_cell=word == "cell")
            case _ if word in LAYOUT_WORDS:
                story.layout.append((word, number or 0))
            case _ if word in _CHARACTERS:
                story.runs += [(_CHARACTERS[word], look)] * (not state.is_deleted)
        return state

    def _took_group(
        self, word: str, is_optional: bool, stream: Iterator[Token], state: _State, story: Story
    ) -> bool:
        """Read to the end of a group that is no part of the running text."""
        if word in _ENTERED or not (is_optional or word in _SET_APART):
            return False
        fresh = _State(stand_ins=state.stand_ins)
        is_gone = state.is_deleted or state.look.is_hidden or state.look.is_struck
        match word:
            case "fonttbl":
                self._fonts.read_table(Group.read(word, stream))
            case "listtable" | "listoverridetable":
                self._lists.read_table(Group.read(word, stream))
            case "listtext" | "pntext":
                story.printed_number = self._printed_number(Group.read(word, stream), fresh)
            case "footnote" if not is_gone:
                story.asides.append(f"Footnote: {flat(self.story(stream, fresh))}")
            case "shptxt" | "dptxbxtext" if not state.is_deleted:
                story.asides += self.story(stream, fresh)
            case "atnauthor":
                self._author = flat(self.story(stream, fresh))
            case "annotation":
                self._remarks.comment(self._author, flat(self.story(stream, fresh)))
            case "fldinst" | "formfield" if not state.is_deleted:
                text, font = self._field(Group.read(word, stream), fresh)
                story.runs.append((text, state.look._replace(font=font)))
            case "mmath" if not state.is_deleted:
                text = equation_text(Group.read(word, stream), lambda run: self._text(run, fresh))
                story.runs.append((text, state.look))
            case _ if word in _MARGINS:
                self._remarks.margins.append(flat(self.story(stream, fresh)))
            case _:
                if word == "objdata":
                    self._remarks.unread("an embedded object")
                skip(stream)
        return True

    def _text(self, group: Group, state: _State) -> str:
        tokens = (token for token in group.flat() if token[0] not in ("*", group.name))
        return flat(self.story(tokens, state))

    def _printed_number(self, group: Group, state: _State) -> str:
        """A bullet is often an ornament that we don't know, which is no loss."""
        font = next((number for word, number, _ in reversed(list(group.flat())) if word == "f"), None)
        signs = (token for token in group.flat() if token[0] in (TEXT, "u", "uc", "bullet", "endash"))
        name, quiet = self._fonts.name(font), Reader(Remarks(), self._fonts)
        text = flat(quiet.story(signs, state._replace(font=font)))
        return tick_box(text, "") or ("-" if is_symbol_font(name) else text)

    def _field(self, group: Group, state: _State) -> tuple[str, str]:
        """What a field shows that its result does not hold, and in which font."""
        for form in [group] if group.name == "formfield" else group.groups("formfield"):
            numbers = form.numbers()
            chosen = numbers.get("ffres", _UNSET)
            chosen = (numbers.get("ffdefres") if chosen == _UNSET else chosen) or 0
            entries = [self._text(entry, state) for entry in form.groups("ffl")]
            if numbers.get("fftype") == 1:
                return box(bool(chosen)), ""
            return entries[chosen] if 0 <= chosen < len(entries) else "", ""
        instruction = b"".join(data for _, _, data in group.flat()).decode("latin-1")
        if instruction.split()[:1] == ["FORMCHECKBOX"]:
            self._remarks.warn(
                "it has a tick box, and does not say whether that is ticked. Save it as .docx."
            )
        return symbol_field(instruction) or ("", "")
