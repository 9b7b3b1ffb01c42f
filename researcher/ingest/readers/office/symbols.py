"""Symbol fonts, which draw other signs in the places of letters: "m" in Symbol is μ."""

import re
from functools import cache

from researcher.ingest.readers.formatting import TICKED, UNTICKED

UNKNOWN = "\ufffd"
PRIVATE = re.compile("([\uf020-\uf0ff]+)")  # where Windows keeps the 224 signs of any symbol font

_FIELD = re.compile(r'\s*SYMBOL\s+(0x[\da-f]{1,4}|\d{1,5})\b(?:.*?\\f\s*"([^"]*)")?', re.IGNORECASE)
_ADOBE = {"symbol": "/Symbol", "symbolmt": "/Symbol", "zapfdingbats": "/ZapfDingbats"}
# The signs that say something in a document, by their first code. The rest are ornaments.
_DINGBATS = {
    "wingdings": {
        **{0x22: "✂", 0x28: "☎✆✉", 0x43: "👍👎☜☞", 0x4A: "☺😐☹", 0x6C: f"●❍■{UNTICKED * 2}❑❒⬧⧫◆❖⬥{TICKED}"},
        **{0x80: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿", 0x9E: "·•▪○○○◉◎", 0xA7: f"▪{UNTICKED}", 0xAB: "★", 0xD8: "➢"},
        **{0xDF: "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳", 0xFB: f"✗✓{TICKED * 2}"},
    },
    "wingdings2": {0x2A: UNTICKED, 0x4F: f"✗✓{TICKED * 4}", 0x97: "•●○", 0xA2: f"■{UNTICKED}"},
    "wingdings3": {0x70: "▲▼△▽◀▶"},
    "webdings": {0x33: "◀▶▲▼", 0x61: "✓", 0x63: UNTICKED, 0x67: "■", 0x6E: "●", 0x72: "✗"},
    "marlett": {0x61: "✓✓", 0x72: "✗"},
}


def drawn(text: str, font: str) -> str:
    """What a font shows for this text."""
    return text.translate(_signs(font)) if is_symbol_font(font) else text


def is_symbol_font(font: str) -> bool:
    return bool(font) and (_key(font) in _ADOBE or _key(font) in _DINGBATS)


def tick_box(bullet: str, font: str) -> str:
    """The bullet of a checklist, and nothing for any other."""
    return {TICKED: TICKED, "☑": TICKED, UNTICKED: UNTICKED}.get(drawn(bullet, font).strip(), "")


def symbol_field(instruction: str) -> tuple[str, str] | None:
    """The character and the font that one of Word's SYMBOL fields asks for."""
    if found := _FIELD.match(instruction):
        return chr(int(found[1], 16 if "x" in found[1].lower() else 10)), found[2] or ""
    return None


def _key(font: str) -> str:
    return font.lower().replace(" ", "")


@cache
def _signs(font: str) -> dict[int, str]:
    if encoding := _ADOBE.get(_key(font)):
        from pypdf._codecs import charset_encoding

        listed = enumerate(charset_encoding[encoding])
        known = {code: sign for code, sign in listed if sign.isprintable()}
        if encoding == "/Symbol":  # Adobe gives these codes for private use
            known |= dict(zip(b"\xd2\xd3\xd4\xe2\xe3\xe4", "®©™®©™", strict=True))
    else:
        stretches = _DINGBATS[_key(font)].items()
        known = {code: sign for first, signs in stretches for code, sign in enumerate(signs, first)}
    table = {0xF020: " "}
    for code in range(0x21, 0x100):
        typed = bytes([code]).decode("cp1252", "ignore") or chr(code)
        table |= dict.fromkeys((code, ord(typed), 0xF000 + code), known.get(code, UNKNOWN))
    return table | {0xA0: " "}
