"""Formatting that carries meaning reads the same in Word, OpenDocument, slides, Excel and rich text."""

import random

import pytest

from researcher.ingest.reading import read_bytes
from tests.support import office
from tests.support.documents import docx, paragraph, run, shown
from tests.support.office import FORMATS, lines, odt, rtf, slides, text_shape

STRUCK, HIDDEN = "has struck-out text, which is not read", "has hidden text, which is not read"
SENTENCES = {
    "Up to 10⁻⁶ of CO₂ for $40² or $9ᵇ on the 1st.": [
        *("Up to 10", ("up", "-"), ("up", "6"), " of CO", ("down", "2"), " for $40", ("up", "2")),
        *(" or $9", ("up", "b"), " on the 1", ("up", "st"), "."),
    ],
    "Rent is 600 a month.": ["Rent is ", ("struck", "500"), "600 a", ("struck", " "), "month."],
    "Take 5 μg if ≥ 3®.": [
        *("Take 5 ", ("Symbol", "m"), "g if ", ("Symbol", "\uf0b3"), " 3", ("Symbol", "\uf0d2"), "."),
    ],
    "☒ Yes ☐ No ☒ ✓": [
        *(("Wingdings", "\uf0fe"), " Yes ", ("Wingdings", "o"), " No "),
        *(("Wingdings 2", "R"), " ", ("Wingdings", "ü")),
    ],
    "It is $40 plus 20% tax": ["It is $40", ("up", "plus 20% tax")],
}


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_reads_the_same(cli, tmp_path, kind):
    document = shown(cli, tmp_path, f"a.{kind}", FORMATS[kind](*SENTENCES.values()))
    assert [line for line in document["text"].splitlines() if line in SENTENCES] == list(SENTENCES)
    assert (document["notes"], document["warnings"]) == ([STRUCK], [])


@pytest.mark.parametrize("kind", FORMATS)
def test_in_a_table(kind):
    rows = [[["Flat"], ["Area in m", ("up", "2")]], [["A"], [("struck", "50"), "60"]], [["B"], ["70"]]]
    assert lines(f"a.{kind}", FORMATS[kind](rows=rows))[-3:] == ["Flat | Area in m²", "A | 60", "B | 70"]


@pytest.mark.parametrize("kind", FORMATS)
def test_a_file_that_is_all_struck_out_says_so(cli, tmp_path, kind):
    (path := tmp_path / f"a.{kind}").write_bytes(FORMATS[kind]([("struck", "Rent is 500.")]))
    result = cli("show", path)
    assert result.code == 3 and "struck out" in " ".join(result.err.split())


@pytest.mark.parametrize("kind", FORMATS)
def test_signs_that_are_not_known_are_named(kind):
    document = read_bytes(FORMATS[kind](["Go ", ("Webdings", "Z"), " 5 \uf06dg"]), f"a.{kind}")
    assert office.lines_of(document)[-1] == "Go \ufffd 5 μg"
    assert "Webdings" in document.warnings[0] and "as in Symbol" in document.warnings[1]


@pytest.mark.parametrize("kind", FORMATS)
def test_where_runs_are_cut_changes_nothing(kind):
    chance = random.Random(1)
    for _ in range(10):
        looks = ["", "up", "down", "struck", "Symbol"]
        whole = [(chance.choice(looks), "".join(chance.choices("ab12-é ", k=4))) for _ in range(8)]
        cut = [(look, part) for look, text in whole for part in ([text] if look == "struck" else text)]
        assert lines(f"a.{kind}", FORMATS[kind](["x", *whole])) == lines(
            f"a.{kind}", FORMATS[kind](["x", *cut])
        )


def styled(settings, text):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_word_styles():
    styles = """
    <w:style w:styleId="Old"><w:rPr><w:dstrike/></w:rPr></w:style>
    <w:style w:styleId="Older"><w:basedOn w:val="Old"/></w:style>
    <w:style w:styleId="Mark"><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style>
    <w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>"""
    moved = styled('<w:position w:val="1"/>', "10") + styled('<w:position w:val="8"/>', "3")
    body = (
        paragraph(run("Gone. ") + styled('<w:dstrike w:val="0"/>', "Kept."), "Older"),
        paragraph(
            run("$40") + styled('<w:rStyle w:val="Mark"/>', "2") + styled('<w:rStyle w:val="Secret"/>', "x")
        ),
        paragraph(run("5 ") + '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>' + run("g of ") + moved),
        paragraph(styled('<w:position w:val="8"/>', "900")),
    )
    document = read_bytes(docx(*body, styles=styles), "a.docx")
    assert office.lines_of(document) == ["Kept.", "$40²", "5 μg of 10³", "900"]
    assert document.notes == [STRUCK, HIDDEN]


