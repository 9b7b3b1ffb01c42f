"""Build small files in each format that we read."""

import io
import struct
import zipfile
from email.message import EmailMessage

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def archive(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as target:
        for name, content in members.items():
            target.writestr(name, content)
    return data.getvalue()


def text_at(x, y, text, size=11, bold=False):
    """One line for `pdf`, `y` points from the top of an A4 page."""
    escaped = text.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
    return f"BT /{'B' if bold else 'R'} {size} Tf {x} {842 - y} Td ({escaped}) Tj ET"


def lines_at(x, y, lines):
    return [text_at(x, y + 14 * n, line) for n, line in enumerate(lines)]


def pdf(*pages, outline=(), fields=(), password=None, rotate=0, crop=None):
    """A page is a list of drawing commands. `outline` holds (title, page index), `fields` (x, y, value)."""
    from pypdf import PdfWriter
    from pypdf.generic import (
        ArrayObject,
        DictionaryObject,
        NameObject,
        RectangleObject,
        StreamObject,
        read_object,
    )

    def parsed(source):
        return read_object(io.BytesIO(source.encode() + b" "), None)

    writer = PdfWriter()
    font = "<< /Type /Font /Subtype /Type1 /Encoding /WinAnsiEncoding /BaseFont /Helvetica{} >>"
    for commands in pages:
        page = writer.add_blank_page(595, 842)
        page[NameObject("/Resources")] = parsed(
            f"<< /Font << /R {font.format('')} /B {font.format('-Bold')} >> >>"
        )
        page.rotation = rotate
        if crop:
            page.cropbox = RectangleObject(crop)
        stream = StreamObject()
        stream.set_data("\n".join(commands).encode("cp1252"))
        page.replace_contents(stream)
    for title, index in outline:
        writer.add_outline_item(title=title, page_number=index)
    widgets = ArrayObject()
    for n, (x, y, value) in enumerate(fields):
        box = f"[{x} {838 - y} {x + 120} {852 - y}]"
        widget = parsed(f"<< /Type /Annot /Subtype /Widget /FT /Tx /T (f{n}) /V ({value}) /Rect {box} >>")
        widgets.append(writer.add_annotation(0, widget).indirect_reference)
    if widgets:
        writer.root_object[NameObject("/AcroForm")] = DictionaryObject({NameObject("/Fields"): widgets})
    if password:
        writer.encrypt(password)
    data = io.BytesIO()
    writer.write(data)
    return data.getvalue()


def scanned(data, turn=0):
    """The top of a PDF's first page again, as a picture."""
    import pypdfium2

    picture = (
        pypdfium2.PdfDocument(data)[0]
        .render(scale=2, crop=(50, 690, 130, 70))
        .to_pil()
        .rotate(turn, expand=True)
    )
    result = io.BytesIO()
    picture.save(result, "PDF", resolution=144)
    return result.getvalue()


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, style=None, number=None):
    """For `docx`. `content` is text or runs; `number` is (list, level)."""
    settings = f'<w:pStyle w:val="{style}"/>' if style else ""
    if number:
        settings += f'<w:numPr><w:ilvl w:val="{number[1]}"/><w:numId w:val="{number[0]}"/></w:numPr>'
    return f"<w:p><w:pPr>{settings}</w:pPr>{content if content.startswith('<') else run(content)}</w:p>"


def table(rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def docx(*body, namespace=WORD, **parts):
    """`parts` gives the inside of other parts by kind: styles, numbering, footnotes, header, comments."""

    def links(targets):
        listed = (f'<Relationship Type="{_LINKS}/{kind}" Target="{name}"/>' for kind, name in targets.items())
        return f"<Relationships>{''.join(listed)}</Relationships>"

    compatibility = "http://schemas.openxmlformats.org/markup-compatibility/2006"
    contents = {"document": f"<w:body>{''.join(body)}</w:body>", **parts}
    return archive(
        {
            f"word/{kind}.xml": f'<w:{kind} xmlns:w="{namespace}" xmlns:mc="{compatibility}">{xml}</w:{kind}>'
            for kind, xml in contents.items()
        }
        | {
            "_rels/.rels": links({"officeDocument": "word/document.xml"}),
            "word/_rels/document.xml.rels": links({kind: f"{kind}.xml" for kind in parts}),
        }
    )


def xlsx(sheets):
    import openpyxl

    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    data = io.BytesIO()
    workbook.save(data)
    return data.getvalue()


def pptx(*slides, rows=()):
    """Each slide is (title, text, speaker's notes). `rows` make a table on the last."""
    from pptx import Presentation

    deck = Presentation()
    for title, text, notes in slides:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, text
        slide.notes_slide.notes_text_frame.text = notes
    if rows:
        cells = slide.shapes.add_table(len(rows), len(rows[0]), 0, 5_000_000, 4_000_000, 1_000_000).table
        for cell, text in zip(cells.iter_cells(), (text for row in rows for text in row), strict=True):
            cell.text = text
    data = io.BytesIO()
    deck.save(data)
    return data.getvalue()


def odt(body, styles=""):
    names = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "text", "table", "style")
    )
    inside = f"{styles}<office:body>{body}</office:body>"
    content = f"<office:document-content {names}>{inside}</office:document-content>"
    return archive({"content.xml": content, "META-INF/manifest.xml": "<manifest/>"})


