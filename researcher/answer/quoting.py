"""An answer made of the sources' own words."""

from collections.abc import Sequence

from researcher.answer.citations import cited, defused, renumber
from researcher.answer.quotes import Quote
from researcher.answer.selection import Selection
from researcher.core.evidence import Evidence
from researcher.core.results import Claim, Draft, Mode
from researcher.language.dates import spoken

_LONGEST = 700


def quoted(selection: Selection) -> Draft:
    lines: list[tuple[str, Sequence[Evidence], bool]] = []
    several_kinds = len({quote.source.kind == "web" for quote in selection.quotes}) > 1
    for side in selection.sides:
        files = {quote.source.file for quote in (side if selection.is_final else selection.quotes)}
        named = len(files) > 1 and (selection.is_final or (len(selection.sides) > 1 and not several_kinds))
        for n, quote in enumerate(side):
            label = ""
            if several_kinds and not n:
                label = "The web: " if quote.source.kind == "web" else "Your documents: "
            elif named and quote.source.file and (not n or side[n - 1].source.file != quote.source.file):
                label = f"{quote.source.file}: "
            lines.append((defused(label + _caution(quote.source) + _shortened(quote)), [quote.source], True))
    return assemble("quoted", lines, selection, "\n")


def assemble(
    mode: Mode, lines: Sequence[tuple[str, Sequence[Evidence], bool]], selection: Selection, joint: str
) -> Draft:
    """Each line is a sentence, its sources and whether they support it. Notes on other versions follow."""
    notes = [(defused(_version_note(e) + e.text), [e], True) for e in _nearest(selection.other_versions)]
    # In quotations, the notes stay with the documents that they are about, ahead of the web's side.
    web = [line for line in lines if mode == "quoted" and line[1][0].kind == "web"]
    lines = [line for line in lines if line not in web]
    every = [*lines, *notes, *web]
    sources = list(dict.fromkeys(source for _, cites, _ in every for source in cites))
    claims = [Claim(text, tuple(sources.index(s) + 1 for s in cites), ok) for text, cites, ok in every]
    shown = [
        cited(c.text, c.sources) + ("" if c.supported else " (Not supported by the sources.)") for c in claims
    ]
    parts = [joint.join(shown[: len(lines)]), *shown[len(lines) :], *map(defused, selection.remarks)]
    text = "\n".join(filter(None, parts))
    text, ordered = renumber(text, sources)
    facts = [fact for side in selection.sides for quote in side for fact in quote.facts]
    return Draft(
        status="answered",
        mode=mode,
        text=text,
        sources=ordered,
        claims=tuple(claims),
        highlights=tuple(facts),
    )


def _nearest(versions: Sequence[Evidence]) -> list[Evidence]:
    """Of each clause, the version last replaced and the next to come, and all whose order is unclear."""
    replaced = {(e.collection, e.clause): e for e in versions if e.standing == "superseded"}
    upcoming = {(e.collection, e.clause): e for e in reversed(versions) if e.standing == "upcoming"}
    return [*(e for e in versions if e.standing == "unclear"), *replaced.values(), *upcoming.values()]


def _version_note(version: Evidence) -> str:
    if version.standing == "unclear":
        return "Another version differs, and it is unclear which applies: "
    return "This replaced: " if version.standing == "superseded" else "Still to come: "


def _caution(source: Evidence) -> str:
    if source.standing == "upcoming" and source.effective:
        return f"Not in force until {spoken(source.effective)}: "
    return {"superseded": "No longer in force: ", "draft": "In a draft: "}.get(source.standing, "")


def _shortened(quote: Quote) -> str:
    """A very long sentence is cut to the stretch around the fact that was asked for."""
    text = quote.shown
    if len(text) <= _LONGEST or quote.source.role in ("section", "result"):
        return text
    start = max(0, text.find(quote.facts[0]) - _LONGEST // 2) if quote.facts else 0
    start = text.rfind(" ", 0, start) + 1
    end = (
        len(text)
        if start + _LONGEST >= len(text)
        else max(text.rfind(" ", start, start + _LONGEST), start + _LONGEST // 2)
    )
    return ("… " if start else "") + text[start:end] + (" …" if end < len(text) else "")
