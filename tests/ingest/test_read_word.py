import pytest

from tests.support.documents import docx, outline, paragraph, run, shown, table

BODY = "The tenant keeps the garden in good order and returns every key on leaving the house."
NUMBERING = """
<w:abstractNum w:abstractNumId="0">
  <w:lvl w:ilvl="0"><w:numFmt w:val="upperRoman"/><w:lvlText w:val="Article %1"/></w:lvl>
  <w:lvl w:ilvl="1"><w:isLgl/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1.%2"/></w:lvl>
  <w:lvl w:ilvl="2"><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="(%3)"/></w:lvl>
</w:abstractNum>
<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
<w:num w:numId="2"><w:abstractNumId w:val="0"/>
  <w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>
"""
STYLES = """
<w:style w:styleId="Base">
  <w:pPr><w:outlineLvl w:val="0"/><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>
<w:style w:styleId="Head"><w:basedOn w:val="Base"/></w:style>
"""


@pytest.fixture
def read(cli, tmp_path):
    return lambda *body, **parts: shown(cli, tmp_path, "file.docx", docx(*body, **parts))


def test_automatic_numbers_are_counted(read):
    document = read(
        *(
            paragraph("Garden Lease", "Title"),
            paragraph("Article I Rent 1", "TOC1"),
            paragraph("Rent", "Head"),
        ),
        *(paragraph(BODY, number=(1, 1)), paragraph("weekly", number=(1, 2)), paragraph("Keys", "Head")),
        *(paragraph(BODY, number=(1, 1)), paragraph("Notice", "Head", (2, 0)), paragraph(BODY)),
        numbering=NUMBERING,
        styles=STYLES,
    )
    assert document["title"] == "Garden Lease"
    assert outline(document) == [
        ("I", "Rent", 1),
        ("1.1", "", 2),
        ("II", "Keys", 1),
        ("2.1", "", 2),
        ("VII", "Notice", 1),
    ]
    assert "(a) weekly" in document["text"]


def test_insertions_count_and_deletions_do_not(read):
    changed = f"{run('Notice is ')}<w:del>{run('thirty')}</w:del><w:ins>{run('sixty')}</w:ins>{run(' days.')}"
    document = read(paragraph(changed))
    assert (document["text"], document["notes"]) == ("Notice is sixty days.", ["has pending tracked changes"])


def test_text_outside_the_body_is_read_once_and_labelled(read):
    box = f"<w:txbxContent>{paragraph('Mind the step.')}</w:txbxContent>"
    twice = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    drawing = f"<mc:AlternateContent>{twice}</mc:AlternateContent>"
    document = read(
        paragraph(f'{run("Rent is due.")}<w:r><w:footnoteReference w:id="2"/>{drawing}</w:r>'),
        f"<w:sdt><w:sdtContent>{table([['Flat', 'Rent'], ['A', '900']])}</w:sdtContent></w:sdt>",
        footnotes=f'<w:footnote w:id="2">{paragraph("In euros.")}</w:footnote>',
        header=paragraph("Draft lease"),
        comments=f'<w:comment w:author="Ines">{paragraph("Too high?")}</w:comment>',
    )
    assert document["text"].split("\n\n") == [
        *("Rent is due.", "Footnote: In euros.", "Mind the step.", "Flat | Rent\nA | 900"),
        *("Headers and footers", "Draft lease", "Comments", "Comment by Ines: Too high?"),
    ]


def test_clauses_set_in_a_table_are_sections(read):
    document = read(table([["1.", f"Rent. {BODY}"], ["2.", f"Keys. {BODY}"]]))
    assert outline(document) == [("1", "Rent", 1), ("2", "Keys", 1)]


def test_the_strict_dialect(read):
    assert read(paragraph(BODY), namespace="http://purl.oclc.org/ooxml/wordprocessingml/main")["text"] == BODY
