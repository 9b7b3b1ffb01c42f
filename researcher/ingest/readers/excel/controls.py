"""Tick boxes, option buttons and drop-downs, which float over a sheet's cells."""

from researcher.ingest.readers.excel.sheet_cells import Place
from researcher.ingest.readers.excel.workbook import Workbook
from researcher.ingest.readers.office.package import Element, find
from researcher.ingest.readers.office.runs import box

_ROW_HEIGHT = 20  # pixels, unless it was changed


def controls(workbook: Workbook, sheet: str) -> dict[Place, str]:
    """What they show, by the cell that each stands over."""
    found: dict[Place, str] = {}
    if workbook.package.targets("control", workbook.parts[sheet]):
        workbook.remarks.unread("an ActiveX control, such as a tick box,")
    for drawing in workbook.package.parts("vmlDrawing", workbook.parts[sheet]):
        for shape in drawing.iter("{*}shape"):
            settings = find(shape, "ClientData")
            if settings is None or not (anchor := settings.findtext("{*}Anchor")):
                continue
            if text := _shown(shape, settings, workbook, sheet):
                left, _, top, below_top, _, _, bottom, below_bottom = map(int, anchor.split(","))
                ends = top + min(below_top / _ROW_HEIGHT, 1), bottom + min(below_bottom / _ROW_HEIGHT, 1)
                place = int(sum(ends) / 2), left
                found[place] = f"{found.get(place, '')} {text}"
    return found


def _shown(shape: Element, settings: Element, workbook: Workbook, sheet: str) -> str:
    label = "".join(str(text) for holder in shape.iter("{*}textbox") for text in holder.itertext())
    match settings.get("ObjectType"):
        case "Checkbox" | "Radio":
            return box((settings.findtext("{*}Checked") or "").strip() == "1") + label
        case "Drop" | "List" if chosen := int(settings.findtext("{*}Sel") or 0):
            entries = workbook.cells_of(settings.findtext("{*}FmlaRange") or "", sheet)
            if 0 < chosen <= len(entries):
                return entries[chosen - 1]
            workbook.remarks.unread("a drop-down whose list can't be found")
        case "Label" | "GBox":
            return label
    return ""
