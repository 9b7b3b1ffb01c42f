"""The text of a shape, a slide's table or a chart, with its automatic numbers."""

import re
from collections.abc import Iterator, Sequence

from researcher.ingest.readers.office.equations import from_omml
from researcher.ingest.readers.office.numerals import spell
from researcher.ingest.readers.office.package import Element, attribute, find, local
from researcher.ingest.readers.office.remarks import Remarks
from researcher.ingest.readers.office.runs import PLAIN, Look, Run, written
from researcher.ingest.readers.office.symbols import PRIVATE, tick_box

_PARAGRAPH = "{http://schemas.openxmlformats.org/drawingml/2006/main}p"
_BULLETS = ("{*}buNone", "{*}buAutoNum", "{*}buChar", "{*}buBlip")
_FORMS = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
}
_PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}."}


def paragraphs(body: Element | None, remarks: Remarks, inherited: Sequence[Element | None] = ()) -> list[str]:
    """`inherited` are the list styles that it falls back on, the nearest first."""
    styles = [find(body, "lstStyle"), *inherited]
    counts: dict[int, tuple[tuple[str, int], int]] = {}  # for each level, its scheme and start, and its count
    lines = []
    for paragraph in () if body is None else body.iter(_PARAGRAPH):
        level = int(attribute(paragraph, "pPr", "lvl") or 0)
        by_level = [find(style, f"lvl{level + 1}pPr") for style in styles]
        runs = list(_runs(paragraph, [find(settings, "defRPr") for settings in by_level], remarks))
        if any(text.strip() for text, _ in runs):  # an empty paragraph takes no number
            mark = _mark([s for s in (find(paragraph, "pPr"), *by_level) if s is not None], level, counts)
            if text := written(runs, remarks).strip():
                lines.append(f"{mark} {text}".strip())
    return lines


def _mark(settings: list[Element], level: int, counts: dict[int, tuple[tuple[str, int], int]]) -> str:
    last = counts.get(level)
    for ended in [n for n in counts if n >= level]:
        del counts[ended]
    bullet = next((bullet for each in settings for bullet in each.iterchildren(*_BULLETS)), None)
    if bullet is None or local(bullet) != "buAutoNum":
        font = _first(settings, "buFont", "typeface")
        return "" if bullet is None else tick_box(bullet.get("char", ""), font)
    scheme, start = series = bullet.get("type", ""), int(bullet.get("startAt", "1"))
    count = last[1] + 1 if last and last[0] == series else start
    counts[level] = series, count
    pattern = next((pattern for end, pattern in _PUNCTUATION.items() if scheme.endswith(end)), "{}")
    return pattern.format(spell(count, _FORMS.get(scheme[:7], "decimal")))


def _runs(parent: Element, defaults: list[Element | None], remarks: Remarks) -> Iterator[Run]:
    for child in parent:
        match local(child):
            case "r" | "fld":
                yield from _run(child, defaults)
            case "br":
                yield " ", PLAIN
            case "m":
                yield from_omml(child, lambda run: written(_run(run, defaults), remarks)), PLAIN


def _run(run: Element, defaults: list[Element | None]) -> Iterator[Run]:
    settings = [each for each in (*run.iterchildren("{*}rPr"), *defaults) if each is not None]
    height, strike = (
        next((s.get(key, "") for s in settings if s.get(key)), "") for key in ("baseline", "strike")
    )
    script = 0 if not re.search("[1-9]", height) else -1 if height.startswith("-") else 1
    font = _first(settings, "latin", "typeface")
    look = Look(script, is_struck=strike not in ("", "noStrike"), font=font)
    signs = look._replace(font=_first(settings, "sym", "typeface") or font)  # they have a font of their own
    for n, text in enumerate(PRIVATE.split(run.findtext("{*}t") or "")):
        yield text, signs if n % 2 else look


def _first(settings: list[Element], path: str, name: str) -> str:
    return next(filter(None, (attribute(each, path, name) for each in settings)), "")