def test_opendocument_styles():
    styles = """
    <style:style style:name="Old" style:family="paragraph">
      <style:text-properties style:text-line-through-style="solid"/></style:style>
    <style:style style:name="P1" style:family="paragraph" style:parent-style-name="Old"/>
    <style:style style:name="Back" style:family="text">
      <style:text-properties style:text-line-through-style="none"/></style:style>
    <style:style style:name="Secret" style:family="text">
      <style:text-properties text:display="none"/></style:style>"""
    body = """<text:p text:style-name="P1">Gone. <text:span>Too.
    <text:span text:style-name="Back">Kept.</text:span>
    </text:span></text:p><text:p>Seen<text:span text:style-name="Secret"> not</text:span>.</text:p>
    <text:section text:display="none"><text:p>Nor this.</text:p></text:section>"""
    document = read_bytes(odt(body, styles), "a.odt")
    assert (office.lines_of(document), document.notes) == (["Kept.", "Seen."], [STRUCK, HIDDEN])


def test_a_slide_inherits_from_its_layout():
    struck = '<a:lstStyle><a:lvl2pPr><a:defRPr strike="sngStrike"/></a:lvl2pPr>'
    layout = text_shape(f'{struck}<a:lvl1pPr><a:buAutoNum type="romanUcPeriod"/></a:lvl1pPr></a:lstStyle>', 1)
    body = '<a:p><a:r><a:t>Kept</a:t></a:r></a:p><a:p><a:pPr lvl="1"/><a:r><a:t>Gone</a:t></a:r></a:p>'
    assert lines("a.pptx", slides(text_shape(body, 1), layout=layout)) == ["Slide 1", "I. Kept"]


def test_word_forms():
    def field(data):
        begin = f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar></w:r>'
        return f'{begin}<w:r><w:instrText>FORM</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'

    def control(settings, content):
        return f"<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"

    tick = '<x:checkbox xmlns:x="urn:w14"><x:checked x:val="{}"/></x:checkbox>'.format
    entries = '<w:listEntry w:val="weekly"/><w:listEntry w:val="monthly"/>'
    body = (
        field('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>') + run("Yes"),
        field('<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>') + run("No"),
        run("Paid ") + field(f'<w:ddList><w:result w:val="1"/>{entries}</w:ddList>'),
        control(tick(1), '<w:r><w:sym w:font="Wingdings" w:char="F04A"/></w:r>') + run("Pets"),
        control(tick(0), run("○")) + run("Smoking"),
        control("<w:showingPlcHdr/><w:dropDownList/>", run("Choose an item.")),
    )
    assert lines("a.docx", docx(*map(paragraph, body))) == [
        *("☒ Yes", "☐ No", "Paid monthly", "☒ Pets", "☐ Smoking", "[Choose an item.]"),
    ]


def test_opendocument_forms():
    body = """<office:forms><form:form>
      <form:checkbox form:id="a" form:label="Pets" form:current-state="checked"/>
      <form:radio form:id="b" form:label="Smoking"/><form:text form:id="c" form:current-value="Ines"/>
      <form:listbox form:id="d"><form:option form:label="red" form:selected="true"/>
        <form:option form:label="blue" form:current-selected="true"/></form:listbox>
    </form:form></office:forms>
    <text:p><draw:control draw:control="a"/><draw:control draw:control="b"/></text:p>
    <text:p>Name:<draw:control draw:control="c"/>in<draw:control draw:control="d"/></text:p>
    <text:p><field:fieldmark field:type="vnd.oasis.opendocument.field.FORMCHECKBOX">
      <field:param field:name="Checkbox_Checked" field:value="true"/></field:fieldmark>Paid
      <loext:content-control>monthly</loext:content-control></text:p>"""
    assert lines("a.odt", odt(body)) == ["☒ Pets ☐ Smoking", "Name: Ines in blue", "☒ Paid monthly"]


