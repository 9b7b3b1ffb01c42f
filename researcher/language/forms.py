"""Values known by their form: amounts, identifiers, postal and e-mail addresses, phones and accounts."""

import re
from collections.abc import Iterator
from typing import Literal, cast

from researcher.language import currencies
from researcher.language.currencies import BEFORE_FIGURE, CODE, SIGN
from researcher.language.digits import RUN
from researcher.language.quantities import SCALE
from researcher.language.words import CAPITAL

FormKind = Literal["email", "domain", "account", "amount", "address", "phone", "identifier"]

# Only where an amount stands, ill formed or not. What it is worth is for `quantities` to say.
_FIGURE = rf"{RUN}(?:\ ?{SCALE})?"
_NAME = rf"[{CAPITAL}][\w'’-]{{1,30}}"
_STREET_AFTER = (
    "Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Way|Boulevard|Blvd|Place|Square|Court|Close|Crescent|Terrace|"
    "Quay|Wharf|Row|Parade|Highway"
)
_STREET_BEFORE = (
    "Via|Viale|Vicolo|Piazza|Piazzale|Corso|Largo|Calle|Avenida|Plaza|Paseo|Rua|Travessa|Praça|"
    r"[Rr]ue|[Aa]venue|[Bb]oulevard|[Cc]hemin|[Qq]uai|[Aa]llée|[Ii]mpasse|ul\."
)
_STREET_ENDING = (
    r"stra(?:ß|ss)e|str\.|weg|platz|gasse|allee|straat|laan|gracht|kade|gatan|vägen|vej|veien|katu"
)
_STREET_NAME = rf"(?:[a-z']{{1,5}}\ ){{0,2}}{_NAME}(?:\ (?:[a-z]{{1,5}}\ )?{_NAME}){{0,3}}"
# Every repetition is bounded, so the time is linear in the text.
_FORM = re.compile(
    rf"""(?<![\w@])(?:
      (?P<email>\w[\w.+-]{{0,63}}@[\w-]{{1,63}}(?:\.[\w-]{{1,63}}){{1,5}})
    | (?P<domain>(?:[a-z][a-z\d-]{{2,62}}\.){{1,4}}[a-z]{{2,12}}\b(?![\w@]))
    | (?P<account>[A-Z]{{2}}\d\d(?:\ ?[A-Z\d]{{4}}){{2,7}}(?:\ ?[A-Z\d]{{1,3}})?\b)
    | (?P<amount>{BEFORE_FIGURE}\s?{_FIGURE}
        | {_FIGURE}\s?(?:{SIGN}|{CODE}\b|{currencies.NAME})
        | (?<![.,])(?:\d{{1,3}}(?:,\d{{3}})+(?:\.\d\d)?
            | \d{{1,3}}(?:\.\d{{3}})+(?:,\d\d)?|\d{{3,12}}[.,]\d\d)(?![.,]?\w)
        | (?<![.,])\d\d?[.,]\d\d?\ ?%)
    | (?P<address>\d{{1,5}}[a-zA-Z]?,?\ (?:(?:{_NAME}\ ){{1,3}}(?:{_STREET_AFTER})\b
            | (?:{_STREET_BEFORE})\ {_STREET_NAME})
        | (?:(?:{_STREET_BEFORE})\ {_STREET_NAME},?
            | [{CAPITAL}][\w-]{{1,30}}(?:{_STREET_ENDING}))\ \d{{1,4}}[a-z]?\b
        | [A-Z]{{1,2}}\d[A-Z\d]?\ \d[A-Z][A-Z\d]\b)
    | (?P<phone>(?:\+\d|\(?0\d|\(\d{{3}}\))(?:[\ ()./-]{{0,2}}\d){{7,13}}\b | \d{{3}}[.-]\d{{3}}[.-]\d{{4}}\b)
    | (?P<identifier>(?=[\w/-]{{0,30}}\d)(?:[A-Z\d]{{1,20}}(?:[/_-][A-Z\d]{{1,20}}){{1,6}}|[A-Z\d]{{5,34}})\b)
    )""",
    re.VERBOSE,
)
# Prose is mostly free of these, so the full pattern is tried only near one.
_HINT = re.compile(r"[\d@]|\.[a-z]{2}")
_REACH = 70
_DATE_OR_RANGE = re.compile(r"\d{1,4}([/.-])\d{1,4}(?:\1\d{1,4})?(?:/[A-Z]{2,3})?|(?:FY|[QH]\d-?)\d{2,4}")
# Standards and the like are numbered in public.
_PUBLIC_SERIES = re.compile(
    r"\b(?:ISO|IEC|EN|BS|DIN|UNI|ASTM|IEEE|NZS|RFC|CVE|AES|SHA|RSA|COVID)[ -]?[\d-]+$"
)


def find_forms(text: str) -> Iterator[tuple[FormKind, int, int]]:
    for start, end in _stretches(text):
        for match in _FORM.finditer(text, start, end):
            if match.lastgroup != "identifier" or _is_own_identifier(match):
                yield cast(FormKind, match.lastgroup), *match.span()


def is_in_public_series(text: str, start: int, end: int) -> bool:
    return bool(_PUBLIC_SERIES.search(text, max(0, start - 6), end))


def _is_own_identifier(match: re.Match[str]) -> bool:
    return not is_in_public_series(match.string, *match.span()) and not _DATE_OR_RANGE.fullmatch(match[0])


def _stretches(text: str) -> Iterator[tuple[int, int]]:
    start = end = 0
    for hint in _HINT.finditer(text):
        if hint.start() - _REACH > end:
            yield start, end
            start = hint.start() - _REACH
        end = hint.end() + _REACH
    yield start, end
