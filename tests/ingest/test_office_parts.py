"""What stands outside an office file's running text: equations, charts, shapes, comments and other files."""

import io
import re

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from pptx import Presentation
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE

from researcher.ingest.reading import read_bytes, read_tables
from tests.support import documents
from tests.support.documents import paragraph, run, shown
from tests.support.office import (
    frame,
    lines,
    lines_of,
    odt,
    open_part,
    part,
    rtf,
    slides,
    text_shape,
    word,
    workbook,
)


def xml(outline, prefix, leaf):
    """From "f{num{a} den{b}}"."""
    names, result = [], ""
    for name, end, text in re.findall(r"(\w+)\{|(\})|([^\s{}]+)", outline):
        names += [name] * bool(name)
        result += f"<{prefix}{name}>" if name else f"</{prefix}{names.pop()}>" if end else leaf.format(text)
    return result


def drawn_text(text):
    return f"<a:p><a:r><a:t>{text}</a:t></a:r></a:p>"


def saved(file):
    file.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize(
    ("text", "omml", "mathml"),
    [
        ("(a+b)/c", "f{num{a+b} den{c}}", "mfrac{mrow{a + b} c}"),
        ("1/(2x)", "f{num{1} den{2x}}", "mfrac{1 mrow{2 x}}"),
        ("(1/2)x", "f{num{1} den{2}} x", "mfrac{1 2} x"),
        ("2 1/2", "2 f{num{1} den{2}}", "2 mfrac{1 2}"),
        ("(a/b)/c", "f{num{f{num{a} den{b}}} den{c}}", "mfrac{mfrac{a b} c}"),
        ("P(1+r)^(t+1)", "P sSup{e{d{e{1+r}}} sup{t+1}}", "P msup{mfenced{mrow{1 + r}} mrow{t + 1}}"),
        ("x₁²+10⁻⁶", "sSubSup{e{x} sub{1} sup{2}} + sSup{e{10} sup{-6}}", "msubsup{x 1 2} + msup{10 -6}"),
        ("x_i y", "sSub{e{x} sub{i}} y", "msub{x i} y"),
        ("³√(x+1)", "rad{deg{3} e{x+1}}", "mroot{mrow{x + 1} 3}"),
        ("∫₀¹ x", "nary{sub{0} sup{1} e{x}}", "munderover{∫ 0 1} x"),
        ("1, 2; 3, 4", "m{mr{e{1} e{2}} mr{e{3} e{4}}}", "mtable{mtr{1 2} mtr{3 4}}"),
    ],
)
def test_equations(text, omml, mathml):
    equation = f"<m:oMath>{xml(omml, 'm:', '<m:r><m:t>{}</m:t></m:r>')}</m:oMath>"
    new = text_shape(f'<a:p><a:r><a:t>So </a:t></a:r><x:m xmlns:x="urn:a14">{equation}</x:m></a:p>')
    both = f"<mc:Choice>{new}</mc:Choice><mc:Fallback>{text_shape(drawn_text('Picture'))}</mc:Fallback>"
    groups = re.sub(r"</[^>]*>", "}", re.sub(r"<(\w+)>", r"{\\\1 ", xml(omml, "m", "<mr>{}</mr>")))
    formula = f"<math><semantics><mrow>{xml(mathml, '', '<mi>{}</mi>')}</mrow><annotation>x</annotation>"
    framed = '<text:p>So <draw:frame><draw:object xlink:href="./Object 1"/></draw:frame></text:p>'
    files = {
        "a.docx": word(paragraph(run("So ") + equation)),
        "a.pptx": slides(f"<mc:AlternateContent>{both}</mc:AlternateContent>"),
        "a.rtf": rtf(rf"So {{\mmath{{\*\moMath{groups}}}{{\mmathPict{{\pict 00}}}}}}"),
        "a.odt": odt(framed, others={"Object 1/content.xml": f"{formula}</semantics></math>"}),
    }
    assert {name: lines(name, data)[-1] for name, data in files.items()} == dict.fromkeys(files, f"So {text}")


CHART = ["Chart: Sales", "| North | South", "Q1 | 10% | 30%", "Q2 | 20% |"]


def deck_with(kind, figures):
    deck = Presentation()
    chart = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_chart(kind, 0, 0, 9, 9, figures).chart
    chart.chart_title.text_frame.text = "Sales"
    return deck, chart


def test_a_chart_in_slides_and_in_word(cli, tmp_path):
    figures = CategoryChartData(number_format="0%")
    figures.categories = ["Q1", "Q2"]
    figures.add_series("North", [0.1, 0.2])
    figures.add_series("South", [0.3, None])
    deck, chart = deck_with(XL_CHART_TYPE.COLUMN_CLUSTERED, figures)
    assert lines("a.pptx", saved(deck))[1:] == CHART
    drawing = paragraph('<w:r><w:drawing><c:chart r:id="r0"/></w:drawing></w:r>')
    document = shown(cli, tmp_path, "a.docx", word(drawing, ("chart", "xml", chart.part.blob, ())))
    assert "Q1 | 10% | 30%" in document["text"]
    assert "a chart" in read_bytes(word(drawing), "a.docx").warnings[0]


