"""Tell a model's answer from what it thinks aloud first, as the text arrives."""

import codecs
import re

_OPENINGS = ("<think>", "<thinking>", "<thought>", "[THINK]")
_OPENING = re.compile("|".join(map(re.escape, _OPENINGS)))
_CLOSING = re.compile("|".join(re.escape(f"{tag[0]}/{tag[1:]}") for tag in _OPENINGS))


class Draft:
    """Some templates put the opening tag in the prompt, so a thought looks like an answer until it closes.

    While that may be so, the text is `held` back.
    """

    def __init__(self, *, held: bool = False) -> None:
        self.held = held
        self.text = ""  # the answer so far
        self.thought = self.unopened = self.mended = False
        self._all = ""
        self._shown = 0
        # The halves of a character may come in two pieces.
        self._decoder = codecs.getincrementaldecoder("utf-16-le")("replace")

    def add(self, piece: str) -> str:
        """The part of the answer that can now be shown."""
        self._take(piece, last=False)
        return "" if self.held or any(tag.startswith(self._all) for tag in _OPENINGS) else self._unshown()

    def add_thought(self) -> None:
        """The server keeps thought apart, so the text is all answer."""
        self.thought, self.held = True, False

    def end(self) -> str:
        self._take("", last=True)
        return self._unshown()

    def _take(self, piece: str, *, last: bool) -> None:
        whole = self._decoder.decode(piece.encode("utf-16-le", "surrogatepass"), last)
        self.mended |= whole.count("\ufffd") > piece.count("\ufffd")
        self._all = self.text = (self._all + whole).lstrip()
        opening, closing = _OPENING.search(self._all), _CLOSING.search(self._all)
        if opening and opening.start() == 0:
            # An empty thought is how some models show that their thinking is off.
            inside = self._all[opening.end() : closing.start() if closing else None]
            self.thought |= len(inside.strip()) > len(opening[0])  # more than the start of its closing tag
        elif closing and not (opening and opening.start() < closing.start()):
            if not self.unopened:
                self.thought, self.unopened, self._shown = True, True, 0
        else:
            return
        self.text, self.held = self._all[closing.end() :].lstrip() if closing else "", False

    def _unshown(self) -> str:
        new, self._shown = self.text[self._shown :], len(self.text)
        return new
