import pytest

from researcher import Researcher
from tests.support import documents
from tests.support.documents import shown

# Too short for any detector.
GREEK = "Fee: 5 Ω"
SETTING = {"RESEARCHER_ENCODING": "windows-1253"}


@pytest.fixture
def read(cli, tmp_path):
    return lambda name, content: shown(cli, tmp_path, name, content)


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("windows-1252", "cp1252", "€2,400"),
        ("iso-8859-1", "cp1252", "€2,400 “net”"),
        ("windows-1253", "cp1253", GREEK),
        ("ISO-8859-2", "iso8859-2", "5 zł"),
        ("ks_c_5601-1987", "cp949", "임대료"),
        ("us-ascii", "utf-8", "café for £5"),
        ("no-such-charset", "utf-8", "café for £5"),
    ],
)
def test_a_declared_charset_is_the_charset(read, label, codec, text):
    chapter = f'<?xml version="1.0" encoding="{label}"?><p>{text}</p>'.encode(codec)
    files = {
        "a.eml": f"Subject: Fee\nContent-Type: text/plain; charset={label}\n\n{text}".encode(codec),
        "a.html": f'<!-- <meta charset="koi8-r"> --><meta charset="{label}"><p>{text}'.encode(codec),
        "a.xhtml": chapter,
        "a.epub": documents.epub("Book", chapter),
    }
    for name, content in files.items():
        assert read(name, content)["text"].split("\n")[-1] == text, name


def test_a_byte_order_mark_outranks_a_declaration(read):
    assert read("a.html", f'<meta charset="windows-1252">{GREEK}'.encode("utf-16"))["text"] == GREEK


def test_bytes_that_belie_the_declaration_are_warned_of(read):
    document = read("a.html", '<meta charset="utf-8">Pay £5.'.encode("cp1252"))
    assert "1 of its characters could not be decoded" in document["warnings"][0]


@pytest.mark.parametrize(
    ("codec", "text"),
    [
        ("cp1250", "Czynsz wynosi 900 złotych miesięcznie, płatne z góry."),
        ("cp1251", "Арендная плата составляет 900 рублей в месяц."),
        ("cp932", "家賃は毎月九万円です。"),
        ("gbk", "租金为每月九百元，应提前支付。"),
    ],
)
def test_undeclared_text_is_detected(read, codec, text):
    assert read("a.txt", text.encode(codec))["text"] == text


def test_control_codes_and_a_late_accent(read):
    assert read("a.txt", b"\x1b[1mDone\x1b[0m today")["text"] == "Done today"
    assert read("a.txt", ("word " * 50_000 + "café").encode())["text"].endswith("café")


def test_the_setting_is_for_undeclared_text_that_is_not_utf8(cli, read, tmp_path):
    assert read("a.txt", GREEK.encode("cp1253"))["text"] != GREEK
    with Researcher(tmp_path / "home", encoding="cp1253") as researcher:
        assert researcher.show(tmp_path / "a.txt").text == GREEK
    cli.env |= SETTING
    assert read("a.txt", GREEK.encode("cp1253"))["text"] == GREEK
    assert read("a.zip", documents.archive({"a.md": GREEK.encode("cp1253")}))["text"].endswith(GREEK)
    assert read("a.txt", "café")["text"] == "café"
    assert read("a.html", '<meta charset="latin1">café'.encode("cp1252"))["text"] == "café"


@pytest.mark.parametrize("name", ["klingon", "base64"])
def test_a_wrong_setting_is_named(cli, tmp_path, name):
    result = cli("show", tmp_path / "a.txt", env={"RESEARCHER_ENCODING": name})
    assert result.code == 2 and "RESEARCHER_ENCODING" in result.err and name in result.err


def test_changing_the_setting_reads_text_again_and_reaches_sums(cli, indexed):
    rows = "Unit,Fee\nΩmega,5\nΩmega,7\nAlpha,100\n"
    indexed({"fee.txt": GREEK.encode("cp1253"), "fees.csv": rows.encode("cp1253")})
    assert GREEK not in cli("search", "Fee", "--json").out
    cli.env |= SETTING
    assert cli("index").code == 0
    assert GREEK in cli("search", "Fee", "--json").out
    assert cli("What is the total fee for Ωmega?", "--json").json["short"] == "12"
