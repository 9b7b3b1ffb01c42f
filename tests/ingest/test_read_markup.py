"""Formatting that carries meaning, in HTML and in the formats that hold it."""

import random

import pytest

from researcher.ingest.chunking import document_text
from researcher.ingest.readers.formatting import STRUCK
from researcher.ingest.readers.html import article_blocks
from researcher.ingest.reading import read_bytes
from tests.support import documents
from tests.support.documents import shown

STYLES = "<style>p{color:red} .gone, i.old{text-decoration:line-through} .up{vertical-align:super}</style>"
MARKED = [
    ("10<sup>6</sup> of H<sub>2</sub>O on the 1<sup>st</sup>", "10⁶ of H₂O on the 1st"),
    ('$40<sup><a href="#n">2</a></sup>', "$40²"),
    ('$40<span style="position:relative;top:-3pt">(2)</span>', "$40⁽²⁾"),
    ("Pay <s>500</s>600 <del>or <b>more</b> </del>to<strike>day</strike> us", "Pay 600 to us"),
    ('Pay <span style="TEXT-DECORATION: underline line-through">500</span> 600', "Pay 600"),
    ('5 <font face="Symbol">m</font>g', "5 µg"),
    ("5 <span style=\"font-family:'Symbol', serif\">\uf06d</span>g", "5 µg"),
    ('<input type="checkbox" checked>Yes <input type="radio">No', "☒ Yes ☐ No"),
    ("Term: <select><option>one year<option selected>two years</option></select>", "Term: two years"),
    (
        'Name: <input value="Ines"><input type="hidden" value="x"><input type="submit" value="Go">',
        "Name: Ines",
    ),
    ("<math><mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mi>c</mi></mfrac></math>", "(a+b)/c"),
]


@pytest.fixture
def read(cli, tmp_path):
    return lambda name, content: shown(cli, tmp_path, name, content)


@pytest.mark.parametrize(("source", "text"), MARKED)
def test_formatting_reads_the_same_in_every_holder(read, source, text):
    files = {
        "a.html": f"<p>So {source}</p>",
        "a.md": f"So {source}",
        "a.epub": documents.epub("Book", f"<p>So {source}</p>"),
        "a.eml": documents.eml("Terms", "", html=f"<p>So {source}</p>"),
    }
    for name, content in files.items():
        document = read(name, content)
        assert document["text"].replace("μ", "µ").split("\n")[-1] == f"So {text}", name
        assert (document["notes"], document["warnings"]) == ([STRUCK] * ("500" in source), []), name


def test_formatting_by_a_style_sheet(read):
    body = '<p>Pay <b class="c1 gone">5</b><i class="old">4</i><b class="old">6</b><b class="up">2</b>'
    assert read("a.html", STYLES + body)["text"] == "Pay 6²"
    book = {
        "META-INF/container.xml": '<container><rootfile full-path="b.opf"/></container>',
        "b.opf": '<package><item id="c" href="c.xhtml"/><item href="s.css" media-type="text/css"/>'
        '<itemref idref="c"/></package>',
        "s.css": STYLES[7:-8],
        "c.xhtml": body,
    }
    assert read("a.epub", documents.archive(book))["text"] == "Pay 6²"


def test_a_web_page_keeps_its_formatting_and_numbers(read):
    story = "".join(f"<p>On day {n} the bees left the hive and worked the clover.</p>" for n in range(9))
    story += "<p>It takes 10<sup>6</sup> flowers for <del>500</del> 600 grams of honey.</p>"
    story += "<ol start=12><li>Feed the bees before the winter comes.<li>Close the hive at night.</ol>"
    page = f"<nav><a href='/'>Shop now</a></nav><article>{story}</article>"
    for text in (read("page.html", page)["text"], str(article_blocks(page.encode()))):
        assert "10⁶ flowers for 600 grams" in text and "13. Close the hive" in text


def test_empty_elements_in_xhtml(read):
    chapter = (
        '<html><head><title/><script src="a.js"/></head><body><p>Pay<sup/> 600.<s/> Now.</p></body></html>'
    )
    assert read("a.epub", documents.epub("Book", chapter))["text"] == "Pay 600. Now."


def test_front_matter_with_trailing_spaces(read):
    assert read("a.md", "--- \ntitle: Lease \n--- \nPay.")["title"] == "Lease"


def test_list_numbers(read):
    source = (
        '<ol start="12"><li>Rent<ol type="a"><li>due<li><p>paid</p></ol>'
        '<li value="20"><b>Term</b> one<li>End</ol>'
        '<ol reversed style="list-style-type: upper-roman"><li>two<li>one</ol><ul><li>loose</ul>'
    )
    lines = ["12. Rent", "a. due", "b. paid", "20. Term one", "21. End", "II. two", "I. one", "- loose"]
    assert read("a.html", source)["text"].split("\n\n") == lines


@pytest.mark.parametrize(("name", "source"), [("a.html", "<s>All gone.</s>"), ("a.md", "~~All gone.~~")])
def test_a_file_that_is_all_struck_out_says_so(cli, tmp_path, name, source):
    (tmp_path / name).write_text(source)
    assert "struck out" in cli("show", tmp_path / name).err


def test_markdown_strikes_ticks_and_counts(read):
    document = read("a.md", "Pay ~~500~~ 600.\n\n- [x] yes\n- [ ] no\n\nThen:\n\n1. one\n1. two")
    assert document["text"].split("\n\n") == ["Pay 600.", "- ☒ yes", "- ☐ no", "Then:", "1. one", "2. two"]
    assert document["notes"] == [STRUCK]


def test_angle_brackets_in_markdown_that_are_no_tags(read):
    source = "By <Jane Smith> <jane@example.org>, <b>at</b> <address> `<T>`.\n\n<Date>\n**Signed**"
    text = "By <Jane Smith> jane@example.org, at <address> <T>.\n\n<Date> Signed"
    assert read("a.md", source)["text"] == text


def nested(levels):
    return "".join(f"{'  ' * n}- level {n}\n" for n in range(levels)) + "\nRent is due on Friday by noon."


def test_a_deep_markdown_list(read):
    document = read("a.md", nested(40))
    assert document["text"].endswith("- level 39\n\nRent is due on Friday by noon.")
    assert "Rent, due, Friday" in read("a.md", nested(60))["warnings"][0]


def test_any_nesting_keeps_what_is_not_struck_out():
    chance = random.Random(3)

    def piece(depth, is_struck, kept):
        tag = chance.choice(["b", "span", "del", "s", "font", "sup"])
        if depth and chance.random() < 0.7:
            inner = (piece(depth - 1, is_struck or tag in ("del", "s"), kept) for _ in range(3))
            return f"<{tag}>{' '.join(inner)}</{tag}>"
        word = "".join(chance.choices("abcdef", k=5))
        kept += [word] * (not is_struck)
        return f" {word} "

    for _ in range(100):
        kept = ["start"]
        source = f"start {piece(4, False, kept)}".encode()
        for name in ("a.html", "a.md"):
            document = read_bytes(source, name)
            assert (document_text(document).split(), document.warnings) == (kept, [])
