import random

import pytest

from researcher.core.document import Paragraph, Table
from researcher.ingest.readers.pdf.pdf_file import read
from researcher.ingest.structure.fitting import fitted
from tests.support.documents import pdf, text_at

XS = (72, 300, 380, 460)
YEARS = ("", "2025", "2024", "2023")
RENT, REPAIRS = ("Rent", "1,200", "1,150", "1,100"), ("Repairs", "(340)", "75", "60")


def rows_at(y, rows, xs=XS, bold=0, step=14):
    """The first `bold` rows are in bold."""
    return [
        text_at(x, y + step * n, text, 10, n < bold)
        for n, row in enumerate(rows)
        for x, text in zip(xs, row, strict=False)
        if text
    ]


def rule(x0, y0, x1, y1, filled=False):
    if filled:
        return f"{x0} {842 - y1} {x1 - x0 or 0.5} {y1 - y0 or 0.5} re f"
    return f"{x0} {842 - y0} m {x1} {842 - y1} l S"


def grid(xs, ys, filled=False):
    return [rule(x, ys[0], x, ys[-1], filled) for x in xs] + [rule(xs[0], y, xs[-1], y, filled) for y in ys]


def blocks(*pages, **options):
    return [block for section in read(pdf(*pages, **options), "a").sections for block in section.blocks]


def tables(*pages, **options):
    return [(b.header, *b.rows) for b in blocks(*pages, **options) if isinstance(b, Table)]


@pytest.mark.parametrize(("x", "under"), [(345, []), (300, [rule(295, 103, 490, 103)])])
def test_a_name_over_all_the_years_goes_to_each(x, under):
    page = [text_at(x, 100, "Year ended June 30", 10), *under, *rows_at(114, [YEARS, RENT, REPAIRS])]
    assert tables(page) == [(("", *(f"Year ended June 30 {year}" for year in YEARS[1:])), RENT, REPAIRS)]


def test_a_name_goes_only_to_the_columns_that_its_rule_spans():
    page = [text_at(330, 100, "Quarter", 10), rule(295, 103, 410, 103)]
    page += rows_at(114, [("", "2025", "2024", "Change"), RENT, REPAIRS])
    assert tables(page)[0][0] == ("", "Quarter 2025", "Quarter 2024", "Change")


def test_names_that_repeat_are_shared_out_among_the_years():
    rows = [("", "2025", "", "2024"), ("", "Cost", "Value", "Cost", "Value"), (*RENT, "9"), (*REPAIRS, "8")]
    header = tables(rows_at(100, rows, (72, 250, 320, 390, 460)))[0][0]
    assert header == ("", "2025 Cost", "2025 Value", "2024 Cost", "2024 Value")


def test_a_statement_is_one_table_across_sub_headings_and_blank_space():
    page = rows_at(100, [YEARS, ("Income",), RENT], bold=2)
    page += rows_at(190, [("Costs",), ("Disputes (note 4)",), ("Upkeep:",), REPAIRS])
    assert tables(page) == [
        (YEARS, ("Income",), RENT, ("Costs",), ("Disputes (note 4)",), ("Upkeep:",), REPAIRS)
    ]


@pytest.mark.parametrize("y", [142, 165])
def test_a_second_table_has_its_own_header(y):
    later = ("", "2028", "2027", "2026")
    page = rows_at(100, [YEARS, RENT, REPAIRS]) + rows_at(y, [later, REPAIRS, RENT])
    assert tables(page) == [(YEARS, RENT, REPAIRS), (later, REPAIRS, RENT)]


def test_a_row_of_years_or_words_is_no_header():
    rows = [YEARS, RENT, ("Due in", "2031", "2029", "2040"), ("Term", "7 years", "6 years", "n/a"), REPAIRS]
    assert tables(rows_at(100, rows)) == [tuple(rows)]


