"""What a PDF says by where and how it draws its text, and what people have added to it."""

import io
import random

import pytest
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, StreamObject, read_object

from researcher.core.positions import unpack_words
from researcher.ingest.chunking import cut_passages, document_text
from researcher.ingest.readers.formatting import STRUCK
from researcher.ingest.readers.pdf import pages
from researcher.ingest.reading import read_bytes
from tests.ingest.test_boxes import boxes_of, printed
from tests.ingest.test_read_pdf import BODY, LEFT, RIGHT
from tests.support.documents import lines_at, pdf, shown, text_at

DIGIT = 5.56  # the width of one in Helvetica at 10 points; a space is half of that


def runs(*parts, x=72, y=100):
    """Each part is its text, or that with its size, its rise and perhaps its font."""
    parts = [(part, 10, 0) if isinstance(part, str) else part for part in parts]
    drawn = (f"/{(font or 'R')[0]} {size} Tf {rise} Ts ({text}) Tj" for text, size, rise, *font in parts)
    return f"BT {x} {842 - y} Td {' '.join(drawn)} 0 Ts ET"


def up(text):
    return text, 6.5, 3.5


def line(left, right, y):
    return f"0.6 w {left} {842 - y} m {right} {842 - y} l S"


def amended(data, *annotations, font=None, to_unicode=None, locked=False):
    """With annotations on the first page, and `font` as /S."""

    def parsed(source):
        return read_object(io.BytesIO(f"<< {source} >> ".encode("cp1252")), None)

    writer = PdfWriter(clone_from=io.BytesIO(data))
    added = [writer.add_annotation(0, parsed(f"/Type /Annot {each}")) for each in annotations]
    if widgets := ArrayObject(each.indirect_reference for each in added if "/FT" in each):
        writer.root_object[NameObject("/AcroForm")] = DictionaryObject({NameObject("/Fields"): widgets})
    if font:
        font = writer.pages[0]["/Resources"]["/Font"][NameObject("/S")] = parsed(f"/Type /Font {font}")
    if to_unicode:
        pairs = " ".join(f"<{ord(code):02X}> <{ord(sign):04X}>" for code, sign in to_unicode.items())
        stream = StreamObject()
        stream.set_data(f"begincmap {len(to_unicode)} beginbfchar {pairs} endbfchar endcmap".encode())
        font[NameObject("/ToUnicode")] = writer._add_object(stream)
    if locked:
        writer.encrypt("", "owner")
    result = io.BytesIO()
    writer.write(result)
    return result.getvalue()


def text_of(data):
    return document_text(read_bytes(data, "file.pdf"))


@pytest.mark.parametrize(
    ("parts", "text"),
    [
        (["Rated for 10", up("6"), " cycles"], "Rated for 10⁶ cycles"),
        (["It is 10", up("-12"), "."], "It is 10⁻¹²."),
        (["It is 10", ("6", 10, 4), " or so"], "It is 10⁶ or so"),
        (["The fee is $40", up("2"), ", paid once."], "The fee is $40², paid once."),
        (["It is paid.", up("1, 2"), " Then it ends."], "It is paid.¹, ² Then it ends."),
        (["Pure H", ("2", 6.5, -1.5), "O only"], "Pure H₂O only"),
        (["On the 1", up("st"), " of May"], "On the 1st of May"),
        (["Only ", ("25", 7, 0), " are left"], "Only 25 are left"),
    ],
)
def test_raised_and_lowered_text(parts, text):
    assert text_of(pdf([runs(*parts)])) == text


def test_a_mark_that_is_drawn_last_goes_where_it_stands():
    data = pdf(
        [runs("1000  is the fee for a year."), *lines_at(72, 130, BODY), runs(up("3"), x=72 + 4 * DIGIT)]
    )
    assert text_of(data).startswith("1000³ is the fee")
    assert printed(data, "fee for") == ["fee for"]


def test_a_mark_in_a_table_stays_with_its_figure(cli, tmp_path):
    rows = [["Room", "Day", "Week"], ["Hall", "$40", "$200"], ["Loft", "$25", "$120"], ["Yard", "$15", "$70"]]
    page = [
        runs(cell, *[up("2")] * (cell == "$40"), x=72 + 120 * column, y=100 + 16 * n)
        for n, row in enumerate(rows)
        for column, cell in enumerate(row)
    ]
    assert "Hall | $40² | $200\nLoft | $25 | $120" in shown(cli, tmp_path, "a.pdf", pdf(page))["text"]


