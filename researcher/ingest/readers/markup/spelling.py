"""Rewrite a page so that its text alone says what its formatting, fields and list numbers said."""

import re
from collections.abc import Iterator

from lxml import etree
from lxml.html import HtmlElement

from researcher.ingest.readers.markup.styles import Style, Styles
from researcher.ingest.readers.office.equations import from_mathml
from researcher.ingest.readers.office.numerals import spell
from researcher.ingest.readers.office.remarks import Remarks
from researcher.ingest.readers.office.runs import PLAIN, Look, box, written
from researcher.ingest.readers.office.symbols import is_symbol_font

_FORMS = {
    **dict.fromkeys(("a", "lower-alpha", "lower-latin"), "lowerLetter"),
    **dict.fromkeys(("A", "upper-alpha", "upper-latin"), "upperLetter"),
    **dict.fromkeys(("i", "lower-roman"), "lowerRoman"),
    **dict.fromkeys(("I", "upper-roman"), "upperRoman"),
}
_SCRIPTS = {"super": 1, "sub": -1}
_LONGEST_MARK = 4
_NOT_ANSWERS = {"hidden", "password", "submit", "button", "reset", "image", "file"}
_NOT_TEXT = {"head", "script", "style", "svg", "template"}
_WHOLE_NUMBER = re.compile(r"\s*-?\d{1,9}\s*")


def spell_out(root: HtmlElement, style_sheet: str, remarks: Remarks) -> None:
    styles = Styles(style_sheet + "".join(sheet.text or "" for sheet in root.iter("style")))
    for element in list(root.iter("input", "select", "math", "m:math", "mml:math")):
        _replace(element, _value(element))
    waiting = [(root, PLAIN)]
    while waiting:
        element, around = waiting.pop()
        if element.tag in _NOT_TEXT:
            continue
        look = _look(element, styles.of(element), around)
        if look != PLAIN:
            for holder, name in [(element, "text"), *((child, "tail") for child in element)]:
                if text := getattr(holder, name):
                    setattr(holder, name, _storable(written([(text, look)], remarks)))
        if element.tag in ("s", "del", "strike"):
            element.tag = "span"  # an article's extractor drops what follows an empty one
        waiting += [(child, look) for child in element]
    for listing in list(root.iter("ol")):
        _number(listing, styles)


def _look(element: HtmlElement, style: Style, around: Look) -> Look:
    if not style:
        return around
    font = style.get("font-family", around.font).partition(",")[0].strip("'\" ")
    script = 0 if element.tag in ("td", "th") else _SCRIPTS.get(style.get("vertical-align", ""), 0)
    # Financial filings lift a footnote's mark by hand.
    if element.tag == "span" and style.get("position") == "relative" and style.get("top", "").startswith("-"):
        script = script or int(0 < len(element.text or "") <= _LONGEST_MARK)
    return Look(
        script=script or around.script,
        is_struck=around.is_struck or "line-through" in style.get("text-decoration", ""),
        font=font if is_symbol_font(font) else "",
    )


def _storable(text: str) -> str:
    """lxml reads control codes, and refuses to be given them."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text)


def _value(field: HtmlElement) -> str:
    if field.tag == "select":
        chosen = [option.text_content() for option in field.iter("option") if "selected" in option.attrib]
        return f" {', '.join(chosen)} "
    if field.tag != "input":
        for element in field.iter():
            element.tag = str(element.tag).rpartition(":")[2]
        return from_mathml(field)
    kind = field.get("type", "").lower()
    if kind in ("checkbox", "radio"):
        return box("checked" in field.attrib)
    return "" if kind in _NOT_ANSWERS else f" {field.get('value', '')} "


def _replace(element: HtmlElement, text: str) -> None:
    del element[:]
    element.tag, element.text = "span", _storable(text)


def _number(listing: HtmlElement, styles: Styles) -> None:
    """The items become paragraphs that open with their numbers, which an article's extractor keeps."""
    items = list(_items(listing))
    step = -1 if "reversed" in listing.attrib else 1
    number = _stated(listing, "start", len(items) if step < 0 else 1)
    form = _form(listing, styles)
    for item in items:
        number = _stated(item, "value", number)
        for event, element in etree.iterwalk(item, events=("start", "end")):
            name = "text" if event == "start" else "tail"
            if element.tag in ("ol", "ul", "table") or (element is item and event == "end"):
                break
            if (text := getattr(element, name) or "").strip():
                label = spell(number, _form(item, styles) or form)
                setattr(element, name, _storable(f"{label}. {text}"))
                break
        item.tag = "div" if len(item) else "p"
        number += step
    listing.tag = "div"


def _items(parent: HtmlElement) -> Iterator[HtmlElement]:
    for child in parent:
        if child.tag == "li":
            yield child
        elif child.tag not in ("ol", "ul"):
            yield from _items(child)


def _form(element: HtmlElement, styles: Styles) -> str:
    names = [*styles.of(element).get("list-style", "").split(), element.get("type", "")]
    return next((_FORMS[name] for name in names if name in _FORMS), "")


def _stated(element: HtmlElement, attribute: str, default: int) -> int:
    number = element.get(attribute, "")
    return int(number) if _WHOLE_NUMBER.fullmatch(number) else default