def test_rich_text_fields_and_changes():
    field = r"{{\field{{\*\fldinst {} {{\*\formfield{{{}}}}}}}{{\fldrslt }}}}".format
    source = (
        field("FORMCHECKBOX", r"\fftype1\ffres25\ffdefres1") + "Yes",
        field("FORMCHECKBOX", r"\fftype1\ffres0\ffdefres1") + "No",
        "Paid " + field("FORMDROPDOWN", r"\fftype2\ffres1{\*\ffl weekly}{\*\ffl monthly}"),
        r'5 {\field{\*\fldinst SYMBOL 109 \\f "Symbol" \\s 12}{\fldrslt\f1}}g of 10{\up6\fs16 3}',
        r"In {\deleted 30}{\revised 60} days{\v  at most}, \strike not \strike0 net.",
    )
    document = read_bytes(rtf(r"\par ".join(source)), "a.rtf")
    assert office.lines_of(document) == ["☒ Yes", "☐ No", "Paid monthly", "5 μg of 10³", "In 60 days, net."]
    assert document.notes == ["has pending tracked changes", HIDDEN, STRUCK]


def test_opendocument_lists_start_continue_and_restart():
    def items(*texts, settings="", start=""):
        bodies = (text if "<" in text else f"<text:p>{text}</text:p>" for text in texts)
        listed = "".join(
            f"<text:list-item {start * (not n)}>{b}</text:list-item>" for n, b in enumerate(bodies)
        )
        return f'<text:list text:style-name="L" {settings}>{listed}</text:list>'

    styles = """<text:list-style style:name="L">
      <text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/>
      <text:list-level-style-number text:level="2" style:num-format="a" text:display-levels="2"
        text:start-value="3"/></text:list-style>"""
    body = (
        items(
            "Rent",
            "<text:p>Keys</text:p>" + items("Spare"),
            settings='xml:id="a"',
            start='text:start-value="12"',
        ),
        items("Milk"),
        items("Eggs", settings='text:continue-numbering="true"'),
        items("Notice", settings='text:continue-list="a"'),
    )
    assert lines("a.odt", odt("".join(body), styles)) == [
        *("12. Rent", "13. Keys", "13.c Spare", "1. Milk", "2. Eggs", "14. Notice"),
    ]


def test_a_slides_numbers():
    def item(text, bullet='<a:buAutoNum type="arabicPeriod" startAt="12"/>', level=0):
        return f'<a:p><a:pPr lvl="{level}">{bullet}</a:pPr><a:r><a:t>{text}</a:t></a:r></a:p>'

    inner = item("Spare", '<a:buAutoNum type="alphaLcParenBoth"/>', 1)
    done = item("Done", '<a:buFont typeface="Wingdings"/><a:buChar char="þ"/>')
    body = item("Rent") + inner + item("") + item("Keys") + inner + done + item("Again")
    assert lines("a.pptx", slides(text_shape(body)))[1:] == [
        *("12. Rent", "(a) Spare", "13. Keys", "(a) Spare", "☒ Done", "12. Again"),
    ]


def test_rich_text_numbers_that_are_not_printed():
    source = r"""{\*\listtable{\list{\listlevel\levelnfc0\levelstartat12{\leveltext\'02\'00.;}}
    {\listlevel\levelnfc4\levelstartat1{\leveltext\'03(\'01);}}\listid7}}
    {\*\listoverridetable{\listoverride\listid7\ls1}
    {\listoverride\listid7{\lfolevel\listoverridestartat\levelstartat40}\ls2}}
    \pard\ls1 Rent\par\ilvl1 Spare\par\pard Between\par\pard\ls1 Keys\par\pard\ls2 Notice\par
    \pard{\listtext\f1\'b7\tab}Milk\par{\listtext\f2\'fe\tab}Done\par"""
    assert lines("a.rtf", rtf(source)) == [
        *("12. Rent", "(a) Spare", "Between", "13. Keys", "40. Notice", "- Milk", "☒ Done"),
    ]


def test_rich_text_in_any_script_and_with_any_bytes():
    source = r"""{\fonttbl{\f5\fcharset204 Arial;}{\f6\fcharset128 Gothic;}}{\f5\'c4\'e0} {\f6\'93\'fa}
    {\uc2\u8364\'3f\'3f}5 \u-10179?\u-8694? a|b \{c\}{\pict\bin3 }}{}{\upr{?}{\*\ud{\u937?}}}"""
    assert lines("a.rtf", rtf(source)) == ["Да 日 €5 😊 a|b {c}Ω"]


def test_rich_text_that_is_jumbled_keeps_what_came_before():
    chance = random.Random(2)
    words = r"{ } \par \cell \row \trowd \cellx900 \intbl \pard \u \'e \* \footnote \mmath \mf \listtext \ls1"
    for _ in range(300):
        jumble = " ".join(chance.choices([*words.split(), r"\fldinst", r"\fonttbl", r"\fs0", "x"], k=30))
        assert lines("a.rtf", rtf(rf"First.\par {jumble}"))[0] == "First.", jumble