def test_wrapped_labels_stay_in_their_row():
    rows = [YEARS, ("Rent of the yard",), ("and the shed", *RENT[1:]), REPAIRS, ("to the roof",)]
    rows += [("Service charges paid over the year to Marsh Lane",), ("Estates", "1", "2", "3")]
    assert [row[0] for row in tables(rows_at(100, rows))[0][1:]] == [
        "Rent of the yard and the shed",
        "Repairs to the roof",
        "Service charges paid over the year to Marsh Lane Estates",
    ]


def test_a_long_sub_heading_is_told_from_a_wrapped_label_by_the_rows_under_it():
    heading, indented = "Adjustments that reconcile the profit to the cash", (80, *XS[1:])
    page = rows_at(100, [YEARS, (heading,)]) + rows_at(128, [RENT, REPAIRS], indented)
    page += rows_at(156, [("Borrowings from the bank with a maturity of",)])
    page += rows_at(170, [("90 days", "1", "2", "3")], indented) + rows_at(184, [RENT])
    assert [row[0] for row in tables(page)[0][1:]] == [
        heading,
        "Rent",
        "Repairs",
        "Borrowings from the bank with a maturity of 90 days",
        "Rent",
    ]


def test_signs_stay_with_their_figures():
    rows = [
        ("", "", "2025", "", "2024"),
        ("Rent", "$", "(1,200)", "$", "1,150"),
        ("Share", "", "12 %", "", "9 %"),
    ]
    assert tables(rows_at(100, rows, (72, 270, 300, 334, 380)))[0][1:] == (
        ("Rent", "$(1,200)", "$1,150"),
        ("Share", "12%", "9%"),
    )
    euros = [YEARS[:3], ("Rent", "1.200 €", "1.150 €"), ("Fees", "40 €", "35 €")]
    assert tables(rows_at(100, euros)) == [tuple(euros)]


def test_close_names_are_parted_and_empty_cells_keep_their_place():
    rows = [
        ("Part number", "Shelf", "Count"),
        ("K-100", "North", "4"),
        ("K-200", "", "7"),
        ("", "South", "9"),
    ]
    assert tables(rows_at(100, rows, (72, 138, 220), bold=1)) == [tuple(rows)]


def test_labels_and_values_side_by_side_are_not_fused():
    rows = [("Owner", "Ines Duarte", "Make", "Ardent"), ("", "", "Color", "Green"), ("", "", "Trim", "Plain")]
    assert tables(rows_at(100, rows, (72, 150, 300, 380)))[0][-2:] == tuple(rows[1:])


@pytest.mark.parametrize("filled", [False, True])
@pytest.mark.parametrize("drawn", ["1 0 0 1 0 0 cm", "0 1 -1 0 900 0 cm"])
def test_rules_part_close_cells_and_hold_wrapped_ones(filled, drawn):
    xs = (72, 160, 260)
    page = [
        drawn,
        text_at(72, 392, "Table 2: Stock", 10),
        *grid((70, 158, 258, 340), (400, 416, 446, 462), filled),
    ]
    page += rows_at(412, [("Plant", "Soil", "Light")], xs, bold=1)
    page += rows_at(428, [("Lily of the Western", "Damp", "Shade"), ("Valley", "Loam")], xs)
    page += rows_at(458, [("Thyme", "", "Sun")], xs)
    assert tables(page) == [
        (
            ("Plant", "Soil", "Light"),
            ("Lily of the Western Valley", "Damp Loam", "Shade"),
            ("Thyme", "", "Sun"),
        )
    ]


def test_merged_cells():
    page = [*grid((70, 160, 340), (100, 132, 164)), rule(250, 116, 250, 164)]
    page += [rule(160, y, 340, y) for y in (116, 148)]
    page += [text_at(72, 120, "Site", 10), text_at(230, 112, "Visitors", 10), text_at(72, 152, "Mill", 10)]
    page += rows_at(128, [("Adults", "Children"), ("40", "12"), ("35", "9")], (165, 255), step=16)
    assert tables(page) == [
        (("Site", "Visitors Adults", "Visitors Children"), ("Mill", "40", "12"), ("Mill", "35", "9"))
    ]


