"""The level and upright lines that are drawn on a page, in the same space as its lines of text."""

import ctypes
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix, PdfPage

from researcher.ingest.readers.pdf.word_boxes import Boxes

_THICKEST, _SAME, _TOUCHING = 3.0, 0.8, 1.0  # in points
_DOUBLE = 4.0  # the room inside a double rule, at which the upright ones break off
_PALE = 215  # of 255: a sliver of such a tint is part of a row's shading
_MOST = 5000  # shapes on a page, or segments of one shape: any more are a drawing
_DEEPEST = 4  # forms inside forms

Edges = tuple[float, float, float, float]  # left, bottom, right, top


class Rule(NamedTuple):
    at: float  # the `y` of a level rule, the `x` of an upright one
    start: float
    end: float


class Rules(NamedTuple):
    """Each kind in the order of `at`."""

    level: Sequence[Rule] = ()
    upright: Sequence[Rule] = ()

    def between(self, top: float, bottom: float) -> Sequence[Rule]:
        return self.level[bisect_left(self.level, (top,)) : bisect_left(self.level, (bottom,))]


def _bare(function: Any, result: Any, *arguments: Any) -> Any:
    """Without the binding's checks, which are slow: a page may have an object for each letter."""
    return ctypes.PYFUNCTYPE(result, *arguments)(ctypes.cast(function, ctypes.c_void_p).value or 0)


_POINTER, _INT = ctypes.c_void_p, ctypes.c_int
_page_object = _bare(pdfium.FPDFPage_GetObject, _POINTER)  # undeclared arguments are converted faster
_form_object = _bare(pdfium.FPDFFormObj_GetObject, _POINTER, _POINTER, ctypes.c_ulong)
_form_count = _bare(pdfium.FPDFFormObj_CountObjects, _INT, _POINTER)
_kind = _bare(pdfium.FPDFPageObj_GetType, _INT, _POINTER)
_bounds = _bare(pdfium.FPDFPageObj_GetBounds, _INT, *[_POINTER] * 5)
_fill = _bare(pdfium.FPDFPageObj_GetFillColor, _INT, *[_POINTER] * 5)
_draw_mode = _bare(pdfium.FPDFPath_GetDrawMode, _INT, *[_POINTER] * 3)
_segment_count = _bare(pdfium.FPDFPath_CountSegments, _INT, _POINTER)


def read_rules(page: PdfPage, upright: Callable[[Boxes], Boxes]) -> Rules:
    handle = ctypes.cast(page.raw, _POINTER)
    objects = list(map(_page_object, repeat(handle), range(pdfium.FPDFPage_CountObjects(page.raw))))
    drawn = [(left, top, right, bottom) for left, bottom, right, top in _strokes(objects, 0)]
    if not drawn:
        return Rules()
    level, standing = [], []
    for left, top, right, bottom in upright(np.array(drawn, np.float32)).tolist():
        if right - left >= bottom - top:
            level.append(((top + bottom) / 2, left, right))
        elif bottom - top > _THICKEST:
            standing.append(((left + right) / 2, top, bottom))
    return Rules(_joined(level, _TOUCHING), _joined(standing, _DOUBLE))


def _strokes(objects: list[int], depth: int) -> Iterator[Edges]:
    """The box of each line among these objects. A line is as often a thin filled rectangle as a stroke."""
    kinds = np.fromiter(map(_kind, objects), np.int8, len(objects))
    paths = np.flatnonzero(kinds == pdfium.FPDF_PAGEOBJ_PATH).tolist()
    reals, whole = (ctypes.c_float * 4)(), (ctypes.c_uint * 4)()
    into_reals = [ctypes.addressof(reals) + 4 * n for n in range(4)]
    into_whole = [ctypes.addressof(whole) + 4 * n for n in range(4)]
    for n in paths if len(paths) <= _MOST else ():
        path = objects[n]
        _bounds(path, *into_reals)
        left, bottom, right, top = reals[:]
        _draw_mode(path, into_whole[0], into_whole[1])
        stroked = bool(whole[1])
        if right - left > _THICKEST < top - bottom:
            if stroked or _segment_count(path) > 5:  # anything else is one shaded box
                yield from _parts(path, stroked)
        elif stroked or not _fill(path, *into_whole) or _is_ink(*whole[:3]):
            yield left, bottom, right, top
    for n in np.flatnonzero(kinds == pdfium.FPDF_PAGEOBJ_FORM).tolist() if depth < _DEEPEST else ():
        inside = list(map(_form_object, repeat(objects[n]), range(_form_count(objects[n]))))
        matrix = _matrix(objects[n])
        yield from (matrix.on_rect(*edges) for edges in _strokes(inside, depth + 1))


def _is_ink(red: int, green: int, blue: int) -> bool:
    """Rules are often light grey, but seldom white or tinted."""
    return red + green + blue < 3 * _PALE or red == green == blue < 240


def _matrix(address: int) -> PdfMatrix:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(ctypes.cast(address, pdfium.FPDF_PAGEOBJECT), matrix)
    return PdfMatrix.from_raw(matrix)


def _parts(address: int, stroked: bool) -> Iterator[Edges]:
    """One path may draw a frame, or a whole grid."""
    path, matrix = ctypes.cast(address, pdfium.FPDF_PAGEOBJECT), _matrix(address)
    x, y = ctypes.c_float(), ctypes.c_float()
    shapes: list[list[tuple[float, float]]] = [[]]
    for n in range(min(_segment_count(address), _MOST)):
        segment = pdfium.FPDFPath_GetPathSegment(path, n)
        kind = pdfium.FPDFPathSegment_GetType(segment)
        if kind == pdfium.FPDF_SEGMENT_BEZIERTO and not stroked:
            return  # a letter or a logo
        if kind != pdfium.FPDF_SEGMENT_LINETO:
            shapes.append([])
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        shapes[-1].append(matrix.on_point(x.value, y.value))
    for shape in filter(None, shapes):
        for points in pairwise(shape) if stroked else [shape]:
            xs, ys = zip(*points, strict=True)
            if min(max(xs) - min(xs), max(ys) - min(ys)) <= (_SAME if stroked else _THICKEST):
                yield min(xs), min(ys), max(xs), max(ys)


def _joined(pieces: Iterable[tuple[float, float, float]], gap: float) -> list[Rule]:
    """A rule is mostly drawn a cell at a time."""
    snapped, last = [], -float("inf")
    for at, start, end in sorted(pieces):
        last = last if at - last <= _SAME else at
        snapped.append((last, start, end))
    rules: list[list[float]] = []
    for at, start, end in sorted(snapped):
        if rules and rules[-1][0] == at and start <= rules[-1][2] + gap:
            rules[-1][2] = max(end, rules[-1][2])
        else:
            rules.append([at, start, end])
    return [Rule(*rule) for rule in rules if rule[2] - rule[1] > _THICKEST]
