"""Pictures of pages, read as scans are."""

import io
import warnings

import numpy as np
from PIL import Image, ImageOps

from researcher.core.document import Document
from researcher.core.errors import UnreadableFile
from researcher.ingest import limits
from researcher.ingest.readers.pdf import ocr
from researcher.ingest.readers.pdf.layout import Sheet, reading_order
from researcher.ingest.readers.pdf.pages import RENDERED, UNSURE, Page, document_of, jpeg, png

PIXELS = 150_000_000  # on one page; A3 at 600 dots an inch has 70 million
_GLANCE = 700  # pixels along the longer side, at which small print still shows as lines
_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "WEBP")
_NO_OCR = "the picture on {} is not read. To read its text, run `pip install 'researcher[ocr]'`."
_NO_TEXT = "OCR found no text in it. To have a model describe it, set `vision_model`."


def read(data: bytes, name: str) -> Document:
    with _open(data) as file:
        count = getattr(file, "n_frames", 1) if file.format == "TIFF" else 1  # other frames are not pages
        limits.check(count, limits.PAGES, "pages")
        pages = [_read_page(file, number) for number in range(1, count + 1)]
    document = document_of(pages, {}, name)
    if not document.sections and not document.warnings:
        document.warnings.append(_NO_TEXT)
    return document


def render(data: bytes, page: int, pixels: int | None = None) -> bytes:
    """See `reading.render_page`."""
    with _open(data) as file:
        return (jpeg if pixels else png)(_shown(file, page, pixels or RENDERED))


def _open(data: bytes) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            return Image.open(io.BytesIO(data), formats=_FORMATS)
    except Image.DecompressionBombError as error:
        raise _too_large() from error


def _too_large() -> UnreadableFile:
    return UnreadableFile(f"it has more than {PIXELS:,} pixels. Save it at a lower resolution.")


def _read_page(file: Image.Image, number: int) -> Page:
    picture = _shown(file, number, ocr.PIXELS)
    if not ocr.is_installed():
        return Page(Sheet(number), [], faults=[_NO_OCR])
    small = picture.reduce(-(-max(picture.size) // _GLANCE))
    has_print = ocr.shows_print(np.asarray(small)[:, :, ::-1])
    lines, sure = ocr.recognise(np.asarray(picture)[:, :, ::-1]) if has_print else ([], True)
    sheet = Sheet(number, 0, picture.height)
    faults = [] if sure else [UNSURE]
    return Page(sheet, reading_order(lines), held=lines, recognised=True, is_picture=not lines, faults=faults)


def _shown(file: Image.Image, page: int, longest: int) -> Image.Image:
    """As a viewer shows it: the right way up, on white paper."""
    file.seek(page - 1)
    if file.width * file.height > PIXELS:
        raise _too_large()
    file.draft(None, (longest, longest))
    across, down = file.info.get("dpi", (0, 0))
    picture = file
    if file.mode.startswith("I;16"):  # converting would cut it off at 255
        picture = Image.fromarray((np.asarray(file) >> 8).astype(np.uint8))
        picture.info["exif"] = file.getexif().tobytes()
    picture = picture.convert("RGBA" if picture.has_transparency_data else "RGB")
    tall = picture.height * (float(across / down) if down and 1.5 < across / down < 2.5 else 1)  # a fax
    scale = min(1, longest / max(picture.width, tall))
    size = max(1, round(picture.width * scale)), max(1, round(tall * scale))
    picture = ImageOps.exif_transpose(picture.resize(size, Image.Resampling.LANCZOS))
    paper = Image.new("RGB", picture.size, "white")
    paper.paste(picture, mask=picture if picture.mode == "RGBA" else None)
    return paper