def test_ruled_columns_with_no_rule_between_rows():
    page = grid((70, 295, 375, 455, 530), (88, 104, 140)) + rows_at(100, [YEARS, RENT, REPAIRS], step=16)
    assert tables(page) == [(YEARS, RENT, REPAIRS)]


def test_a_table_that_runs_on_keeps_its_header_and_its_boxes():
    rows = [(f"Plot {name}", f"{n}0", f"{n}1", f"{n}2") for n, name in enumerate("ABCDEFGHIJ", 1)]
    found = blocks(
        rows_at(740, [YEARS, *rows[:4]]), rows_at(80, rows[4:9], step=160 // 8), rows_at(80, rows[9:])
    )
    assert [(table.page, table.header) for table in found] == [(1, YEARS), (2, YEARS), (3, YEARS)]
    assert [row for table in found for row in table.rows] == rows
    text = "\n".join(" | ".join(row) for row in (found[2].header, *found[2].rows))
    placed = [(text[start:end], page) for start, end, page, _ in fitted(text, found[2].printed)]
    assert placed == [*((year, 1) for year in YEARS[1:]), *((cell, 3) for cell in rows[9])]


def test_a_ruled_table_of_words_runs_on():
    xs, header = (70, 295, 375, 455), ("Plant", "Soil", "Light")
    rows = [("Thyme", "Dry", "Sun"), ("Fern", "Damp", "Shade"), ("Mint", "Any", "Half")]
    first = grid(xs, (738, 754, 770)) + rows_at(750, [header, rows[0]], bold=1, step=16)
    second = grid(xs, (68, 84, 100)) + rows_at(80, rows[1:], step=16)
    assert tables(first, second) == [(header, rows[0]), (header, *rows[1:])]


@pytest.mark.parametrize(
    ("page", "header"),
    [
        (rows_at(80, [("", "2022", "2021", "2020"), REPAIRS, RENT]), ("", "2022", "2021", "2020")),
        ([text_at(72, 60, "The other house", 14, True), *rows_at(80, [REPAIRS, RENT])], ()),
        (rows_at(80, [REPAIRS, RENT], (72, 150, 200, 250)), ()),
    ],
)
def test_a_new_table_never_inherits_a_header(page, header):
    assert tables(rows_at(740, [YEARS, RENT, REPAIRS]), page)[1] == (header, REPAIRS, RENT)


def test_a_header_printed_on_every_page_is_no_running_head():
    header = ("Plot", "Rent")
    pages = [
        rows_at(60, [header, (f"A{n}", f"{n}5"), (f"B{n * 7}", f"{n}8")], bold=1, step=22) for n in (3, 8)
    ]
    assert [table[0] for table in tables(*pages)] == [header, header]


def test_text_off_the_page_is_not_read():
    page = [text_at(72, 100, "On the page"), text_at(700, 100, "Right"), text_at(72, -50, "Above")]
    assert [(type(block), block.text) for block in blocks(page)] == [(Paragraph, "On the page")]


def test_no_word_is_lost_however_cells_and_rules_fall():
    chance = random.Random(7)
    for _ in range(150):
        page, words = [], []
        for y in range(300, 300 + 15 * chance.randint(1, 9), 15):
            for x in chance.sample(range(72, 500, 70), chance.randint(1, 5)):
                n = len(words) + 10
                words.append(chance.choice([f"Aa{n}z", f"bb{n}z", f"7{n}.5", f"(c{n}zz)", f"20{n}"]))
                page.append(text_at(x + chance.randint(0, 20), y, words[-1], 10, chance.random() < 0.2))
        if chance.random() < 0.6:
            page += grid(
                sorted(chance.sample(range(68, 560, 70), 6)), range(289, 450, chance.choice([15, 45]))
            )
        document = read(pdf(page), "a")
        text = repr(document.sections) + document.title
        assert [word for word in words if word not in text] == []