def test_charts_of_points_and_of_nested_categories():
    points = XyChartData()
    points.add_series("Cost").add_data_point(1.5, 40)
    assert lines("a.pptx", saved(deck_with(XL_CHART_TYPE.XY_SCATTER, points)[0]))[2:] == [
        "| Cost",
        "1.5 | 40",
    ]
    nested = CategoryChartData()
    year = nested.add_category("2025")
    year.add_sub_category("Q1"), year.add_sub_category("Q2")
    nested.add_series("Cost", [1, 2])
    assert lines("a.pptx", saved(deck_with(XL_CHART_TYPE.LINE, nested)[0]))[3:] == [
        "2025 Q1 | 1",
        "2025 Q2 | 2",
    ]


def test_a_waterfall():
    labels = '<strDim><lvl><pt idx="0">Start</pt><pt idx="1">Rent</pt></lvl></strDim>'
    values = '<numDim><lvl formatCode="0.0"><pt idx="0">100</pt><pt idx="1">-20</pt></lvl></numDim>'
    series = '<series><tx><txData><v>Cash</v></txData></tx><dataId val="0"/></series>'
    chart = part("chartEx", "chartSpace", f'<data id="0">{labels}{values}</data><chart>{series}</chart>')
    assert lines("a.pptx", slides(frame('<chart r:id="r0"/>'), chart))[2:] == [
        "| Cash",
        "Start | 100.0",
        "Rent | -20.0",
    ]


def test_a_chart_of_a_hidden_sheet_adds_nothing_to_sums(tmp_path):
    book = openpyxl.Workbook()
    figures = book.create_sheet("My figures")
    for row in ([None, "North"], ["Q1", 10], ["Q2", 20]):
        figures.append(row)
    figures.sheet_state, chart = "hidden", BarChart()
    chart.title = "Sales"
    chart.add_data(Reference(figures, 2, 1, 2, 3), titles_from_data=True)
    chart.set_categories(Reference(figures, 1, 2, 1, 3))
    book.active.add_chart(chart)
    book.save(path := tmp_path / "a.xlsx")
    document = read_bytes(path.read_bytes(), path.name)
    assert lines_of(document) == ["Sheet", "Chart: Sales", "| North", "Q1 | 10", "Q2 | 20"]
    assert "hidden sheets are not read: My figures" in document.warnings[0]
    assert read_tables(path) == []


def test_a_chart_shapes_and_a_footer_in_opendocument():
    rows = [["", "North", "South"], ["Q1", "10%", "30%"], ["Q2", "20%", "NaN"]]
    cells = (
        "".join(f"<table:table-cell><text:p>{c}</text:p></table:table-cell>" for c in row) for row in rows
    )
    table = (
        f"<table:table>{''.join(f'<table:table-row>{row}</table:table-row>' for row in cells)}</table:table>"
    )
    chart = f"<chart:chart><chart:title><text:p>Sales</text:p></chart:title>{table}</chart:chart>"
    footer = "<style:master-page><style:footer><text:p>Draft</text:p></style:footer></style:master-page>"
    body = '<text:p>See<draw:frame><draw:object xlink:href="./C"/></draw:frame> this.'
    body += "<draw:g><draw:rect><text:p>Grouped.</text:p></draw:rect></draw:g></text:p>"
    others = {
        "C/content.xml": open_part(f"<office:chart>{chart}</office:chart>"),
        "styles.xml": open_part("", footer),
    }
    assert lines("a.odt", odt(body, others=others)) == [
        "See this.",
        *CHART,
        "Grouped.",
        "Headers and footers",
        "Draft",
    ]


def test_smartart_and_grouped_shapes():
    names = {"3": "Sales", "0": "", "1": "Board", "2": "Finance"}
    points = "".join(
        f'<dgm:pt modelId="{n}"><dgm:t>{drawn_text(t)}</dgm:t></dgm:pt>' for n, t in names.items()
    )
    links = "".join(f'<dgm:cxn srcId="{a}" destId="{b}" srcOrd="{n}"/>' for a, b, n in ("131", "010", "120"))
    diagram, mention = part("diagramData", "dgm:dataModel", points + links), '<dgm:relIds r:dm="r0"/>'
    group = f"<p:grpSp><p:nvGrpSpPr/>{text_shape(drawn_text('Grouped'))}</p:grpSp>"
    drawing = part("drawing", "wsDr", f"<anchor>{frame(mention)}{group}</anchor>", diagram)
    outline = ["Board", "- Finance", "- Sales"]
    assert lines("a.docx", word(paragraph(f"<w:r>{mention}</w:r>"), diagram)) == outline
    assert lines("a.pptx", slides(frame(mention) + group, diagram))[1:] == [*outline, "Grouped"]
    assert lines("a.xlsx", workbook("", drawing))[1:] == [*outline, "Grouped"]


