"""What a form's controls and fields show, which is not in the text."""

from researcher.ingest.readers.office.package import Element, local
from researcher.ingest.readers.office.runs import box
from researcher.ingest.readers.opendocument.styles import FORM

_CHOSEN = ("current-selected", "selected")
_FIELD = "{urn:openoffice:names:experimental:ooo-ms-interop:xmlns:field:1.0}"


def control_value(control: Element) -> str:
    def state(element: Element, name: str) -> str:
        return element.get(f"{FORM}current-{name}", element.get(FORM + name, ""))

    label = control.get(f"{FORM}label", "")
    match local(control):
        case "checkbox":
            return box(state(control, "state") == "checked") + label
        case "radio":
            return box(state(control, "selected") == "true") + label
        case "listbox":
            options = control.findall(f"{FORM}option")
            now, at_first = ([o for o in options if o.get(FORM + key) == "true"] for key in _CHOSEN)
            return ", ".join(option.get(f"{FORM}label", "") for option in now or at_first)
        case "password" | "hidden":
            return ""
    return state(control, "value") or label


def field_value(mark: Element) -> str:
    """Of a field from a Word form."""
    settings = [(setting.get(f"{_FIELD}name"), setting.get(f"{_FIELD}value", "")) for setting in mark]
    if mark.get(f"{_FIELD}type", "").endswith("FORMCHECKBOX"):
        return box(("Checkbox_Checked", "true") in settings)
    entries = [text for name, text in settings if name == "Dropdown_ListEntry"]
    chosen = int(dict(settings).get("Dropdown_Selected", "-1"))
    return entries[chosen] if 0 <= chosen < len(entries) else ""
