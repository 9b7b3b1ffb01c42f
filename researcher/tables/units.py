"""What a table says its figures are in: "(in thousands, except per share data)", "£m", "US$'000"."""

import re
from dataclasses import dataclass
from itertools import pairwise

from researcher.language.currencies import CODE, NAME, SIGN
from researcher.language.words import words

SCALES = {"thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7, "billion": 10**9}
_SHORT = {"000": 10**3, "k": 10**3, "m": 10**6, "b": 10**9}  # by how the abbreviation begins
_MONEY = re.compile(rf"{SIGN}|\b{CODE}(?![A-Z]{{2}})|\b{NAME}")
# After a number, a scale is that number's own.
_SCALE = re.compile(
    rf"(?:(?<![a-z\d])(?<!\d[ -])(?P<word>{'|'.join(SCALES)})s?\b"
    rf"|(?:{SIGN}|\b{CODE}|['’(]) ?['’]?(?P<zeros>000)s?(?![\d,.]\d)"
    rf"|(?:{SIGN}|\b{CODE})['’ ]?(?P<short>k|m|mm|mn|mil|mio|b|bn)\b)",
    re.IGNORECASE,
)
_EXCEPT = re.compile(r"\bexcept\b([^)\n]*)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Units:
    scale: int | None = None
    currency: str = ""  # as it is written
    excepted: str = ""  # the words for the figures that the scale doesn't apply to

    def scale_of(self, path: str) -> int | None:
        """For the cell under these labels."""
        said, own = words(self.excepted), words(path)
        if set(pairwise(said)) & set(pairwise(own)) or any(f"{word}s" in own for word in said):
            return units_in(self.excepted).scale or 1
        return self.scale


def units_in(text: str) -> Units:
    """The last that it states, which is the nearest to a table below it."""
    excepted = _EXCEPT.search(text)
    rest = text.replace(excepted[0], "") if excepted else text
    money = [each[0] for each in _MONEY.finditer(rest) if not rest[each.end() :].lstrip()[:1].isdigit()]
    if not (scales := list(_SCALE.finditer(rest))):
        return Units(None, money[-1] if money else "")
    word, zeros, short = scales[-1].groups()
    scale = SCALES[word.lower()] if word else _SHORT[zeros or short[0].lower()]
    signs = money or _MONEY.findall(scales[-1][0])
    return Units(scale, signs[-1] if signs else "", excepted[1] if excepted else "")


def scale_name(scale: int) -> str:
    return next((name for name, worth in SCALES.items() if worth == scale), "")
