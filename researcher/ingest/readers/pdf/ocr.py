"""Pages that are only pictures of text."""

import math
import os
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import PdfPage

from researcher.ingest.readers.pdf import tesseract
from researcher.ingest.readers.pdf.cells import Cell
from researcher.ingest.readers.pdf.layout import Line, by_position
from researcher.ingest.readers.pdf.word_boxes import UNSPACED, packed_spans, turned, word_spans

PIXELS = 2000  # along the longer side; the engine would shrink anything larger
_SCALE = 4  # about 300 dots an inch
_SURE, _HOPELESS = 0.9, 0.6
_SLACK = 2  # a line may be this many times as long, in heights, as its letters are in ems
# Of characters, in ems, as most type has them.
_WIDTHS = (
    dict.fromkeys(" ijlI.,:;'’!|/", 0.27) | dict.fromkeys("frt-()[]", 0.33) | dict.fromkeys("mwMW%@—", 0.82)
)
_PADDING = 0.1  # that the engine leaves around a line, in heights of its box


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


def photograph(page: PdfPage) -> NDArray[np.uint8]:
    """Without fields and annotations, whose text is known."""
    scale = min(_SCALE, PIXELS / max(page.get_size()))
    image: NDArray[np.uint8] = page.render(scale, draw_annots=False, may_draw_forms=False).to_numpy()
    return image


def shows_print(image: NDArray[np.uint8]) -> bool:
    """A quick look at a small copy, which spares a photograph the full reading."""
    engine = _engine()
    from rapidocr.main import RapidOCRError

    try:
        engine.detect_and_crop(*engine.preprocess_img(np.ascontiguousarray(image)))
    except RapidOCRError:
        return False
    return True


def recognise(image: NDArray[np.uint8]) -> tuple[list[Line], bool]:
    """The lines, and whether they are sure. It tries the page each way up, until it reads well."""
    best: list[Line] = []
    best_score = 0.0
    for turns in (0, 1, 3, 2):
        lines, score = _read(np.ascontiguousarray(np.rot90(image, turns)), turns)
        if score > best_score:
            best, best_score = lines, score
        if score > _SURE or (score > 0.75 and turns == 0):
            break
    return by_position(best), best_score > _SURE


def _read(picture: NDArray[np.uint8], turns: int) -> tuple[list[Line], float]:
    """With the share of the print that was read, by the engine's scores and the length of each line."""
    engine = _engine()
    # In steps, since one call would hide the lines that it finds and can make nothing of.
    prepared, changes = engine.preprocess_img(picture)
    placed, turned_over, read, strips = engine.run_ocr_steps(prepared, changes)
    if not strips or read.txts is None:
        return [], 1.0 if turns == 0 else 0.0
    lengths = np.array([strip.shape[1] / strip.shape[0] for strip in strips])
    spelled = np.array([_SLACK * sum(map(_width, text.replace(" ", ""))) for text in read.txts])
    level = np.ptp(placed.boxes[:, :, 0], axis=1) > np.ptp(placed.boxes[:, :, 1], axis=1) / 1.5
    understood = np.minimum(lengths, spelled) * read.scores * level
    score = float(understood.sum() / lengths.sum())
    size = picture.shape[1], picture.shape[0]
    if score < _SURE and lengths[level].sum() > lengths.sum() / 2:
        worst = [strips[n] for n in np.argsort((understood - lengths) * level)[:3]]
        other = tesseract.recognise(picture, worst)
        covered = min(1, _SLACK * sum(_width(sign) for line in other for sign in line.text) / lengths.sum())
        if (better := covered * tesseract.mean_score(other)) > score:
            texts, scores, corners = zip(*other, strict=True)
            return _lines(np.array(corners, np.float32), texts, scores, size, turns), better
    if score < _HOPELESS:  # the digits and stops of a line in an unknown script would only mislead
        read.txts = [
            text * bool(good) for text, good in zip(read.txts, understood > _HOPELESS * lengths, strict=True)
        ]
    found = engine.build_final_output(picture, placed, turned_over, read, strips, changes)
    if found.boxes is None:
        return [], score
    return _lines(np.asarray(found.boxes), found.txts, found.scores, size, turns), score


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # it is read at import
    from rapidocr import RapidOCR

    settings = {
        "Global.log_level": "critical",
        "Global.use_cls": False,  # turning single lines over would hide that the whole page is upside down
        "Global.text_score": 0,  # the doubtful lines count too, in judging which way is up
        "Det.limit_type": "max",  # or it would blow a narrow receipt up to many times its size
    }
    return RapidOCR(params=settings)


def _lines(
    boxes: NDArray[np.float32],
    texts: Sequence[str],
    scores: Sequence[float],
    size: tuple[int, int],
    turns: int,
) -> list[Line]:
    along = (boxes[:, 1] - boxes[:, 0]).sum(axis=0)
    skew = math.atan2(along[1], along[0])
    straight = boxes @ np.array([[math.cos(skew), -math.sin(skew)], [math.sin(skew), math.cos(skew)]])
    lines = []
    for box, corners, text, score in zip(boxes, straight.tolist(), texts, scores, strict=True):
        (left, top), (right, _), (_, bottom), _ = corners
        if score > 0.5 and text.strip():
            margin = (bottom - top) / 4  # the boxes are padded, and would close the gaps between columns
            words = _words(text.strip(), box, size, turns)
            lines.append(Line([Cell(text.strip(), left + margin, right - margin, words)], top, bottom))
    return lines


def _words(text: str, corners: NDArray[np.float32], size: tuple[int, int], turns: int) -> bytes:
    """The engine finds whole lines, so the words share a line out by the usual widths of their letters."""
    height, length = math.dist(corners[0], corners[3]), max(math.dist(corners[0], corners[1]), 1)
    top_left, top_right, bottom_right, bottom_left = corners + _PADDING * (corners[::-1] - corners)
    padding = min(_PADDING * height / length, 0.25)
    spans = word_spans(text)
    reached = np.cumsum([0, *map(_width, text)])
    along = (padding + (1 - 2 * padding) * reached[np.array(spans)] / reached[-1])[:, :, None]
    sides = top_left + along * (top_right - top_left), bottom_left + along * (bottom_right - bottom_left)
    points = np.concatenate(sides, axis=1) / size
    return packed_spans(turned(np.hstack([points.min(axis=1), points.max(axis=1)]), turns), spans)


def _width(character: str) -> float:
    return _WIDTHS.get(character) or (
        1 if UNSPACED.match(character) else 0.68 if character.isupper() else 0.52
    )
