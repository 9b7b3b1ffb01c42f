"""The words inside a quotation's boxes are the quotation, by PDFium's own account of the page."""

import random
import re

import msgspec
import pypdfium2
import pytest

from researcher.core.document import Passage
from researcher.core.positions import Box, Span, boxes_within, pack_line
from researcher.ingest.chunking import cut_passages, document_text
from researcher.ingest.readers.pdf import ocr
from researcher.ingest.reading import read_bytes
from tests.ingest.test_read_pdf import BODY, LEFT, RIGHT
from tests.support.documents import lines_at, pdf, scanned, text_at


def boxes_of(data, quotation):
    document = read_bytes(data, "file.pdf")
    start = document_text(document).index(quotation)
    span = Span(start, start + len(quotation))
    sent = msgspec.json.encode(cut_passages(document, 1000, 100))  # as the reading process does
    passages = msgspec.json.decode(sent, type=list[Passage])
    return [box for passage in passages for box in boxes_within(passage.layout, span)]


def words_in(data, box):
    page = pypdfium2.PdfDocument(data)[box.page - 1]
    to_page = pypdfium2.PdfPosConv(page, (0, 0, 10_000, 10_000, 0)).to_page
    corners = (box.left, box.top), (box.right, box.bottom)
    (left, right), (bottom, top) = map(
        sorted, zip(*(to_page(round(x * 10_000), round(y * 10_000)) for x, y in corners), strict=True)
    )
    return page.get_textpage().get_text_bounded(left, bottom, right, top).replace("\x02", "-").strip()


def printed(data, quotation):
    return [words_in(data, box) for box in boxes_of(data, quotation)]


def test_a_box_is_tight_around_its_words():
    [box] = boxes_of(pdf([text_at(100, 200, "Rent falls due", 20)]), "falls")
    # In Helvetica, "Rent " is 2.39 ems wide and "falls" 1.778.
    assert (box.left * 595, box.right * 595) == pytest.approx((147.8, 183.4), abs=0.5)
    assert 178 < box.top * 842 < 186 and 200 <= box.bottom * 842 < 207


@pytest.mark.parametrize("crop", [None, (40, 300, 560, 800)])
@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize("drawn", ["1 0 0 1 0 0 cm", "0 1 -1 0 900 300 cm"], ids=["level", "on its side"])
def test_rotated_and_cropped_pages(drawn, rotate, crop):
    data = pdf([drawn, *lines_at(72, 100 if drawn[0] == "1" else 400, BODY)], rotate=rotate, crop=crop)
    assert printed(data, "of the year and returns every") == ["of the year and", "returns every"]


def test_what_the_crop_hides_has_no_box():
    data = pdf(lines_at(72, 100, BODY), crop=(0, 740, 595, 842))
    assert printed(data, "year and returns every") == ["year and"]


@pytest.mark.parametrize("straight_across", [False, True])
def test_two_columns(straight_across):
    left, right = lines_at(60, 100, LEFT), lines_at(320, 100, RIGHT)
    data = pdf(
        [line for pair in zip(left, right, strict=True) for line in pair] if straight_across else left + right
    )
    assert printed(data, "light and work the") == ["light and", "work the"]
    assert printed(data, "are seen near the") == ["are seen", "near the"]


def test_a_table_has_a_box_for_each_line_of_each_cell():
    cells = [
        [(72, "(in dollars)"), (310, "2025"), (410, "2024")],
        [(72, "Rent . . . . . . . ."), (280, "$"), (310, "1,200 $"), (410, "1,150")],
        [(72, "Repairs to the roof and")],
        [(72, "the gutters"), (310, "(340)"), (410, "75")],
    ]
    data = pdf([text_at(x, 400 + 14 * n, text) for n, row in enumerate(cells) for x, text in row])
    assert printed(data, "2025 | 2024") == ["2025", "2024"]
    assert printed(data, "Rent") == ["Rent"]
    assert printed(data, "$1,200 | $1,150") == ["$ 1,200", "$ 1,150"]
    assert printed(data, "1,150") == ["1,150"]
    assert printed(data, "roof and the gutters | (340)") == ["roof and", "the gutters", "(340)"]


def test_a_paragraph_across_a_page_break():
    data = pdf(lines_at(72, 700, BODY[:1]), [text_at(72, 100, f"{BODY[1]} The landlord keeps one.")])
    assert [box.page for box in boxes_of(data, "year and returns")] == [1, 2]
    assert printed(data, "year and returns") == ["year and", "returns"]
    assert printed(data, "The landlord") == ["The landlord"]


