"""The signs, codes and names of money."""

import re

_CODES = (
    "USD EUR GBP CHF JPY CNY RMB CAD AUD NZD SEK NOK DKK PLN CZK HUF RON TRY INR BRL MXN ZAR KES NGN SGD HKD "
    "KRW AED"
)
_SIGNS = {"US$": "USD", "C$": "CAD", "A$": "AUD", "$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR"}
_NAMES = {
    "dollar": "USD",
    "euro": "EUR",
    "pound": "GBP",
    "franc": "CHF",
    "yen": "JPY",
    "rupee": "INR",
    "zł": "PLN",
}
_WITH_DECIMAL_COMMA = frozenset({"EUR", "DKK", "BRL"})

# Patterns, which mean the same whether or not case is ignored around them.
SIGN = r"(?-i:(?:(?<![A-Za-z])[A-Z]{1,2})?[$£¥\u20a0-\u20bf])"
CODE = rf"(?-i:{'|'.join(_CODES.split())})"
BEFORE_FIGURE = rf"(?:{SIGN}|\b(?:{CODE}|(?i:euros?)|(?-i:Rs|kr)\.?))"
NAME = rf"(?i:(?:{'|'.join(_NAMES)})s?|kr)\b"


def currency_of(written: str) -> str:
    """Its code, or where several countries share it ("kr"), itself in capitals."""
    upper = written.upper().rstrip(".")
    return _SIGNS.get(upper) or _NAMES.get(written.casefold().removesuffix("s")) or upper


def is_currency(written: str) -> bool:
    return bool(re.fullmatch(f"{BEFORE_FIGURE}|{NAME}", written))


def has_decimal_comma(currency: str) -> bool:
    """Whether "1.250" of it is more likely 1250."""
    return currency in _WITH_DECIMAL_COMMA