def test_a_fallback_is_read_where_the_new_form_has_no_text():
    forms = "<mc:Choice><symEx/></mc:Choice><mc:Fallback><w:t>😊</w:t></mc:Fallback>"
    body = paragraph(f"{run('Good ')}<w:r><mc:AlternateContent>{forms}</mc:AlternateContent></w:r>")
    assert lines("a.docx", word(body)) == ["Good 😊"]


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("text/html", "<p>Rent is 900.</p>"),
        ("application/rtf", rtf("Rent is 900.")),
        ("message/rfc822", "MIME-Version: 1.0\nContent-Type: text/html\n\n<p>Rent is 900.</p>"),
        (
            "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml",
            word(paragraph("Rent is 900.")),
        ),
    ],
    ids=["html", "rtf", "mht", "docx"],
)
def test_a_file_that_word_takes_in(kind, content):
    body = f'{paragraph("Before.")}<w:altChunk r:id="r0"/>{paragraph("After.")}'
    data = word(
        body, ("aFChunk", "dat", content, ()), types=f'<Default Extension="dat" ContentType="{kind}"/>'
    )
    assert lines("a.docx", data) == ["Before.", "Rent is 900.", "After."]


def test_embedded_files_are_read_or_named():
    objects = frame('<p:oleObj r:id="r0"/>') + frame('<p:oleObj progId="Equation.3" r:id="r1"/>')
    sheet = documents.xlsx({"Rents": [["Flat", "Rent"], ["A", 900]]})
    document = read_bytes(
        slides(objects, ("package", "xlsx", sheet, ()), ("oleObject", "bin", "x", ())), "a.pptx"
    )
    assert lines_of(document) == ["Slide 1", "Rents", "Flat | Rent", "A | 900"]
    assert "(Equation.3) is not read" in document.warnings[0]
    nested = word(paragraph("Deep."))
    for _ in range(4):
        nested = word('<w:altChunk r:id="r0"/>', ("aFChunk", "docx", nested, ()))
    assert "more than 3 levels" in read_bytes(nested, "a.docx").warnings[0]


def test_comments_on_a_hidden_slide():
    old = part("comments", "p:cmLst", '<p:cm authorId="0"><p:text>Too high?</p:text></p:cm>')
    reply = f'<replyLst><reply authorId="B"><txBody>{drawn_text("No.")}</txBody></reply></replyLst>'
    new = part("comments", "cmLst", f'<cm authorId="A">{reply}<txBody>{drawn_text("Sure?")}</txBody></cm>')
    people = (
        part("commentAuthors", "p:cmAuthorLst", '<p:cmAuthor id="0" name="Ines"/>'),
        part("authors", "authorLst", '<author id="A" name="Omar"/><author id="B" name="Lea"/>'),
    )
    shapes = text_shape(drawn_text("Rent")) + text_shape(drawn_text("Draft"), settings='hidden="1"')
    document = read_bytes(slides(shapes, old, new, shared=people, settings='show="0"'), "a.pptx")
    assert lines_of(document)[1:] == [
        *("Rent", "Comments", "Comment by Ines on slide 1: Too high?"),
        *("Comment by Omar on slide 1: Sure?", "Comment by Lea on slide 1: No."),
    ]
    assert document.notes == [
        "has hidden text, which is not read",
        "has hidden slides, which are read too: 1",
    ]


def test_comments_on_cells():
    note = '<comment ref="{}" authorId="0"><text><t>{}</t></text></comment>'.format
    notes = (
        "<authors><author>Ines</author></authors>" + note("A1", "Ines:\nToo high?") + note("B2", "Update!")
    )
    thread = '<threadedComment ref="B2" personId="A"><text>Sure?</text></threadedComment>'
    parts = part("comments", "comments", notes), part("threadedComment", "ThreadedComments", thread)
    people = part("person", "personList", '<person id="A" displayName="Omar"/>')
    assert lines("a.xlsx", workbook("<row><c><v>9</v></c></row>", *parts, shared=[people]))[2:] == [
        *("Comments", "Comment by Ines on Flats!A1: Too high?", "Comment by Omar on Flats!B2: Sure?"),
    ]


def test_what_stands_beside_rich_text():
    source = r"""{\header Draft\par}Rent is $40{\super\chftn{\footnote\chftn In euros.}} a day.
    {\*\atnauthor Ines}{\*\annotation Too high?}{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt Boxed.\par}}
    {\shprslt{\*\do{\dptxbxtext Boxed.}}}}\par"""
    assert lines("a.rtf", rtf(source)) == [
        *("Rent is $40 a day.", "Footnote: In euros.", "Boxed."),
        *("Headers and footers", "Draft", "Comments", "Comment by Ines: Too high?"),
    ]
