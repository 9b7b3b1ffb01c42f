"""Equations on one line, such as (a+b)/c, from Office's own markup and from MathML."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from itertools import pairwise

from researcher.ingest.readers.formatting import lowered, raised
from researcher.ingest.readers.office.package import ON, Element, find, local
from researcher.ingest.readers.office.symbols import PRIVATE, drawn

_SCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿ₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎"
_TERM = re.compile(rf"(?:\d[\d.,]*%?|[^\W\d_]+(?:_\w+)?|\S)[{_SCRIPTS}]*")
_INVISIBLE = str.maketrans({"\u2061": " ", "\u2062": "", "\u2063": ",", "\u2064": " "})
_STYLED = re.compile("[\U0001d400-\U0001d7ff\u210e]+")
_SPACED_SIGN = re.compile(r" ?([-+−=×/]) ?")
_UNSEEN = ("del", "moveFrom", "annotation", "annotation-xml", "mphantom")


class _Fraction(str):
    """It needs brackets where it touches another term."""


def from_omml(equation: Element, text_of: Callable[[Element], str]) -> str:
    """`text_of` reads a run, whose formatting is that of the format around it."""

    def line(parent: Element | None) -> str:
        children = () if parent is None else parent
        return _joined(term(child) for child in children if not local(child).endswith("Pr"))

    def term(node: Element) -> str:
        name = local(node)

        def part(role: str) -> str:
            return _trimmed(line(find(node, role)))

        def parts(role: str = "e") -> list[str]:
            return [_trimmed(term(child)) for child in node.iterchildren(f"{{*}}{role}")]

        def setting(key: str, usual: str) -> str:
            found = find(node, f"{name}Pr/{key}")
            return usual if found is None else next(map(str, found.attrib.values()), "1")

        match name:
            case "r":
                return text_of(node)
            case "f" if setting("type", "bar") == "noBar":
                return f"{part('num')}; {part('den')}"
            case "f":
                return _fraction(part("num"), part("den"))
            case "sSub" | "sSup" | "sSubSup":
                return _scripted(part("e"), part("sub"), part("sup"))
            case "sPre":
                return f" {_scripted('', part('sub'), part('sup'))}{part('e')}"
            case "limLow":
                return _scripted(part("e"), part("lim"), "")
            case "limUpp":
                return _scripted(part("e"), "", part("lim"))
            case "rad":
                return _root(part("e"), "" if setting("degHide", "0") in ON else part("deg"))
            case "nary":
                return f"{_scripted(setting('chr', '∫'), part('sub'), part('sup'))} {_grouped(part('e'))}"
            case "d":
                return setting("begChr", "(") + setting("sepChr", "|").join(parts()) + setting("endChr", ")")
            case "func":
                return f" {part('fName')} {_grouped(part('e'))}"
            case "acc":
                return _grouped(part("e")) + setting("chr", "\u0302")
            case "bar":
                return _grouped(part("e")) + ("\u0305" if setting("pos", "bot") == "top" else "\u0332")
            case "m" | "eqArr" | "oMathPara":
                return "; ".join(parts("mr") + parts() + parts("oMath"))
            case "mr":
                return ", ".join(parts())
            case "phant" if setting("show", "1") not in ON:
                return ""
        return "" if name in _UNSEEN else line(node)

    return _finished(term(equation))


def from_mathml(equation: Element) -> str:
    return _finished(_mathml(equation))


def _mathml(node: Element) -> str:
    name = local(node)
    if name in _UNSEEN:
        return ""
    if not len(node):
        text = (node.text or "").strip()
        is_word = name == "mtext" or (name in ("mi", "mo") and len(text) > 1 and text.isalpha())
        return f" {text} " if is_word or name == "mspace" else text
    terms = list(map(_mathml, node))
    first, second, third, *_ = *map(_trimmed, terms), "", ""
    match name:
        case "mfrac":
            return _fraction(first, second)
        case "mover" if node.get("accent") == "true":
            return _grouped(first) + second
        case "msub" | "munder" | "msubsup" | "munderover":
            return _scripted(first, second, third) + " " * ("under" in name)
        case "msup" | "mover":
            return _scripted(first, "", second)
        case "mmultiscripts":
            cut = next((n for n, child in enumerate(node) if local(child) == "mprescripts"), len(node))
            after, before = terms[1:cut], terms[cut + 1 :]
            lead = _scripted("", "".join(before[::2]), "".join(before[1::2]))
            return f" {lead}{_scripted(first, ''.join(after[::2]), ''.join(after[1::2]))}"
        case "msqrt":
            return _root(_joined(terms), "")
        case "mroot":
            return _root(first, second)
        case "mfenced":
            return (
                node.get("open", "(") + node.get("separators", ",")[:1].join(terms) + node.get("close", ")")
            )
        case "mtable" | "mtr":
            return ("; " if name == "mtable" else ", ").join(terms)
    return _joined(terms)


def _finished(text: str) -> str:
    text = " ".join(PRIVATE.sub(lambda signs: drawn(signs[0], "Symbol"), _trimmed(text)).split())
    # PowerPoint stores an italic x as another character, which nobody would search for.
    text = _STYLED.sub(lambda letters: unicodedata.normalize("NFKC", letters[0]), text)
    return _SPACED_SIGN.sub(r"\1", text)


def _trimmed(text: str) -> str:
    return text.translate(_INVISIBLE).strip()


def _joined(terms: Iterable[str]) -> str:
    kept = [term for term in terms if term]
    if len(kept) == 1:
        return kept[0]
    line = []
    for (before, term), (_, after) in pairwise(pairwise(["", *kept, ""])):
        touches = re.match(r"[\w)\]/÷]", before[-1:]) or re.match(r"[\w(\[√]", after)
        if isinstance(term, _Fraction) and before[-1:].isdecimal() and re.fullmatch(r"\d+/\d+", term):
            term = f" {term} "  # two and a half
        elif isinstance(term, _Fraction) and touches:
            term = f"({term})"
        line.append(term)
    return "".join(line)


def _grouped(text: str) -> str:
    depth = 0
    for n, sign in enumerate(text):
        depth += (sign in "([") - (sign in ")]")
        if depth <= 0:
            is_one = _TERM.fullmatch(text) or (n and not text[n + 1 :].strip(_SCRIPTS))
            return text if is_one else f"({text})"
    return text and f"({text})"


def _fraction(above: str, below: str) -> str:
    return _Fraction(f"{_grouped(above)}/{_grouped(below)}")


def _scripted(base: str, below: str, above: str) -> str:
    # A run such as "550×10" is often the base as a whole, though the script is its last term's.
    text = _grouped(base) if "/" in base or base.endswith(tuple(_SCRIPTS)) else base
    is_open = False
    for script, shifted, sign in ((below, lowered(below), "_"), (above, raised(above), "^")):
        if script in ("∘", "°", "′", "″", "'", "*"):
            text += script.replace("∘", "°")
        elif script:
            is_open = bool(shifted.strip(_SCRIPTS) or set(shifted) & set(script))
            text += sign + _grouped(script) if is_open else shifted
    return text + " " * is_open  # or the next term would seem to be a part of the script


def _root(radicand: str, degree: str) -> str:
    lead = degree and " " + _scripted("", "", degree)
    return f"{lead}√{_grouped(radicand)} "
