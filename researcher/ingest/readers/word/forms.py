"""Word's forms: the old fields, whose values are not in the text, and content controls."""

from lxml import etree

from researcher.ingest.readers.formatting import TICKED, UNTICKED
from researcher.ingest.readers.office.package import ON, Element, find
from researcher.ingest.readers.office.runs import box
from researcher.ingest.readers.word.styles import W, value


def field_value(field: Element) -> str:
    """Of a tick box or a drop-down. What is typed into a field stands in the text."""
    if find(field, "checkBox") is not None:
        return box((value(field, "checkBox/checked") or value(field, "checkBox/default")) in ON)
    entries = [entry.get(f"{W}val", "") for entry in field.iter(f"{W}listEntry")]
    chosen = int(value(field, "ddList/result") or value(field, "ddList/default") or 0)
    return entries[chosen] if 0 <= chosen < len(entries) else ""


def fill_in_controls(part: Element) -> None:
    """Make each control's text say what it holds, whether it is around a run, a paragraph or a cell."""
    for control in part.iter(f"{W}sdt"):
        content = control.find(f"{W}sdtContent")
        if content is None:
            continue
        if (checkbox := find(control, "sdtPr/checkbox")) is not None:
            state = find(checkbox, "checked")
            _tick(content, state is not None and next(iter(state.attrib.values()), "1") in ON)
        elif value(control, "sdtPr/showingPlcHdr") in ON:  # a prompt, such as "Choose an item.", is no answer
            texts = [text for text in content.iter(f"{W}t") if (text.text or "").strip()]
            if texts and not (texts[0].text or "").lstrip().startswith("["):
                texts[0].text = f"[{texts[0].text}"
                texts[-1].text = f"{texts[-1].text}]"


def _tick(content: Element, is_ticked: bool) -> None:
    """Its author may have chosen any two signs."""
    sign = next(content.iter(f"{W}t", f"{W}sym"), None)
    if sign is None:
        sign = etree.SubElement(next(content.iter(f"{W}p"), content), f"{W}t")
    label = (sign.text or "").strip().lstrip(TICKED + UNTICKED) if len(sign.text or "") > 2 else ""
    sign.tag, sign.text = f"{W}t", box(is_ticked) + label
    for fonts in content.iter(f"{W}rFonts"):
        fonts.attrib.clear()
