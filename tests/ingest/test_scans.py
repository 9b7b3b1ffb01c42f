"""Scans, pictures of pages, and the pages that only an eye can read."""

import io
import struct
import subprocess
import zlib
from pathlib import Path
from shutil import which

import pytest
from PIL import Image, ImageDraw, ImageFont
from pypdf import PdfReader, PdfWriter

from researcher.core.errors import UnreadableFile
from researcher.ingest.chunking import document_text
from researcher.ingest.readers import picture
from researcher.ingest.readers.pdf import ocr, pdf_file
from tests.ingest.test_pdf_formatting import amended, line, runs
from tests.ingest.test_read_pdf import BODY
from tests.support.documents import lines_at, pdf, shown, text_at

needs_ocr = pytest.mark.skipif(not ocr.is_installed(), reason="needs the ocr extra")
CYRILLIC_FONT = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
needs_font = pytest.mark.skipif(not CYRILLIC_FONT.exists(), reason="needs the DejaVu fonts")
RENT, RUSSIAN = "The rent is 950 a month.", "Арендная плата вносится до 5 числа каждого месяца."


def page_of(text, font=None, mode="RGB", paper="white", size=(900, 130)):
    image = Image.new(mode, size, paper)
    type_ = ImageFont.truetype(font, 28) if font else ImageFont.load_default(28)
    ImageDraw.Draw(image).text((30, 45), text, "black", type_)
    return image


def saved(image, kind, **options):
    data = io.BytesIO()
    image.save(data, kind, **options)
    return data.getvalue()


def with_text(image, commands):
    """An A4 page that the image fills, with real text over it."""
    writer = PdfWriter(clone_from=io.BytesIO(pdf(commands)))
    writer.pages[0].merge_page(PdfReader(io.BytesIO(saved(image, "PDF"))).pages[0], over=False)
    data = io.BytesIO()
    writer.write(data)
    return data.getvalue()


def has_russian():
    return which("tesseract") and b"rus" in subprocess.check_output(["tesseract", "--list-langs"]).split()


@needs_ocr
@pytest.mark.parametrize(("kind", "mode"), [("PNG", "RGBA"), ("JPEG", "CMYK"), ("BMP", "L"), ("WEBP", "RGB")])
def test_a_picture_is_read(kind, mode):
    image = page_of(RENT, mode=mode, paper=(0, 0, 0, 0)) if mode == "RGBA" else page_of(RENT).convert(mode)
    document = picture.read(saved(image, kind), "rent")
    assert (document_text(document), document.ocr_pages) == (RENT, {1})
    assert (document.warnings, document.pictured_pages) == ([], set())


@needs_ocr
def test_each_page_of_a_tiff_is_read():
    first, second = page_of(RENT).convert("1"), page_of("The deposit is 900.").convert("1")
    data = saved(first, "TIFF", save_all=True, append_images=[second], compression="group4")
    blocks = picture.read(data, "fax").sections[0].blocks
    assert [(block.text, block.page) for block in blocks] == [(RENT, 1), ("The deposit is 900.", 2)]


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "PNG"])
def test_a_photograph_is_shown_the_right_way_up(kind):
    exif, image = Image.Exif(), Image.new("RGB", (2400, 1200), "white")
    exif[0x0112] = 6
    image.paste("black", (0, 0, 400, 400))
    upright = Image.open(io.BytesIO(picture.render(saved(image, kind, exif=exif), 1)))
    assert (upright.format, upright.size, upright.getpixel((590, 10))) == ("PNG", (600, 1200), (0, 0, 0))


@pytest.mark.parametrize("installed", [pytest.param(True, marks=needs_ocr), False])
def test_a_picture_that_gives_no_text_says_what_to_do(monkeypatch, installed):
    monkeypatch.setattr(ocr, "is_installed", lambda: installed)
    document = picture.read(saved(Image.new("RGB", (200, 200), "teal"), "PNG"), "sea")
    assert (document.sections, document.pictured_pages) == ([], {1})
    assert ("vision_model" if installed else "researcher[ocr]") in document.warnings[0]


@pytest.mark.parametrize("side", [13_000, 60_000])
def test_a_huge_picture_is_refused_unread(side):
    data = saved(Image.new("1", (1, 1)), "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    with pytest.raises(UnreadableFile, match="150,000,000 pixels"):
        picture.read(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:], "huge")


@needs_ocr
@needs_font
def test_a_script_that_cannot_be_read_is_warned_of(monkeypatch):
    monkeypatch.setenv("PATH", "")
    document = pdf_file.read(saved(page_of(RUSSIAN, CYRILLIC_FONT), "PDF", resolution=288), "lease")
    assert "OCR was unsure of the text on page 1" in document.warnings[0]
    assert (document.sections, document.pictured_pages) == ([], {1})


@needs_ocr
@needs_font
@pytest.mark.skipif(not has_russian(), reason="needs Tesseract with Russian")
def test_tesseract_reads_another_script(cli, tmp_path):
    document = shown(cli, tmp_path, "a.pdf", saved(page_of(RUSSIAN, CYRILLIC_FONT), "PDF", resolution=288))
    assert (document["text"], document["warnings"]) == (RUSSIAN, [])


@needs_ocr
def test_a_scan_under_a_long_stamp_is_read(monkeypatch):
    monkeypatch.setattr(ocr, "PIXELS", 1000)
    stamp = "Filed with the registry of the county court on the third of May"
    scan = page_of(
        "\n\n\n" + "\n\n".join([RENT, "The deposit is 900.", "The term is two years."]), size=(595, 842)
    )
    document = pdf_file.read(with_text(scan, [text_at(72, 30, stamp), text_at(72, 820, stamp)]), "a")
    assert RENT in document_text(document) and document.ocr_pages == {1}


@pytest.mark.parametrize("installed", [pytest.param(True, marks=needs_ocr), False])
def test_a_garbled_text_layer_is_read_as_a_scan(monkeypatch, installed):
    monkeypatch.setattr(ocr, "is_installed", lambda: installed)
    data = pdf([runs((RENT, 12, 0, "S"))], crop=(50, 720, 300, 770))
    private = {letter: chr(0xE000 + ord(letter)) for letter in RENT.replace(" ", "")}
    document = pdf_file.read(
        amended(data, font="/Subtype /Type1 /BaseFont /Helvetica", to_unicode=private), "a"
    )
    assert document_text(document) == RENT * installed
    assert ["which letters it draws" in warning for warning in document.warnings] == [True] * (not installed)


def test_charts_and_photographs_are_pictured_but_not_tables_or_logos():
    logo = "q 150 0 0 150 400 660 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"
    photograph = "q 300 0 0 200 72 300 cm BI /W 2 /H 1 /BPC 8 /CS /G /F /AHx ID 20A0> EI Q"
    bars = [f"{100 + 60 * n} 300 40 {height} re f" for n, height in enumerate([80, 150, 120, 200])]
    curve = "100 300 m 200 420 l 300 350 l 400 500 l S"
    table = [line(72, 500, 300 + 20 * n) for n in range(9)]
    table += [f"0.9 g 72 {522 - 40 * n} 428 20 re f" for n in range(4)]
    body = [logo, *lines_at(72, 200, BODY)]
    data = pdf(body, [*body, photograph], [*body, *table], [*body, *bars], [*body, curve])
    assert pdf_file.read(data, "report").pictured_pages == {2, 4, 5}
    assert max(Image.open(io.BytesIO(pdf_file.render(data, 4))).size) in (1200, 1201)