@pytest.mark.parametrize(
    "drawn",
    [
        "[(Caf) -110 (´) 443 (e is open)] TJ",  # the accent first, as TeX has it
        "[(Cafe) 443 (´) -110 ( is open)] TJ",
        "(Cafe is open) Tj 16.7 0 Td (´) Tj",
    ],
)
def test_an_accent_joins_its_letter(drawn):
    data = pdf([f"BT /R 10 Tf 72 700 Td {drawn} ET"])
    assert text_of(data) == "Café is open"
    assert printed(data, "open") == ["open"]


def test_an_accent_beside_a_letter_stays():
    assert text_of(pdf([runs("It´s ~5 or x^2 in `code`")])) == "It´s ~5 or x^2 in `code`"


@pytest.mark.parametrize("mapped", [None, "m", "\uf06d"])
@pytest.mark.parametrize(
    ("lead", "name"), [("Take 5 ", "Symbol"), ("Take 5", "Symbol"), ("Take 5 ", "OpenSymbol")]
)
def test_a_symbol_font_gives_its_own_letters(mapped, lead, name):
    data = pdf([runs(lead, ("m", 10, 0, "S"), "g a day, not 5 mg")])
    data = amended(data, font=f"/Subtype /Type1 /BaseFont /{name}", to_unicode=mapped and {"m": mapped})
    assert text_of(data).replace("μ", "µ") == f"{lead}µg a day, not 5 mg"


def test_boxes_from_a_picture_font():
    data = pdf([runs(("a", 10, 0, "S"), " Yes ", ("b", 10, 0, "S"), " No")])
    font = (
        f"/Subtype /TrueType /BaseFont /Wingdings-Regular /FirstChar 97 /LastChar 98 /Widths [{'890 ' * 2}]"
    )
    assert text_of(amended(data, font=font, to_unicode={"a": "\uf0fe", "b": "\uf0a8"})) == "☒ Yes ☐ No"


@pytest.mark.parametrize("rotate", [0, 90])
def test_a_struck_figure_is_left_out(cli, tmp_path, rotate):
    data = pdf([runs("$500600 is the fee"), line(72 + DIGIT, 72 + 4 * DIGIT, 97)], rotate=rotate)
    document = shown(cli, tmp_path, "a.pdf", data)
    assert (document["text"], document["notes"]) == ("$600 is the fee", [STRUCK])
    assert printed(data, "the fee") == ["the fee"]


def test_seeded_strikes_take_their_words_and_no_others():
    chance = random.Random(3)
    for _ in range(15):
        page, kept = [], []
        for y in range(100, 160, 12):
            words = [str(chance.randint(1000, 9999)) for _ in range(9)]
            first, end = sorted(chance.sample(range(1, 9), 2))
            left, right = 72 + 4.5 * DIGIT * first, 72 + 4.5 * DIGIT * end - DIGIT / 2
            height = chance.choice([3, -1.2])  # through the words, or under them
            bar = f"{left} {842 - y + height} {right - left} 0.5 re f"
            page += [runs(" ".join(words), y=y), chance.choice([bar, line(left, right, y - height)])]
            kept += words[:first] + words[end:] if height > 0 else words
        data = pdf(page)
        assert text_of(data).split() == kept
        assert printed(data, kept[-1])[0] == kept[-1]


@pytest.mark.parametrize(
    "drawn",
    [
        line(40, 400, 97),  # a rule that a row has slipped on to
        f"{line(72, 72 + 9 * DIGIT, 97)} 1 g 60 735 200 20 re f 0 g",  # painted over
    ],
)
def test_other_lines_strike_nothing(drawn):
    document = read_bytes(pdf([drawn, runs("1000 2000")]), "a.pdf")
    assert (document_text(document), document.notes) == ("1000 2000", [])


def test_a_file_that_is_all_struck_says_so(cli, tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf([runs("1000"), line(72, 72 + 4 * DIGIT, 97)]))
    result = cli("show", tmp_path / "a.pdf")
    assert result.code == 3 and "struck out" in result.err


@pytest.mark.parametrize("locked", [False, True])
def test_annotations(cli, tmp_path, locked):
    data = amended(
        pdf([runs("500 600 is the fee."), runs("Signed by:", y=140), *lines_at(72, 200, BODY)]),
        "/Subtype /StrikeOut /Rect [72 740 89 751] /QuadPoints [72 751 89 751 72 740 89 740]",
        "/Subtype /Underline /Rect [91 740 109 751] /QuadPoints [91 751 109 751 91 740 109 740]",
        "/Subtype /FreeText /Rect [122 699 220 712] /Contents (Ines Duarte)",
        "/Subtype /Text /Rect [300 700 320 720] /T (Omar) /Contents (Agreed by phone.)",
        "/Subtype /Highlight /Rect [72 640 99 651] /RC (<p>Roof &amp; <b>wall</b>s</p><p>too</p>)",
        "/Subtype /FreeText /F 2 /Rect [122 399 220 412] /Contents (Hidden)",
        locked=locked,
    )
    document = shown(cli, tmp_path, "a.pdf", data)
    assert document["text"].split("\n\n") == [
        "600 is the fee.",
        "Signed by: Ines Duarte",
        " ".join(BODY),
        "Comments",
        "Comment by Omar: Agreed by phone.",
        "Comment by a reader: Roof & walls too",
    ]
    assert (document["notes"], document["warnings"]) == ([STRUCK], [])
    assert [round(box.left * 595) for box in boxes_of(data, "Ines Duarte")] == [122]