def epub(title, *chapters):
    items = "".join(f'<item id="c{n}" href="c%20{n}.xhtml"/>' for n in range(len(chapters)))
    order = "".join(f'<itemref idref="c{n}"/>' for n in range(len(chapters)))
    return archive(
        {f"book/c {n}.xhtml": chapter for n, chapter in reversed(list(enumerate(chapters)))}
        | {
            "META-INF/container.xml": '<container><rootfile full-path="book/book.opf"/></container>',
            "book/book.opf": f"<package><title>{title}</title>{items}<spine>{order}</spine></package>",
        }
    )


def eml(subject, body, attachments=None, html=None):
    message = EmailMessage()
    message["Subject"], message["From"] = subject, "Ines Duarte <ines@example.org>"
    message.set_content(body)
    if html:
        message.add_alternative(html, subtype="html")
    for name, data in (attachments or {}).items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message.as_bytes()


def msg(subject, body, file_name, file_data):
    """An Outlook message with one attachment."""

    def streams(header, texts, numbers=(), blobs=()):
        values = {(key, 0x1F): text.encode("utf-16-le") for key, text in texts.items()}
        values |= {(key, 0x102): data for key, data in blobs}
        entries = [(kind, key, len(data)) for (key, kind), data in values.items()]
        entries += [(3, key, number) for key, number in numbers]
        listing = b"".join(struct.pack("<HHIQ", kind, key, 6, value) for kind, key, value in entries)
        named = {f"__substg1.0_{key:04X}{kind:04X}": data for (key, kind), data in values.items()}
        return named | {"__properties_version1.0": header + listing}

    attachment = streams(bytes(8), {0x3707: file_name}, [(0x3705, 1)], [(0x3701, file_data)])
    top = streams(struct.pack("<8x4I8x", 0, 1, 0, 1), {0x37: subject, 0x1000: body, 0x1A: "IPM.Note"})
    folders = {
        "__attach_version1.0_#00000000": attachment,
        "__nameid_version1.0": {"__substg1.0_00020102": b""},
    }
    return compound_file(top | folders)


def compound_file(tree):
    """Office's old container. A dict is a folder, and each stream has to fit in 64 small sectors."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF
    entries, small, small_table = [["Root Entry", 5, free, free, 0, 0]], bytearray(), []

    def add(folder, parent):
        for name, content in folder.items():
            entry = [name, 1 if isinstance(content, dict) else 2, parent[3], free, end, 0]
            parent[3] = len(entries)
            entries.append(entry)
            if isinstance(content, dict):
                add(content, entry)
            elif content:
                count = -(-len(content) // 64)
                entry[4:] = len(small_table), len(content)
                small_table.extend([*range(len(small_table) + 1, len(small_table) + count), end])
                small.extend(content.ljust(count * 64, b"\0"))

    def packed(numbers):
        return struct.pack("<128I", *numbers, *[free] * (128 - len(numbers)))

    add(tree, entries[0])
    listed, stored = -(-len(entries) // 4), -(-len(small) // 512)
    entries[0][4:] = 2 + listed, len(small)
    sectors = [0xFFFFFFFD, end, *range(3, 2 + listed), end, *range(3 + listed, 2 + listed + stored), end]
    directory = b"".join(
        struct.pack("<64sHBB3I36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, free, *rest)
        for name, kind, *rest in entries
    )
    signature = bytes.fromhex("d0cf11e0a1b11ae1")
    header = struct.pack("<8s16x5H6x10I", signature, 62, 3, 0xFFFE, 9, 6, 0, 1, 2, 0, 4096, 1, 1, end, 0, 0)
    parts = [packed(sectors), packed(small_table), directory.ljust(512 * listed, b"\0")]
    return b"".join([header.ljust(512, b"\xff"), *parts, small.ljust(512 * stored, b"\0")])


def shown(cli, folder, name, content):
    """What `research show --json` makes of a file."""
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    result = cli("show", folder / name, "--json")
    assert result.code == 0, result
    return result.json


def outline(document):
    return [(section["label"], section["title"], section["level"]) for section in document["sections"]]
