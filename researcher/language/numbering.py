"""Section numbers, however they are printed."""

import re

NUMBER_WORDS = """
    one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty
    """.split()  # noqa: SIM905

_TENS, _UNITS = (
    ("", "x", "xx", "xxx", "xl", "l"),
    ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"),
)
_VALUES = {
    tens + units: 10 * t + u for t, tens in enumerate(_TENS) for u, units in enumerate(_UNITS) if t or u
} | {word: n for n, word in enumerate(NUMBER_WORDS, 1)}
del _VALUES["l"]  # alone, it is nearly always the twelfth letter
OWN_NUMBER = re.compile(r"\d{1,3}(?:\.\d{1,3})+(?=\.?\s)|\d{1,3}(?=[.)]\s)")
_PART = re.compile(r"\d+|[^\W\d_]+")


def canonical(label: str) -> str:
    """One spelling for comparing labels: "III" and "Three" give "3", "8.03" "8.3", and "4(b)" "4.b".

    Only the first part can be a Roman numeral, so "4(i)" stays apart from "4.1".
    """
    parts = [(part.lstrip("0") or "0") for part in _PART.findall(label.lower())]
    if parts and parts[0] in _VALUES:
        parts[0] = str(_VALUES[parts[0]])
    return ".".join(parts)


def opens_with_number(text: str) -> bool:
    """As a clause does: "4. ", "12.3 "."""
    return bool(OWN_NUMBER.match(text))


def roman(number: int) -> str:
    """In lower case. Numbers that no list reaches stay in digits."""
    return _TENS[number // 10] + _UNITS[number % 10] if 0 < number < 10 * len(_TENS) else str(number)
