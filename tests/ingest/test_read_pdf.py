import pytest

from researcher.ingest.readers.pdf import ocr
from tests.support.documents import lines_at, outline, pdf, scanned, shown, text_at

BODY = [
    "The tenant keeps the garden in good order at all times of the year and",
    "returns every key on leaving.",
]
LEFT = [
    "Bees leave the hive at first light and",
    "work the clover until the heat of the",
    "day sends them back to fan the combs",
    "and to store what they have gathered",
    "before the evening comes on.",
]
RIGHT = [
    "Wasps keep other hours and are seen",
    "near the fallen fruit in late summer",
    "when the nest has no more young to",
    "feed and the workers are left to fend",
    "for themselves as best they can.",
]


@pytest.fixture
def read(cli, tmp_path):
    return lambda *pages, **options: shown(cli, tmp_path, "file.PDF", pdf(*pages, **options))


def test_headings_by_type_with_their_pages_and_no_running_lines(read):
    pages = [
        [text_at(72, 30, "Private copy", 8), text_at(72, 120, heading, bold=True), *lines_at(72, 145, BODY)]
        for heading in ("Article 1 Rent", "Article 2 Repairs", "Article 3 Notice")
    ]
    pages = [[*page, text_at(280, 810, f"Page {n} of 3", 8)] for n, page in enumerate(pages, 1)]
    pages[0].append(text_at(72, 80, "Garden Lease", 20))
    document = read(*pages)
    assert document["title"] == "Garden Lease"
    assert [(section["label"], section["page"]) for section in document["sections"]] == [
        ("1", 1),
        ("2", 2),
        ("3", 3),
    ]
    assert document["text"].count(" ".join(BODY)) == 3
    assert "Private" not in document["text"] and "Page" not in document["text"]


def test_a_total_at_the_foot_of_each_page_is_kept(read):
    totals = ["Total due: 950", "Total due: 120", "Total due: 430"]
    text = read(*([*lines_at(72, 100, LEFT), text_at(72, 780, total)] for total in totals))["text"]
    assert all(total in text for total in totals)


def test_bookmarks_name_headings_in_plain_type(read):
    page = [*lines_at(72, 100, BODY), *lines_at(72, 150, ["Looking after the garden", *BODY])]
    assert outline(read(page, outline=[("Looking after the garden", 0)])) == [
        ("", "Looking after the garden", 1)
    ]


@pytest.mark.parametrize("straight_across", [False, True])
def test_columns_are_read_in_turn(read, straight_across):
    left, right = lines_at(60, 100, LEFT), lines_at(320, 100, RIGHT)
    page = (
        [line for pair in zip(left, right, strict=True) for line in pair] if straight_across else left + right
    )
    assert read(page)["text"] == f"{' '.join(LEFT)}\n\n{' '.join(RIGHT)}"


def test_line_end_hyphens_are_joined_unless_the_word_has_one(read):
    lines = [
        "The long-term tenant has to keep the whole of the garden in reason-",
        "able order and to look after the hedges as well, since this is a long-",
        "term lease.",
    ]
    text = read(lines_at(72, 100, lines))["text"]
    assert "reasonable order" in text and "a long-term lease" in text


def test_a_sentence_is_whole_across_pages(read):
    assert read(lines_at(72, 700, BODY[:1]), lines_at(72, 100, BODY[1:]))["text"] == " ".join(BODY)


@pytest.mark.parametrize("turned", [False, True])
def test_a_table_drawn_by_columns_comes_out_by_rows(read, turned):
    columns = [["(in euros)", "Rent", "Repairs"], ["2025", "1,200", "(340)"], ["2024", "1,150", "75"]]
    page = [
        line for x, cells in zip((72, 300, 400), columns, strict=True) for line in lines_at(x, 400, cells)
    ]
    text = read(["0 1 -1 0 700 0 cm"] * turned + page)["text"]
    assert text == "(in euros) | 2025 | 2024\nRent | 1,200 | 1,150\nRepairs | (340) | 75"


def test_a_form_value_follows_its_label(read):
    page = [text_at(72, 100, "Tenant:"), *lines_at(72, 200, BODY)]
    assert read(page, fields=[(130, 100, "Ines Duarte")])["text"].startswith("Tenant: Ines Duarte")


def test_a_locked_file_is_refused(cli, tmp_path):
    (tmp_path / "locked.pdf").write_bytes(pdf(lines_at(72, 100, BODY), password="secret"))
    result = cli("show", tmp_path / "locked.pdf")
    assert result.code == 3 and "locked.pdf" in result.err and "password" in result.err


def test_a_scan_names_the_extra_that_reads_it(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    (tmp_path / "scan.pdf").write_bytes(scanned(pdf(lines_at(72, 100, BODY))))
    result = cli("show", tmp_path / "scan.pdf")
    assert result.code == 3 and "page 1" in result.err and "researcher[ocr]" in result.err


@pytest.mark.skipif(not ocr.is_installed(), reason="needs the ocr extra")
def test_a_scan_on_its_side_is_read_and_marked(cli, tmp_path):
    document = shown(cli, tmp_path, "scan.pdf", scanned(pdf(lines_at(72, 100, BODY)), turn=90))
    assert document["text"] == " ".join(BODY)
    assert document["ocr_pages"] == [1]