def test_words_broken_at_the_end_of_a_line():
    lines = [
        "The long-term tenant has to keep the whole of the garden in reason-",
        "able order and to look after the hedges as well, since this is a long-",
        "term lease.",
    ]
    data = pdf(lines_at(72, 100, lines))
    assert printed(data, "in reasonable order") == ["in reason-", "able order"]
    assert printed(data, "a long-term lease.") == ["a long-", "term lease."]


def test_headings():
    page = [
        text_at(72, 60, "Garden Lease", 20),
        text_at(72, 100, "Article 1", bold=True),
        text_at(72, 130, "Rent and Charges", 14, bold=True),
        *lines_at(72, 160, BODY),
        text_at(72, 220, "Article 2 Keys. The landlord keeps one of them."),
    ]
    data = pdf(page)
    assert printed(data, "Garden Lease") == ["Garden Lease"]
    assert printed(data, "1 Rent and") == ["1", "Rent and"]
    assert printed(data, "Keys. The landlord") == ["Keys. The landlord"]


def test_a_stamp_up_the_margin_is_one_line():
    data = pdf([*lines_at(72, 100, LEFT), "0 1 -1 0 600 100 cm", text_at(72, 280, "Filed on Monday")])
    assert printed(data, "on Monday") == ["on Monday"]


def test_a_form_value_has_its_field():
    data = pdf([text_at(72, 100, "Tenant:"), *lines_at(72, 200, BODY)], fields=[(130, 100, "Ines Duarte")])
    [box] = boxes_of(data, "Duarte")
    points = box.left * 595, box.top * 842, box.right * 595, box.bottom * 842
    assert points == pytest.approx((130, 90, 250, 104), abs=0.3)


@pytest.mark.skipif(not ocr.is_installed(), reason="needs the ocr extra")
@pytest.mark.parametrize("turn", [0, 90])
def test_a_scan(turn):
    original = pdf(lines_at(72, 100, BODY))
    found = []
    for box in boxes_of(scanned(original, turn), "all times of the year and returns every"):
        left, top, right, bottom = (
            (1 - box.bottom, box.left, 1 - box.top, box.right)
            if turn
            else (box.left, box.top, box.right, box.bottom)
        )
        # The scan shows 415 by 82 points of the original, from (50, 70).
        edges = (
            (50 + left * 415) / 595,
            (70 + top * 82) / 842,
            (50 + right * 415) / 595,
            (70 + bottom * 82) / 842,
        )
        found.append(words_in(original, Box(box.page, *edges)))
    assert found == ["all times of the year and", "returns every"]


def test_every_word_of_seeded_pages():
    chance = random.Random(3)
    words = ["the", "rent", "is", "due,", "paid.", "Then", "re-let", "(a)", "12.5", "$"]

    def line(y):
        if chance.random() < 0.3:
            return [text_at(x, y, " ".join(chance.choices(words, k=2))) for x in (72, 250, 400)]
        text = " ".join(chance.choices(words, k=chance.choice([2, 14, 14])))
        opening, ending = chance.choice(["", "", "Article 2 "]), chance.choice(["", "", " ten-"])
        return [text_at(72, y, opening + text + ending, bold=chance.random() < 0.1)]

    for _ in range(4):
        data = pdf(*([part for n in range(8) for part in line(100 + 14 * n)] for _ in range(2)))
        document = read_bytes(data, "file.pdf")
        text = document_text(document)
        for passage in cut_passages(document, 200, 50):
            for _, start, length in passage.runs:
                for word in re.compile(r"[^\s|]+").finditer(text, start, start + length):
                    boxes = boxes_within(passage.layout, Span(*word.span()))
                    found = "".join(words_in(data, box) for box in boxes)
                    assert re.sub(r"[\s-]", "", found) == word[0].replace("-", "")


def test_the_stored_encoding():
    words = bytes.fromhex("0900 000000 ff0780  0700 000800 ffffff")  # four letters, a space, then three
    layout = bytes.fromhex("64000000 0700 0200") + words
    assert pack_line(100, 7, words) == layout
    assert boxes_within(layout, Span(0, 105)) == [Box(7, 0, 0, 0.4999, 0.5001)]
    assert boxes_within(layout, Span(104, 200)) == [Box(7, 0.5001, 0, 1, 1)]
    assert boxes_within(layout, Span(104, 105)) == boxes_within(b"", Span(0, 200)) == []
