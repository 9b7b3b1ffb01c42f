"""An equation in rich text has the same parts as in Word, each as a group whose name begins with "m"."""

from collections.abc import Callable

from lxml import etree

from researcher.ingest.readers.office.equations import from_omml
from researcher.ingest.readers.office.package import Element
from researcher.ingest.readers.rtf.tokens import Group

_SETTINGS = ("chr", "begChr", "endChr", "sepChr", "type", "degHide", "pos", "show")


def equation_text(equation: Group, text_of: Callable[[Group], str]) -> str:
    def add(group: Group, parent: Element) -> None:
        name = group.name[1:] if group.name.startswith("m") else ""
        if group.name == "mmathPict":
            return
        if name in _SETTINGS:
            etree.SubElement(parent, name, val=text_of(group).strip())
        elif any(not isinstance(item, Group) and (item[2] or item[0] == "u") for item in group.items):
            run = etree.SubElement(parent if name in ("", "r") else etree.SubElement(parent, name), "r")
            texts[run] = text_of(group)
        else:
            node = etree.SubElement(parent, name) if name not in ("", "r") else parent
            for inner in group.items:
                if isinstance(inner, Group):
                    add(inner, node)

    root = etree.Element("oMath")
    texts: dict[Element, str] = {}
    add(equation, root)
    return from_omml(root, texts.__getitem__)
