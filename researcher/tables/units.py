"""What a table says its figures are in: "(in thousands, except per share data)", "£m", "US$'000"."""

import re
from dataclasses import dataclass
from functools import lru_cache

from researcher.language.currencies import CODE, NAME, SIGN
from researcher.language.words import words

SCALES = {
    "thousand": 10**3,
    "lakh": 10**5,
    "million": 10**6,
    "crore": 10**7,
    "billion": 10**9,
    "trillion": 10**12,
}
_SPELLINGS = SCALES | {"tausend": 10**3, "millionen": 10**6, "millier": 10**3, "mio": 10**6, "mrd": 10**9}
_SHORT = {"0": 10**3, "k": 10**3, "t": 10**3, "m": 10**6, "b": 10**9}  # by how the abbreviation begins
_SIGN = rf"(?:{SIGN}|\b{CODE})"
_MONEY = re.compile(rf"{SIGN}|{CODE}(?![A-Z]{{2}})|\b{NAME}")
_SCALE = re.compile(
    # In a sentence, "millions of customers" is none, and after a number a scale is that number's own.
    rf"(?:^|[(\[]|\bin |\ben |{_SIGN}|\b{NAME})(?:{_SIGN}|['’ ]){{0,3}}(?P<word>{'|'.join(_SPELLINGS)})s?\b"
    rf"|(?:{_SIGN}|['’(]|\bin) ?['’]?(?P<zeros>000)s?(?![\d,.]\d)"
    rf"|{_SIGN}['’ ]?(?P<after>k|m|mm|mn|mil|b|bn)\b|\b(?P<before>[kmt])(?:{CODE}\b|€)",
    re.IGNORECASE | re.MULTILINE,
)
_CLAUSE = re.compile(r"[,;]|\bexcept\b|\band (?=[^,;]* in )", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Units:
    scale: int | None = None
    currency: str = ""  # as it is written
    shares: int | None = None  # the scale of counts of shares, where that is stated apart

    def scale_of(self, path: str) -> int | None:
        """For the cell under these labels. A figure for each one of something is never scaled."""
        own = words(path)
        if "shares" in own and self.shares:
            return self.shares
        return 1 if {"per", "eps"}.intersection(own) and "shares" not in own else self.scale


@lru_cache(4096)
def units_in(text: str) -> Units:
    """From the last line that states a scale, which is the nearest to a table below it."""
    money = [each[0] for each in _MONEY.finditer(text) if not text[each.end() :].lstrip()[:1].isdigit()]
    line = next((each for each in reversed(text.split("\n")) if _SCALE.search(each)), "").rpartition(". ")
    clauses = _CLAUSE.split(line[2] if _SCALE.search(line[2]) else "".join(line))
    scales = [(_scale_in(each), _is_of_shares(each)) for each in clauses]
    general = next((scale for scale, of_shares in scales if scale and not of_shares), None)
    shares = next((scale or 1 for scale, of_shares in scales if of_shares), None)
    stated = [x for each in _SCALE.finditer(text) for x in _MONEY.findall(each[0])]
    return Units(general or next((x for x, _ in scales if x), None), ["", *stated, *money][-1], shares)


def _scale_in(clause: str) -> int | None:
    if not (found := _SCALE.search(clause.strip())):
        return None
    word, *short = found.groups()
    return _SPELLINGS[word.lower()] if word else _SHORT[next(filter(None, short))[0].lower()]


def _is_of_shares(clause: str) -> bool:
    return bool(re.search(r"(?<!per )(?<!per-)\bshares?\b(?!-)", clause, re.IGNORECASE))


def scale_name(scale: int) -> str:
    return next((name for name, worth in SCALES.items() if worth == scale), "")
