"""OpenDocument's styles, each with what it inherits."""

import re

from researcher.ingest.readers.office.package import Element, local
from researcher.ingest.readers.office.runs import Look

TEXT, TABLE, STYLE, OFFICE, DRAW, FORM = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("text", "table", "style", "office", "drawing", "form")
)
_POSITION = re.compile(r"(super|sub|-?\d+(?:\.\d+)?)%?(?: +(\d+(?:\.\d+)?)%)?")


class Styles:
    def __init__(self, parts: list[Element]) -> None:
        """Where two parts use one name, the last has it."""
        self._styles = {
            (style.get(f"{STYLE}family"), style.get(f"{STYLE}name")): style
            for part in parts
            for style in part.iter(f"{STYLE}style")
        }
        faces = (_settings(face) for part in parts for face in part.iter(f"{STYLE}font-face"))
        self._fonts = {face.get("name"): face.get("font-family", "") for face in faces}
        self._looks: dict[tuple[str, str | None, Look], Look] = {}

    def lineage(self, element: Element) -> list[Element]:
        """The style of a paragraph or a span, and then its ancestors."""
        found: dict[Element, None] = {}
        name = element.get(f"{TEXT}style-name")
        while (
            name and (style := self._styles.get((_family(element), name))) is not None and style not in found
        ):
            found[style], name = None, style.get(f"{STYLE}parent-style-name")
        return list(found)

    def list_style(self, paragraph: Element) -> str | None:
        """Empty if its style turns numbers off."""
        names = (style.get(f"{STYLE}list-style-name") for style in self.lineage(paragraph))
        return next((name for name in names if name is not None), None)

    def look(self, element: Element, around: Look) -> Look:
        key = _family(element), element.get(f"{TEXT}style-name"), around
        if key not in self._looks:
            for style in reversed(self.lineage(element)):
                for settings in style.iterchildren(f"{STYLE}text-properties"):
                    around = self.changed(around, settings)
            self._looks[key] = around
        return self._looks[key]

    def changed(self, look: Look, properties: Element) -> Look:
        settings = _settings(properties)
        if lines := [
            settings[key] for key in settings.keys() & {"text-line-through-style", "text-line-through-type"}
        ]:
            look = look._replace(is_struck="none" not in lines)
        if "display" in settings:
            look = look._replace(is_hidden=settings["display"] == "none")
        if font := self._fonts.get(name := settings.get("font-name")) or name or settings.get("font-family"):
            look = look._replace(font=font.split(",")[0].strip("'\""))
        if found := _POSITION.match(settings.get("text-position", "")):
            is_named = found[1].isalpha()
            rise = (1 if found[1] == "super" else -1) if is_named else float(found[1]) / 100
            is_script = is_named or float(found[2] or 100) < 100
            look = look._replace(script=((rise > 0) - (rise < 0)) * is_script, rise=0 if is_script else rise)
        return look


def _family(element: Element) -> str:
    return "paragraph" if local(element) in ("p", "h") else "text"


def _settings(element: Element) -> dict[str, str]:
    return {str(key).rpartition("}")[2]: str(setting) for key, setting in element.attrib.items()}
