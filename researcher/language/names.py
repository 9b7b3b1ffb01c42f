"""Names, known by their capitals, and what the words around one say that it is."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Literal

from researcher.language.digits import unmarked
from researcher.language.forms import FormKind, find_forms
from researcher.language.words import CAPITAL

# "capitalised" is a word whose capital may only be that of a sentence, a heading or a label.
NameKind = Literal["person", "organisation", "project", "term", "name", "capitalised"]

LEGAL_FORM = (
    r"(?:Ltd|LTD|Limited|LIMITED|Inc|INC|Incorporated|Corp|CORP|Corporation|CORPORATION|Co|Company|LLC|"
    r"L\.L\.C|LLP|L\.?P|[Pp]lc|PLC|Pty|Pvt|Pte|g?GmbH|AG|KG|UG|e\.V|eG|S\.?[Rr]\.?[Ll]|S\.?[Pp]\.?A|"
    r"S\.?n\.?c|S\.a\.s|S\.?A\.?S|S\.?A\.?R\.?L|Sàrl|S\.?[AL]|Ltda|Lda|[BN]\.?V|AB|AS|A/S|ApS|Oyj?|Kft|"
    r"s\.r\.o|[Ss]p\. z o\.o|K\.K)"
)
HONORIFIC = (
    r"(?:Mr|Mrs|Ms|Mx|Miss|Dr|Dra|Prof|Sir|Rev|Cllr|Herrn?|Frau|Mme|Mlle|Sr|Sra|Sig|Sig\.ra|Dott|Dott\.ssa|"
    r"Avv|Ing|Dhr|Mevr)"
)
PROJECT = r"(?i:project|progetto|projekt|projet|proyecto|projeto|operation|code[- ]?named?|nome in codice)"
_INSTITUTION = re.compile(
    r"\b(?:Bank|Banca|Banco|Group|Holdings?|Partners|Associates|University|College|School|Institute|Foundation|"
    r"Trust|Association|Society|Council|Agency|Authority|Club|Hospital|Clinic|Studios?|Insurance|Cooperative)\b"
)
_ROLE = (
    r"(?:C[EFOTIM]O|(?i:director|manager|officer|president|chair(?:man|woman)?|secretary|treasurer|head|lead|"
    r"founder|partner|counsel|engineer|accountant|assistant|coordinator|supervisor|owner))\b"
)
_WORD = rf"[{CAPITAL}]\w{{0,40}}(?:(?:[-&]|['’](?!s\b))\w{{1,40}}){{0,3}}"
_LINK = r"(?:&|of|of the|d[aeiou]|d[aeo]s|del|dell[ao]|de la|van|van de[nr]|von|ter|al|bin)"
_RUN = re.compile(
    rf"(?=[{CAPITAL}])(?<![\w@/-])(?P<honorific>{HONORIFIC}\.? )?"
    rf"(?P<name>(?:[{CAPITAL}]\. ){{0,2}}{_WORD}"
    rf"(?: (?!{LEGAL_FORM}\b)(?:{_LINK} |[{CAPITAL}]\. )?{_WORD}){{0,7}})"
    rf"(?P<form>(?:,? (?:& )?{LEGAL_FORM}\b(?:(?<=\.\w)\.)?){{1,3}})?"
)
_FIRST_WORD = re.compile(rf"\S+ (?:{_LINK} (?=[{CAPITAL}]))?")
_PROJECT_FIRST = re.compile(rf"{PROJECT} (?!{_ROLE})[{CAPITAL}]")
_PROJECT_BEFORE = re.compile(rf"\b{PROJECT}(?:(?<=name):)? [\"“'‘«]?$")
_PROJECT_AFTER = re.compile(r" (?:project|programme|initiative)\b")
_PERSON_BEFORE = re.compile(rf"(?:\b{_ROLE}[,:]?|\b(?i:signed|by|name|from|to|attn|contact|author):|/s/) $")
_PERSON_AFTER = re.compile(rf"(?:, | \(| [|–—-] )(?:[\w&-]{{1,20}} ){{0,3}}{_ROLE}| [<(][\w.]{{1,40}}@")
_DEFINED_AFTER = re.compile(r"[\"”»'’](?:\)|,? (?:means|shall|has the meaning|refers|or|and)\b)")
_QUOTED_TERM = re.compile(rf"[\"“«'‘]({_WORD}(?: (?:{_LINK} )?{_WORD}){{0,5}})")
_OPENERS = " \t\"“‘'«(*_[•–—-"
_LOOK_BACK = 24
# These open sentences so often that a short document need not also show them in lower case.
_FUNCTION_WORDS = frozenset(
    """
    a after all also although an and any are as at because before both but by dear during each every for from
    he her his how however i if in is it its no not of on one or our she since so some such that the their
    then there these they this those to under unless until upon we what when where which while who why with
    you your das der die ein eine el il la las le les los un una une
    """.split()  # noqa: SIM905
)


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    start: int
    end: int
    kind: NameKind | FormKind

    @property
    def parts(self) -> list[str]:
        """What may be names in their own right: "Term of the Acme Lease" has two."""
        return re.split(" of (?:the )?", self.text)


def find_names(text: str, lower_case: Container[str] | None = None) -> list[Name]:
    """In reading order, with the addresses and the lettered codes, which name things too."""
    found = [
        Name(text[start:end], start, end, kind)
        for kind, start, end in find_spans(text, lower_case)
        if kind not in ("amount", "phone", "email", "domain")
        and (kind != "identifier" or text[start].isalpha())
    ]
    return sorted(found, key=lambda name: name.start)


def defined_terms(text: str) -> list[str]:
    """Those that it puts in quotes and gives a meaning: `(the "Territory")`, `"Fees" means`."""
    return [each[1] for each in _QUOTED_TERM.finditer(text) if _DEFINED_AFTER.match(text, each.end())]


def find_spans(
    text: str, lower_case: Container[str] | None
) -> Iterator[tuple[NameKind | FormKind, int, int]]:
    """What is known by its form first, then the names outside that.

    `lower_case` holds the words that the document also writes without a capital. None is for a text with no
    document to tell by, such as a question: a word that opens a sentence there is taken to be one of them.
    """
    text = unmarked(text)
    pieces, done = [], 0
    for kind, start, end in find_forms(text):
        yield kind, start, end
        pieces += [text[done:start], "#" * (end - start)]
        done = end
    yield from _by_capitals("".join(pieces) + text[done:], lower_case)


def _by_capitals(text: str, lower_case: Container[str] | None) -> Iterator[tuple[NameKind, int, int]]:
    for run in _RUN.finditer(text):
        start, end = run.start("name"), run.end()
        before = text[max(0, start - _LOOK_BACK) : start]
        opens = not run["honorific"] and before.rstrip(_OPENERS)[-1:] in ".!?:|\n)"
        first = run["name"].partition(" ")[0].lower()
        kind = _kind(run, before)
        if lower_case is None:
            opens = is_ordinary = opens and _only_opens(run, kind)
        else:
            can_lose_word = not kind or (kind == "person" and run["name"].count(" ") > 1)  # "Ask Ada Quill"
            is_ordinary = opens and can_lose_word and first in lower_case
        if first in _FUNCTION_WORDS or is_ordinary:
            if not (dropped := _FIRST_WORD.match(text, start, run.end("name"))):
                continue
            start, opens = dropped.end(), False
            kind = "project" if _PROJECT_FIRST.match(text, start, end) else kind
        if end - start > 1:
            yield kind or ("capitalised" if opens and " " not in text[start:end] else "name"), start, end


def _only_opens(run: re.Match[str], kind: NameKind | None) -> bool:
    """Whether nothing but its place accounts for the first word's capital."""
    text, first = run.string, run["name"].partition(" ")[0]
    mark = text[: run.start()].rstrip()[-1:]
    # After a colon, only a sentence has a capital for coming first: "notice: Acme" names Acme.
    if mark not in ".?!:" or (mark == ":" and not text[run.end() :].strip(".? ")):
        return False
    # "Acme Ltd", "Banca di Roma" and "Project Heron" would not be what they are without it.
    if kind and (first == run["name"] or _INSTITUTION.fullmatch(first) or _PROJECT_FIRST.match(run["name"])):
        return False
    return first[1:].islower() and not any(map(str.isdigit, first))


def _kind(run: re.Match[str], before: str) -> NameKind | None:
    text, name, end = run.string, run["name"], run.end()
    if run["honorific"]:
        return "person"
    if before[-1:] in "\"“«'‘" and _DEFINED_AFTER.match(text, end):
        return "project" if _PROJECT_FIRST.match(name) or _PROJECT_BEFORE.search(before) else "term"
    if run["form"] and name.lower() not in _FUNCTION_WORDS:
        return "organisation"
    if " " not in name:
        is_project = _PROJECT_AFTER.match(text, end) or ("o" in before and _PROJECT_BEFORE.search(before))
        return "project" if is_project else None
    if _PROJECT_FIRST.match(name):
        return "project"
    if _INSTITUTION.search(name):
        return "organisation"
    introduced = _PERSON_AFTER.match(text, end) or _PERSON_BEFORE.search(before)
    return "person" if introduced and name.count(" ") <= 3 and not re.search(_ROLE, name) else None
