"""Rich text as a stream of control words, braces and bytes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

OPEN, CLOSE, TEXT = "{", "}", ""
Token = tuple[str, int | None, bytes]  # a word and its number, or TEXT and its bytes

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|([{}])|((?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\[\\{}])++)|\\(.?)",
    re.DOTALL,
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)")


def tokens(data: bytes) -> Iterator[Token]:
    at = 0
    while found := _TOKEN.match(data, at):
        word, number, brace, text, sign = found.groups()
        at = found.end()
        if word == b"bin":
            at += max(0, int(number or 0))
        elif word or brace or sign:
            yield (word or brace or sign).decode("latin-1"), int(number) if number else None, b""
        elif text := (text or b"").translate(None, b"\r\n"):
            yield TEXT, None, _ESCAPE.sub(lambda escape: escape[2] or bytes.fromhex(escape[1].decode()), text)


def skip(stream: Iterator[Token]) -> None:
    """To the end of the group that is open."""
    depth = 1
    for word, _, _ in stream:
        if not (depth := depth + (word == OPEN) - (word == CLOSE)):
            return


@dataclass(slots=True)
class Group:
    """One that is small enough to hold: a table of fonts or lists, a field's instruction or an equation."""

    name: str  # its first word
    items: list["Token | Group"] = field(default_factory=list)

    @classmethod
    def read(cls, name: str, stream: Iterator[Token]) -> "Group":
        group = cls(name)
        for token in stream:
            if token[0] == CLOSE:
                break
            group.items.append(cls.read("", stream) if token[0] == OPEN else token)
            group.name = group.name or (token[0] if token[0].isalpha() else "")
        return group

    def groups(self, name: str) -> Iterator["Group"]:
        """The outermost of that name."""
        for item in self.items:
            if isinstance(item, Group):
                yield from [item] if item.name == name else item.groups(name)

    def flat(self) -> Iterator[Token]:
        for item in self.items:
            yield from (
                [(OPEN, None, b""), *item.flat(), (CLOSE, None, b"")] if isinstance(item, Group) else [item]
            )

    def numbers(self) -> dict[str, int | None]:
        """Of each word within it, the first."""
        return {word: number for word, number, _ in reversed(list(self.flat()))}
