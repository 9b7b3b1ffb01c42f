"""All that a page shows besides its text, in the page's own space."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, repeat
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix, PdfPage

THICKEST, SAME = 3.0, 0.8  # in points
_PALE = 215  # of 255: a sliver of such a tint is part of a row's shading
_MOST = 5000  # shapes on a page, or segments of one shape: any more are no table's rules
_DEEPEST = 4  # forms inside forms

Edges = tuple[float, float, float, float]  # left, bottom, right, top


@dataclass(slots=True)
class Drawing:
    strokes: list[Edges] = field(default_factory=list)  # level and upright lines
    boxes: list[Edges] = field(default_factory=list)  # filled rectangles
    frames: list[Edges] = field(default_factory=list)  # rectangles in outline
    shapes: list[Edges] = field(default_factory=list)  # whatever is curved or slanted
    images: list[Edges] = field(default_factory=list)
    image_bytes: list[int] = field(default_factory=list)  # of each, to tell a logo from another picture


def bare(function: Any, result: Any, *arguments: Any) -> Any:
    """Without the binding's checks, which are slow: a page may have an object for each letter."""
    return ctypes.PYFUNCTYPE(result, *arguments)(ctypes.cast(function, ctypes.c_void_p).value or 0)


_POINTER, _INT = ctypes.c_void_p, ctypes.c_int
_page_object = bare(pdfium.FPDFPage_GetObject, _POINTER)  # undeclared arguments are converted faster
_form_object = bare(pdfium.FPDFFormObj_GetObject, _POINTER, _POINTER, ctypes.c_ulong)
_form_count = bare(pdfium.FPDFFormObj_CountObjects, _INT, _POINTER)
_kind = bare(pdfium.FPDFPageObj_GetType, _INT, _POINTER)
_bounds = bare(pdfium.FPDFPageObj_GetBounds, _INT, *[_POINTER] * 5)
_fill = bare(pdfium.FPDFPageObj_GetFillColor, _INT, *[_POINTER] * 5)
_draw_mode = bare(pdfium.FPDFPath_GetDrawMode, _INT, *[_POINTER] * 3)
_segment_count = bare(pdfium.FPDFPath_CountSegments, _INT, _POINTER)
_image_bytes = bare(pdfium.FPDFImageObj_GetImageDataRaw, ctypes.c_ulong, _POINTER, _POINTER, ctypes.c_ulong)


def read_drawing(page: PdfPage) -> Drawing:
    handle = _POINTER.from_param(ctypes.cast(page.raw, _POINTER).value)
    return _drawn(list(map(_page_object, repeat(handle), range(pdfium.FPDFPage_CountObjects(page.raw)))), 0)


def _drawn(objects: list[int], depth: int) -> Drawing:
    """A line is as often a thin filled rectangle as a stroke."""
    drawing = Drawing()
    kinds = np.frombuffer(bytes(map(_kind, objects)), np.int8)
    paths = np.flatnonzero(kinds == pdfium.FPDF_PAGEOBJ_PATH).tolist()
    reals, whole = (ctypes.c_float * 4)(), (ctypes.c_uint * 4)()
    into_reals = [ctypes.addressof(reals) + 4 * n for n in range(4)]
    into_whole = [ctypes.addressof(whole) + 4 * n for n in range(4)]
    for n in paths:
        path = objects[n]
        _bounds(path, *into_reals)
        left, bottom, right, top = reals[:]
        edges = left, bottom, right, top
        _draw_mode(path, into_whole[0], into_whole[1])
        stroked = bool(whole[1])
        if len(paths) > _MOST:
            drawing.shapes.append(edges)
        elif right - left > THICKEST < top - bottom:
            if stroked or _segment_count(path) > 5:
                parts = list(_parts(path, stroked))
                drawing.strokes += filter(None, parts)
                (drawing.shapes if None in parts else drawing.frames).append(edges)
            else:
                drawing.boxes.append(edges)
        elif stroked or not _fill(path, *into_whole) or _is_ink(*whole[:3]):
            drawing.strokes.append(edges)
    for n in np.flatnonzero(kinds == pdfium.FPDF_PAGEOBJ_IMAGE).tolist():
        _bounds(objects[n], *into_reals)
        drawing.images.append((reals[0], reals[1], reals[2], reals[3]))
        drawing.image_bytes.append(_image_bytes(objects[n], None, 0))
    for n in np.flatnonzero(kinds == pdfium.FPDF_PAGEOBJ_FORM).tolist() if depth < _DEEPEST else ():
        inside = list(map(_form_object, repeat(objects[n]), range(_form_count(objects[n]))))
        inner, matrix = _drawn(inside, depth + 1), _matrix(objects[n])
        for kind in ("strokes", "boxes", "frames", "shapes", "images"):
            getattr(drawing, kind).extend(matrix.on_rect(*edges) for edges in getattr(inner, kind))
        drawing.image_bytes += inner.image_bytes
    return drawing


def _is_ink(red: int, green: int, blue: int) -> bool:
    """Rules are often light grey, but seldom white or tinted."""
    return red + green + blue < 3 * _PALE or red == green == blue < 240


def _matrix(address: int) -> PdfMatrix:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(ctypes.cast(address, pdfium.FPDF_PAGEOBJECT), matrix)
    return PdfMatrix.from_raw(matrix)


def _parts(address: int, stroked: bool) -> Iterator[Edges | None]:
    """One path may draw a frame, or a whole grid. None stands for a curve or a slant."""
    path, matrix = ctypes.cast(address, pdfium.FPDF_PAGEOBJECT), _matrix(address)
    x, y = ctypes.c_float(), ctypes.c_float()
    shapes: list[list[tuple[float, float]]] = [[]]
    for n in range(min(_segment_count(address), _MOST)):
        segment = pdfium.FPDFPath_GetPathSegment(path, n)
        kind = pdfium.FPDFPathSegment_GetType(segment)
        if kind == pdfium.FPDF_SEGMENT_BEZIERTO:
            yield None
            if not stroked:
                return  # a letter or a logo
        if kind != pdfium.FPDF_SEGMENT_LINETO:
            shapes.append([])
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        shapes[-1].append(matrix.on_point(x.value, y.value))
    for shape in filter(None, shapes):
        for points in pairwise(shape) if stroked else [shape]:
            xs, ys = zip(*points, strict=True)
            if min(max(xs) - min(xs), max(ys) - min(ys)) <= (SAME if stroked else THICKEST):
                yield min(xs), min(ys), max(xs), max(ys)
            elif any(min(abs(a - c), abs(b - d)) > SAME for (a, b), (c, d) in pairwise(points)):
                yield None
