"""The `[n]` marks of an answer. Only we and the model write them, never a document."""

import re
from collections.abc import Sequence

# Models also write "[1, 2]", "[1-3]", "[^1]" and "[Source 1]".
_MARK = re.compile(r"\[(?:\^|sources? )?(\d{1,6}(?: ?[,;–-] ?\d{1,6}){0,20})\]", re.IGNORECASE)
_SPACED_MARKS = re.compile(rf"(?: ?{_MARK.pattern})+", re.IGNORECASE)
BRACKETED_NUMBER = re.compile(r"\[(\d+)\]")
_LONGEST_RANGE = 20


def marks(text: str) -> list[int]:
    """The numbers cited, once each, in order of first use."""
    return list(dict.fromkeys(n for mark in _MARK.finditer(text) for n in _numbers(mark[1])))


def without_marks(text: str) -> str:
    # Taking out the inner mark of "[1[2]]" would leave a new one.
    return defused(_SPACED_MARKS.sub("", text)).strip()


def defused(text: str) -> str:
    """A document's own "[3]" as "(3)". Pass all that is quoted, or put in a prompt, through this."""
    return BRACKETED_NUMBER.sub(r"(\1)", _MARK.sub(lambda mark: f"({mark[0][1:-1]})", text))


def cited(sentence: str, numbers: Sequence[int]) -> str:
    """The sentence with these marks, before its full stop: "Sixty days [1][2]." """
    if not numbers:
        return sentence
    body = sentence.rstrip(".!?。")
    return f"{body} {_written(numbers)}{sentence[len(body) :]}"


def _written(numbers: Sequence[int]) -> str:
    return "".join(f"[{n}]" for n in numbers)


def _numbers(listed: str) -> list[int]:
    numbers: list[int] = []
    for part in re.split("[,;]", listed):
        ends = [int(end) for end in re.split("[–-]", part)]
        is_range = 0 < ends[-1] - ends[0] <= _LONGEST_RANGE
        numbers += range(ends[0], ends[-1] + 1) if is_range else ends
    return numbers