def test_a_damaged_annotation_costs_only_itself():
    data = amended(
        pdf([runs("The fee is due.")]),
        "/Subtype /FreeText /Rect (nowhere) /Contents (Lost)",
        "/Subtype /Text /Rect [300 700 320 720] /Contents (Kept)",
    )
    document = read_bytes(data, "a.pdf")
    assert "Kept" in document_text(document)
    assert document.warnings == [pages.LOST_NOTES.format("page 1")]


QUESTION = runs("Pets allowed:      Yes      No")  # with room for boxes at 133 and 167


@pytest.mark.parametrize("columns", [False, True])
@pytest.mark.parametrize("flags", [0, 1 << 15])  # a tick box; a radio button
def test_a_ticked_field_stands_before_its_label(flags, columns):
    widgets = [
        f"/Subtype /Widget /FT /Btn /Ff {flags} /T (f{x}) /Rect [{x} 741 {x + 9} 750]"
        f" /V /{state} /AS /{state} /AP << /N << /Yes << >> /Off << >> >> >>"
        for x, state in ((135, "Yes"), (169, "Off"))
    ]
    rest = lines_at(60, 200, LEFT) + lines_at(320, 200, RIGHT) if columns else []
    assert text_of(amended(pdf([QUESTION, *rest]), *widgets)).startswith("Pets allowed: ☒ Yes ☐ No")


@pytest.mark.parametrize(
    "mark", ["171 746 m 173 743 l 177 749 l S", "169 741 m 178 750 l 169 750 m 178 741 l S"]
)
def test_a_printed_form_shows_its_ticks(mark):
    page = [QUESTION, "0.5 w 135 741 9 9 re S 169 741 9 9 re S", mark]
    assert text_of(pdf(page)) == "Pets allowed: ☐ Yes ☒ No"


def test_a_fact_on_page_two_of_a_short_file_is_cited_there(cli, indexed):
    data = pdf(lines_at(72, 100, BODY), [text_at(72, 100, "The deposit is 900 euros.")])
    passages = cut_passages(read_bytes(data, "a.pdf"), 1000, 200)
    assert [(passage.page, "deposit" in passage.text) for passage in passages] == [(1, False), (2, True)]
    indexed({"lease.pdf": data})
    assert cli("How much is the deposit?", "--quotes", "--json").json["sources"][0]["page"] == 2


def test_text_that_the_reader_drops_is_warned_of(monkeypatch):
    data = pdf(lines_at(72, 100, BODY), lines_at(72, 100, LEFT + RIGHT))
    assert read_bytes(data, "a.pdf").warnings == []
    monkeypatch.setattr("researcher.ingest.readers.pdf.pdf_file.reading_order", lambda lines: lines[:3])
    [warning] = read_bytes(data, "a.pdf").warnings
    assert "much of the text on page 2 was not kept" in warning


def test_text_that_is_drawn_twice_is_no_loss():
    assert read_bytes(pdf(lines_at(72, 100, LEFT) + lines_at(72.3, 100, LEFT)), "a.pdf").warnings == []


def test_seeded_jumbles_are_read_with_a_box_for_every_word():
    chance = random.Random(8)
    for _ in range(60):
        page = []
        for _ in range(chance.randint(1, 25)):
            x, y = chance.randint(60, 140), chance.randint(100, 130)
            texts = chance.choices(["e", "´", "¨", "10", "2", "\\(1\\)", " ", "$", ".", "m", "__"], k=3)
            parts = [(text, chance.choice([0, 6, 10, 10]), chance.choice([0, 0, 3, -2])) for text in texts]
            page += [runs(*parts, x=x, y=y), line(x, x + chance.randint(0, 20), y - 3)]
        for section in read_bytes(pdf(page), "a.pdf").sections:
            for text, _, words in (each for block in section.blocks for each in block.printed):
                boxed = [text[start:end] for start, end, _ in unpack_words(words)]
                assert "".join(boxed) == "".join(text.split())  # a word may have a box for each part
