"""The settings of a Word file's paragraphs and runs, their own and those that styles give them."""

import re

from researcher.ingest.readers.office.package import ON, Element, Package
from researcher.ingest.readers.office.runs import Look

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_SWITCHES = ("strike", "dstrike", "vanish")
_KEYS = {W + key: key for key in (*_SWITCHES, "vertAlign", "position", "sz", "rFonts")}
_SCRIPTS = {"superscript": 1, "subscript": -1}


def value(parent: Element | None, path: str) -> str | None:
    """The `w:val` at a path such as "pPr/numPr/numId". A switch that has none is on: "1"."""
    found = None if parent is None else parent.find("/".join(W + step for step in path.split("/")))
    return None if found is None else found.get(f"{W}val", "1")


class Styles:
    def __init__(self, package: Package) -> None:
        self._styles = {s.get(f"{W}styleId"): s for part in package.parts("styles") for s in part}
        self._found: dict[tuple[str | None, str], str | None] = {}
        self._formats: dict[str | None, dict[str, str]] = {}
        self._looks: dict[tuple[object, ...], Look] = {}
        paragraphs = {name: s for name, s in self._styles.items() if s.get(f"{W}type") == "paragraph"}
        self._usual = next((name for name, s in paragraphs.items() if s.get(f"{W}default") in ON), None)

    def name(self, paragraph: Element) -> str:
        style = value(paragraph, "pPr/pStyle")
        return (value(self._styles.get(style) if style else None, "name") or style or "").lower()

    def setting(self, paragraph: Element, path: str) -> str | None:
        """A paragraph's own setting, or else the one that it inherits."""
        return value(paragraph, path) or self.inherited(value(paragraph, "pPr/pStyle"), path)

    def inherited(self, style: str | None, path: str) -> str | None:
        if style and (style, path) not in self._found:
            self._found[style, path] = None  # ends a circle of styles
            element = self._styles.get(style)
            self._found[style, path] = value(element, path) or self.inherited(value(element, "basedOn"), path)
        return self._found.get((style, path))

    def look(self, run: Element, paragraph_style: str | None) -> Look:
        settings = run.find(f"{W}rPr")
        own, run_style = _format(settings), value(settings, "rStyle")
        key = paragraph_style, run_style, *own.items()
        if key not in self._looks:
            outer, inner = self._format_of(paragraph_style or self._usual), self._format_of(run_style)
            # A switch that both styles turn on is off.
            toggled = {k: str(int((outer.get(k) in ON) != (inner.get(k) in ON))) for k in _SWITCHES}
            self._looks[key] = _look(outer | inner | toggled | own)
        return self._looks[key]

    def _format_of(self, style: str | None) -> dict[str, str]:
        if style not in self._formats:
            self._formats[style] = {}  # ends a circle of styles
            if style and (element := self._styles.get(style)) is not None:
                base = self._format_of(value(element, "basedOn"))
                self._formats[style] = base | _format(element.find(f"{W}rPr"))
        return self._formats[style]


def font_of(settings: Element | None) -> str:
    return _format(settings).get("rFonts", "")


def _format(settings: Element | None) -> dict[str, str]:
    found = {}
    for setting in () if settings is None else settings:
        if (key := _KEYS.get(str(setting.tag))) == "rFonts":
            if font := setting.get(f"{W}asciiTheme") or setting.get(f"{W}ascii") or setting.get(f"{W}hAnsi"):
                found[key] = font
        elif key:
            found[key] = setting.get(f"{W}val", "1")
    return found


def _look(settings: dict[str, str]) -> Look:
    return Look(
        script=_SCRIPTS.get(settings.get("vertAlign", ""), 0),
        rise=_half_points(settings.get("position", "")) / (_half_points(settings.get("sz", "")) or 22),
        is_struck=settings["strike"] in ON or settings["dstrike"] in ON,
        is_hidden=settings["vanish"] in ON,
        font=settings.get("rFonts", ""),
    )


def _half_points(length: str) -> float:
    found = re.fullmatch(r"(-?\d+(?:\.\d+)?)(pt)?", length)
    return float(found[1]) * (2 if found[2] else 1) if found else 0
