import base64
import io
import struct
from email.message import EmailMessage

import pytest
from compressed_rtf import compress
from PIL import Image, ImageDraw

from tests.support import documents
from tests.support.documents import outline, shown


@pytest.fixture
def read(cli, tmp_path):
    return lambda name, content: shown(cli, tmp_path, name, content)


def multipart(kind, *parts):
    inside = "".join(f"--{kind}\n{part}\n" for part in parts)
    return f'Content-Type: multipart/{kind}; boundary="{kind}"\n\n{inside}--{kind}--\n'


def part(kind, content, *headers):
    return "\n".join([f"Content-Type: {kind}", *headers, "", content])


def test_text_after_an_inline_attachment(read):
    file = part("text/csv", "a,b", 'Content-Disposition: inline; filename="rents.csv"')
    plain = multipart("mixed", part("text/plain", "Before."), file, part("text/plain", "After."))
    html = multipart("mixed", part("text/html", "<p>Before."), file, part("text/html", "<p>After."))
    for body in (plain, multipart("alternative", part("text/plain", "Before.\n\nAfter."), html)):
        document = read("a.eml", f"Subject: Rent\n{body}")
        assert document["text"] == "Subject: Rent\n\nBefore.\n\nAfter.\n\nAttachment: rents.csv\n\na | b"


@pytest.mark.parametrize("plain", ["", " \n", "Open this in a program that shows HTML."])
def test_the_html_body_when_the_plain_one_lacks_it(read, plain):
    data = documents.eml("Rent", plain, html="<p>The rent rises next March by five percent.")
    assert read("a.eml", data)["text"].endswith("\n\nThe rent rises next March by five percent.")


def test_the_html_body_when_it_strikes_text_out(read):
    data = documents.eml("Rent", "Pay 500 600.", html="<p>Pay <s>500</s> 600.")
    assert read("a.eml", data)["text"].endswith("Pay 600.")


def test_headers_are_decoded(read):
    data = (
        "Subject: =?iso-8859-1?Q?=802,400_f=FCr?=\n =?utf-8?B?IE3DpHJ6?= now\n"
        'From: "=?ks_c_5601-1987?B?sei5zrz2?=" <kim@example.org>\nTo: Zoë <z@example.org>\n'
        "Content-Type: text/plain; charset=windows-1252\n\nYes."
    )
    assert read("a.eml", data.encode("cp1252"))["text"].split("\n\n")[:3] == [
        "Subject: €2,400 für März now",
        'From: "김민수" <kim@example.org>',
        "To: Zoë <z@example.org>",
    ]


def test_an_attachment_keeps_its_name_and_charset(read):
    message = EmailMessage()
    message["Subject"] = "Fee"
    message.add_attachment("5 Ω", charset="windows-1253", filename="τέλος.txt")
    message.add_attachment(documents.pdf(documents.lines_at(72, 100, ["Pay."])), "application", "pdf")
    assert read("a.eml", message.as_bytes())["text"].endswith(
        "τέλος.txt\n\n5 Ω\n\nAttachment: pdf.pdf\n\nPay."
    )


def test_a_forwarded_message(read):
    inner = "Subject: Café\nContent-Type: text/plain; charset=utf-8\n\nPay £5."
    packed = base64.encodebytes(inner.encode()).decode()
    for each in (
        part("message/rfc822", inner),
        part("message/rfc822", packed, "Content-Transfer-Encoding: base64"),
    ):
        text = read("a.eml", f"Subject: Fwd\n{multipart('mixed', each)}")["text"]
        assert text.endswith("Attachment: message.eml\n\nSubject: Café\n\nPay £5.")


def test_logos_and_signatures_make_no_noise_and_other_files_do(read):
    body = multipart(
        "related", part("text/html", 'Hello.<img src="cid:a">'), part("image/png; name=a.png", "x")
    )
    others = part("application/pgp-signature", "x"), part("application/x-cad; name=plan.dwg", "x")
    [warning] = read("a.eml", f"Subject: Plan\n{multipart('mixed', body, *others)}")["warnings"]
    assert warning.startswith("the attachment plan.dwg was skipped")


def test_a_large_picture_in_the_body_is_an_attachment(read):
    def pictured(size):
        page = Image.new("L", size, "white")
        ImageDraw.Draw(page).text((20, 20), "Rent is 900.", font_size=40)
        page.save(data := io.BytesIO(), "PNG")
        packed = base64.encodebytes(data.getvalue()).decode()
        picture = part("image/png; name=a.png", packed, "Content-Transfer-Encoding: base64")
        document = read("a.eml", f"Subject: Rent\n{multipart('related', part('text/html', 'See.'), picture)}")
        return " ".join([document["text"], *document["warnings"]])  # a warning, where there is no OCR

    assert "a.png" in pictured((800, 600)) and "a.png" not in pictured((300, 80))


def test_a_mailbox(read):
    first = documents.eml("Rent", "Pay weekly.\n\n>From June, monthly.", {"a.txt": b"Rent is 900."})
    second = documents.eml("Keys", "Hello.\n\nFrom now on, ring at 9:30.\n\nThanks.")
    data = b"".join(
        b"From ines@example.org Mon Mar  3 09:30:00 2025\n%b\n" % each for each in (first, second)
    )
    document = read("inbox.mbox", data)
    titles = [("Message: 1 (Rent)", 1), ("Attachment: a.txt", 2), ("Message: 2 (Keys)", 1)]
    assert [entry[1:] for entry in outline(document)] == titles
    assert "\nFrom June, monthly." in document["text"] and "From now on, ring" in document["text"]


def item(header, values):
    """A value is a number, text in Unicode, bytes, or a list that holds text in a code page."""
    kinds = {int: 3, str: 0x1F, bytes: 0x102, list: 0x1E}
    streams, listing = {}, bytes(header)
    for key, value in values.items():
        kind = kinds[type(value)]
        listing += struct.pack("<HHIQ", kind, key, 6, value if kind == 3 else 0)
        if kind != 3:
            data = value.encode("utf-16-le") if kind == 0x1F else value[0] if kind == 0x1E else value
            streams[f"__substg1.0_{key:04X}{kind:04X}"] = data
    return streams | {"__properties_version1.0": listing}


def test_outlook_code_pages_and_encoded_headers(read):
    sent = "From: =?utf-8?Q?Zo=C3=AB?= <z@example.org>\n"
    values = {
        0x3FFD: 1253,
        0x3FDE: 65001,
        0x37: ["5 Ω".encode("cp1253")],
        0x7D: sent,
        0x1013: "<p>€5".encode(),
    }
    text = read("a.msg", documents.compound_file(item(32, values)))["text"]
    assert text == "Subject: 5 Ω\n\nFrom: Zoë <z@example.org>\n\n€5"


def test_outlook_rich_text_and_an_attached_message(read):
    inner = item(24, {0x37: "Rent", 0x1009: compress(rb"{\rtf1\ansi Pay at the caf\'e9.\par}")})
    attachment = item(8, {0x3705: 5, 0x3001: "Rent"}) | {"__substg1.0_3701000D": inner}
    data = documents.compound_file(item(32, {0x37: "Fwd"}) | {"__attach_version1.0_#00000000": attachment})
    document = read("a.msg", data)
    assert document["text"] == "Subject: Fwd\n\nAttachment: Rent.msg\n\nSubject: Rent\n\nPay at the café."
    assert not document["warnings"]
