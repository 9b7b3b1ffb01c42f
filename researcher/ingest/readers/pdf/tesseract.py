"""Scans in the scripts that our own OCR model lacks, where Tesseract is installed with their languages."""

import io
import os
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# One language of each script is enough to tell the script by. The rest of its row then joins it.
_SCRIPTS = (
    ("rus", "ukr", "bul", "srp"),
    ("ell",),
    ("ara", "fas"),
    ("heb",),
    ("kor",),
    ("tha",),
    ("hin",),
    ("ben",),
    ("tam",),
    ("kat",),
    ("hye",),
)
_LIKELY, _PLAIN = 0.7, 0.88
_SECONDS = 120


class Found(NamedTuple):
    text: str
    score: float
    corners: list[tuple[int, int]]  # clockwise from the top left


def recognise(picture: NDArray[np.uint8], samples: Sequence[NDArray[np.uint8]]) -> list[Found]:
    """In whichever language reads the samples, which are lines of the picture. Nothing if none does."""
    if not shutil.which("tesseract"):
        return []
    installed = _run(["--list-langs"], b"").split()
    width = max(strip.shape[1] for strip in samples)
    margins = [((10, 10), (10, 10 + width - strip.shape[1]), (0, 0)) for strip in samples]
    sample = np.vstack(
        [np.pad(strip, margin, "median") for strip, margin in zip(samples, margins, strict=True)]
    )
    best, best_score = [], _LIKELY
    for languages in filter(None, ([name for name in names if name in installed] for names in _SCRIPTS)):
        if (score := mean_score(_read(sample, languages[:1], layout=6))) > best_score:
            best, best_score = languages, score
        if score > _PLAIN:
            break
    return _read(picture, best + ["eng"] * ("eng" in installed), layout=3) if best else []


def mean_score(lines: Sequence[Found]) -> float:
    return sum(line.score * len(line.text) for line in lines) / max(1, sum(len(line.text) for line in lines))


def _read(picture: NDArray[np.uint8], languages: list[str], layout: int) -> list[Found]:
    from PIL import Image

    data = io.BytesIO()
    Image.fromarray(picture[:, :, 2::-1]).save(data, "PPM")
    options = ["-l", "+".join(languages), "--psm", str(layout), "-c", "tessedit_create_tsv=1"]
    lines: dict[tuple[str, ...], list[list[str]]] = defaultdict(list)
    for row in _run(["stdin", "stdout", *options], data.getvalue()).splitlines()[1:]:
        if len(cells := row.split("\t")) == 12 and cells[11].strip():
            lines[tuple(cells[2:5])].append(cells[6:])
    return [_line(words) for words in lines.values()]


def _line(words: list[list[str]]) -> Found:
    left, top, width, height, score = np.array([word[:5] for word in words], np.float64).T
    x0, x1, y0, y1 = int(left.min()), int((left + width).max()), int(top.min()), int((top + height).max())
    pad = (y1 - y0) // 5  # as our own engine leaves
    x0, x1, y0, y1 = x0 - pad // 2, x1 + pad // 2, y0 - pad, y1 + pad
    text = " ".join(word[5].strip() for word in words)
    return Found(text, float(score.mean()) / 100, [(x0, y0), (x1, y0), (x1, y1), (x0, y1)])


def _run(arguments: list[str], data: bytes) -> str:
    """Nothing if it fails: the page is then left unsure, with a warning."""
    settings = os.environ | {"OMP_THREAD_LIMIT": "1"}  # its threads only slow it down
    try:
        done = subprocess.run(
            ["tesseract", *arguments], input=data, capture_output=True, timeout=_SECONDS, env=settings
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode("utf-8", "replace")
