"""How a workbook's cells look, and the runs within a cell's text."""

from typing import NamedTuple

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.escape import unescape

from researcher.ingest.readers.office.package import ON, Element, Package, attribute, find
from researcher.ingest.readers.office.runs import PLAIN, Look

Runs = tuple[tuple[str, Look | None], ...]  # a run with no look of its own has its cell's
_SCRIPTS = {"superscript": 1, "subscript": -1}


class Style(NamedTuple):
    code: str = "General"
    look: Look = PLAIN
    is_tick_box: bool = False  # it shows TRUE and FALSE as one


def cell_styles(package: Package) -> dict[str, Style]:
    """By the number that cells give."""
    styles = {}
    for part in package.parts("styles"):
        codes = {str(n): code for n, code in BUILTIN_FORMATS.items()}
        codes |= {f.get("numFmtId", ""): f.get("formatCode") for f in part.iterfind("{*}numFmts/{*}numFmt")}
        looks = {str(n): _look(font) for n, font in enumerate(part.iterfind("{*}fonts/{*}font"))}
        for n, style in enumerate(part.iterfind("{*}cellXfs/{*}xf")):
            code, look = codes.get(style.get("numFmtId", "")), looks.get(style.get("fontId", ""), PLAIN)
            styles[str(n)] = Style(
                code or "General", look, find(style, "extLst/ext/xfComplement") is not None
            )
    return styles


def striking_rules(package: Package) -> set[str]:
    """The numbers of the conditional formats that strike text out."""
    formats = (each for part in package.parts("styles") for each in part.iterfind("{*}dxfs/{*}dxf"))
    return {str(n) for n, each in enumerate(formats) if _look(find(each, "font")).is_struck}


def rich_runs(string: Element) -> Runs:
    runs: list[tuple[str, Look | None]] = []
    for part in string.iterchildren("{*}t", "{*}r"):
        font = find(part, "rPr") if len(part) else None
        text = (part.findtext("{*}t") if len(part) else part.text) or ""
        runs.append((unescape(text) if "_x" in text else text, None if font is None else _look(font)))
    return tuple(runs)


def _look(font: Element | None) -> Look:
    strike = find(font, "strike")
    return Look(
        script=_SCRIPTS.get(attribute(font, "vertAlign") or "", 0),
        is_struck=strike is not None and strike.get("val", "1") in ON,
        font=attribute(font, "name") or attribute(font, "rFont") or "",
    )
