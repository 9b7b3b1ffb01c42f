"""Office files from their XML, for what the libraries can't write."""

from researcher.ingest.chunking import document_text
from researcher.ingest.reading import read_bytes
from tests.support.documents import archive

_OOXML = "http://schemas.openxmlformats.org"
_NAMES = " ".join(
    f'xmlns:{prefix}="{_OOXML}/{name}"'
    for prefix, name in {
        "w": "wordprocessingml/2006/main",
        "p": "presentationml/2006/main",
        "a": "drawingml/2006/main",
        "c": "drawingml/2006/chart",
        "dgm": "drawingml/2006/diagram",
        "m": "officeDocument/2006/math",
        "r": "officeDocument/2006/relationships",
        "mc": "markup-compatibility/2006",
    }.items()
)
_OPEN = {name: name for name in ("office", "text", "table", "style", "form", "chart")} | {"draw": "drawing"}
_OPEN_NAMES = (
    " ".join(f'xmlns:{p}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for p, name in _OPEN.items())
    + ' xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:loext="urn:loext"'
    + ' xmlns:field="urn:openoffice:names:experimental:ooo-ms-interop:xmlns:field:1.0"'
)
_FONTS = ("Symbol", "Wingdings", "Wingdings 2", "Webdings")


def lines_of(document):
    return [line.strip() for line in document_text(document).splitlines() if line.strip()]


def lines(name, data):
    return lines_of(read_bytes(data, name))


def part(kind, root, inside, *linked, settings=""):
    """`linked` are the parts that it refers to, as "r0", "r1" and so on."""
    return kind, "xml", f"<{root} {_NAMES} {settings}>{inside}</{root}>", linked


def package(main, types=""):
    """A part is its kind, its suffix, its content and the parts that it refers to."""
    members = {"[Content_Types].xml": f"<Types>{types}</Types>"}

    def add(index, parts):
        members[index] = links = ""
        for n, (kind, suffix, content, linked) in enumerate(parts):
            name = f"part{len(members)}.{suffix}"
            members[f"parts/{name}"] = content
            links += f'<Relationship Id="r{n}" Type="{_OOXML}/{kind}" Target="/parts/{name}"/>'
            add(f"parts/_rels/{name}.rels", linked)
        members[index] = f"<Relationships>{links}</Relationships>"

    add("_rels/.rels", [main])
    return archive(members)


def word(body, *linked, types=""):
    return package(part("officeDocument", "w:document", f"<w:body>{body}</w:body>", *linked), types)


def text_shape(body, placeholder=None, settings=""):
    held = "" if placeholder is None else f'<p:ph idx="{placeholder}"/>'
    about = f"<p:nvSpPr><p:cNvPr {settings}/><p:nvPr>{held}</p:nvPr></p:nvSpPr>"
    return f"<p:sp>{about}<p:txBody>{body}</p:txBody></p:sp>"


def frame(graphic):
    inside = f"<a:graphic><a:graphicData>{graphic}</a:graphicData></a:graphic>"
    return f"<p:graphicFrame><p:nvGraphicFramePr/>{inside}</p:graphicFrame>"


def slides(shapes, *linked, layout="", shared=(), settings=""):
    """Of one slide."""
    tree = "<p:cSld><p:spTree>{}</p:spTree></p:cSld>".format
    laid_out = part("slideLayout", "p:sldLayout", tree(layout))
    slide = part("slide", "p:sld", tree(shapes), *linked, laid_out, settings=settings)
    order = '<p:sldIdLst><p:sldId r:id="r0"/></p:sldIdLst>'
    return package(part("officeDocument", "p:presentation", order, slide, *shared))


def workbook(rows, *linked, shared=()):
    """Of one sheet."""
    sheet = part("worksheet", "worksheet", f"<sheetData>{rows}</sheetData>", *linked)
    order = '<sheets><sheet name="Flats" r:id="r0"/></sheets>'
    return package(part("officeDocument", "workbook", order, sheet, *shared))


def open_part(body, styles=""):
    inside = f"{styles}<office:body>{body}</office:body>"
    return f"<office:document-content {_OPEN_NAMES}>{inside}</office:document-content>"


def odt(body, styles="", others=None):
    members = {"content.xml": open_part(body, styles), "META-INF/manifest.xml": "<manifest/>"}
    return archive(members | (others or {}))


def rtf(body):
    fonts = "".join(rf"{{\f{n}\fcharset2 {name};}}" for n, name in enumerate(_FONTS, 1))
    return rf"{{\rtf1\ansi\deff0{{\fonttbl{{\f0 Arial;}}{fonts}}}{body}}}".encode()


# Each of these takes paragraphs and a table's rows. A paragraph or a cell is a list of runs, and a run is
# its text, or its look ("up", "down", "struck" or a font) and its text.


def _runs(runs, form, looks, font):
    pairs = (("", run) if isinstance(run, str) else run for run in runs)
    return "".join(form.format(look and (looks.get(look) or font.format(look)), text) for look, text in pairs)


def _table(rows, table, row, cell, written):
    return rows and table.format(
        "".join(row.format("".join(cell.format(written(c)) for c in r)) for r in rows)
    )


def _formatted_word(*paragraphs, rows=""):
    looks = {way: f'<w:vertAlign w:val="{name}script"/>' for way, name in (("up", "super"), ("down", "sub"))}

    def written(runs):
        form, font = "<w:r><w:rPr>{}</w:rPr><w:t>{}</w:t></w:r>", '<w:rFonts w:ascii="{}"/>'
        return f"<w:p>{_runs(runs, form, looks | {'struck': '<w:strike/>'}, font)}</w:p>"

    table = _table(rows, "<w:tbl>{}</w:tbl>", "<w:tr>{}</w:tr>", "<w:tc>{}</w:tc>", written)
    return word("".join(map(written, paragraphs)) + table)


def _formatted_slides(*paragraphs, rows=""):
    looks = {"up": ' baseline="30000">', "down": ' baseline="-25000">', "struck": ' strike="sngStrike">'}

    def written(runs):
        xml = _runs(runs, "<a:r><a:rPr{}</a:rPr><a:t>{}</a:t></a:r>", looks, '><a:latin typeface="{}"/>')
        return f"<a:p>{xml.replace('<a:rPr</', '<a:rPr></')}</a:p>"

    cell = "<a:tc><a:txBody>{}</a:txBody></a:tc>"
    table = _table(rows, frame("<a:tbl>{}</a:tbl>"), "<a:tr>{}</a:tr>", cell, written)
    return slides(text_shape("".join(map(written, paragraphs))) + table)


def _formatted_workbook(*paragraphs, rows=""):
    looks = {way: f'<vertAlign val="{name}script"/>' for way, name in (("up", "super"), ("down", "sub"))}

    def written(runs):
        form = "<r><rPr>{}</rPr><t>{}</t></r>"
        return _runs(runs, form, looks | {"struck": "<strike/>"}, '<rFont val="{}"/>')

    cell = '<c t="inlineStr"><is>{}</is></c>'
    return workbook(_table(rows or [[runs] for runs in paragraphs], "{}", "<row>{}</row>", cell, written))


def _formatted_odt(*paragraphs, rows=""):
    settings = {"up": 'text-position="super 58%"', "down": 'text-position="-33% 58%"'}
    settings |= {"struck": 'text-line-through-style="solid"'} | {f: f'font-name="{f}"' for f in _FONTS}
    style = '<style:style style:name="{}" style:family="text"><style:text-properties style:{}/></style:style>'

    def written(runs):
        spans = _runs(runs, '<text:span text:style-name="{}">{}</text:span>', {}, "{}")
        return f"<text:p>{spans}</text:p>"

    tags = (f"<table:table{tag}>{{}}</table:table{tag}>" for tag in ("", "-row", "-cell"))
    body = "".join(map(written, paragraphs)) + _table(rows, *tags, written)
    return odt(body, "".join(style.format(*each) for each in settings.items()))


def _formatted_rtf(*paragraphs, rows=""):
    looks = {"up": r"\super ", "down": r"\sub ", "struck": r"\strike "}
    looks |= {name: rf"\f{n} " for n, name in enumerate(_FONTS, 1)}

    def written(runs):
        return "".join(c if c.isascii() else rf"\u{ord(c)}?" for c in _runs(runs, "{{{}{}}}", looks, ""))

    table = _table(rows, "{}", r"\trowd\intbl {}\row ", r"{}\cell ", written)
    return rtf("".join(rf"{written(runs)}\par " for runs in paragraphs) + table)


FORMATS = {
    "docx": _formatted_word,
    "odt": _formatted_odt,
    "pptx": _formatted_slides,
    "xlsx": _formatted_workbook,
    "rtf": _formatted_rtf,
}
