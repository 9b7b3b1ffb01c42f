"""What people add to a finished PDF: typed text, notes, and lines through words."""

import html
import io
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfDocument, PdfPage

from researcher.ingest.readers.pdf.drawing import THICKEST, Edges

_SILENT = (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_POPUP)
_HIDDEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN
_BREAK, _TAG = re.compile(r"</p>|<br\b[^<>]*>"), re.compile(r"<[^<>]*>")


@dataclass(slots=True)
class Added:
    typed: list[tuple[str, Edges]] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    struck: list[Edges] = field(default_factory=list)
    is_whole: bool = True


class Annotations:
    def __init__(self, pdf: PdfDocument) -> None:
        self._pdf = pdf

    def on(self, page: PdfPage, index: int) -> Added:
        added = Added()
        if all(kind in _SILENT for kind in _kinds(page)):
            return added
        try:
            entries = list(self._pages[index]["/Annots"])
        except Exception:  # parsers fail on damaged files in every way there is
            return Added(is_whole=False)
        for entry in entries:
            try:
                _add(entry.get_object(), added)
            except Exception:
                added.is_whole = False
        return added

    @cached_property
    def _pages(self) -> Any:
        """From PDFium's copy, which is mended, unlocked, and sure to have the same pages."""
        from pypdf import PdfReader

        logging.getLogger("pypdf").setLevel(logging.CRITICAL)
        copy = io.BytesIO()
        self._pdf.save(copy, flags=pdfium.FPDF_REMOVE_SECURITY | pdfium.FPDF_NO_INCREMENTAL)
        return PdfReader(copy).pages


def _kinds(page: PdfPage) -> Iterator[int]:
    for n in range(pdfium.FPDFPage_GetAnnotCount(page)):
        if annotation := pdfium.FPDFPage_GetAnnot(page, n):
            kind = pdfium.FPDFAnnot_GetSubtype(annotation)
            pdfium.FPDFPage_CloseAnnot(annotation)
            yield kind


def _add(annotation: Any, added: Added) -> None:
    entries = {key: annotation[key] for key in annotation} if isinstance(annotation, dict) else {}
    kind = entries.get("/Subtype")
    if kind in (None, "/Link", "/Widget", "/Popup") or int(entries.get("/F", 0)) & _HIDDEN:
        return
    if kind == "/StrikeOut":
        corners = entries.get("/QuadPoints") or entries["/Rect"]
        added.struck += [_around(corners[n : n + 8]) for n in range(0, len(corners), 8)]
    elif kind in ("/Line", "/Ink") and "Arrow" not in str(entries.get("/LE")):
        for points in entries.get("/InkList") or [entries["/L"]]:
            left, bottom, right, top = edges = _around(points.get_object())
            added.struck += [edges] * (min(right - left, top - bottom) <= 2 * THICKEST)
    text = _text(entries.get("/Contents")) or _without_markup(_text(entries.get("/RC")))
    if text and kind == "/FreeText":
        added.typed.append((text, _around(entries["/Rect"])))
    elif text:
        added.comments.append(f"Comment by {_text(entries.get('/T')) or 'a reader'}: {text}")


def _around(points: Any) -> Edges:
    numbers = [float(number.get_object()) for number in points]
    return min(numbers[::2]), min(numbers[1::2]), max(numbers[::2]), max(numbers[1::2])


def _text(value: Any) -> str:
    value = value.get_data() if hasattr(value, "get_data") else value
    if isinstance(value, bytes):
        value = value.decode("utf-16" if value.startswith(b"\xfe\xff") else "utf-8-sig", "replace")
    return " ".join(value.split()) if isinstance(value, str) else ""


def _without_markup(rich: str) -> str:
    return " ".join(html.unescape(_TAG.sub("", _BREAK.sub(" ", rich))).split())
