"""Evidence cut into what can be quoted, a sentence or a row, and those lines as the models see them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import dropwhile
from pathlib import PurePosixPath

from researcher.core.evidence import Evidence
from researcher.language.quantities import without_note_marks
from researcher.language.sentences import split_sentences
from researcher.language.words import words

_LIST_ITEM = re.compile(r"[-•*–▪]\s|\(?[a-z\d]{1,4}\)\s|⁽\w{1,2}⁾\s")
_BULLET = re.compile(r"[-•*–▪]\s+")
_ENDS = tuple(".!?;:,。")
_CONTEXT_CHARS = 240  # of a line's neighbour, or of one heading


@dataclass(frozen=True, slots=True)
class Line:
    source: Evidence
    text: str  # as the document has it; "\n" where a page break divides it
    quotable: bool = True  # a heading or a table's header is only context
    before: str = ""  # the sentence before it
    introduction: str = ""  # of the list that it is an item of
    items: tuple[str, ...] = ()  # of the list that it introduces
    labelled: str = ""  # a table row, with each cell under its column's name

    @property
    def plain(self) -> str:
        return self.labelled or self.text.replace("\n", " ")


def lines_of(source: Evidence) -> list[Line]:
    return list(_rows(source) if source.form == "table" else _sentences(source))


def lines_in(passages: Iterable[Evidence]) -> list[Line]:
    """Of one document, less those that the overlap of two passages repeats."""
    found: list[Line] = []
    previous = ""
    for source in passages:
        found += dropwhile(partial(_stands_in, previous), lines_of(source))
        previous = source.text
    return found


def _stands_in(text: str, line: Line) -> bool:
    return line.text in text


def heading_of(source: Evidence, parties: Iterable[str] = ()) -> str:
    """Where the text stands, with whatever its parties and the file's name add to the title."""
    known = set(words(source.title))
    names = words(" ".join([source.about, *sorted(parties), PurePosixPath(source.file or "").stem]))
    added = " ".join(list(dict.fromkeys(name for name in names if name not in known))[:8])
    headings = [each for each in (source.section or "").split(" > ") if each and each != source.title]
    title = source.title[:100] + (f" ({added})" if added else "")
    return f"{' > '.join([title, *(each[:_CONTEXT_CHARS] for each in headings[-2:])])}:"


def skimmed(heading: str, lines: Iterable[Line]) -> list[str]:
    """A whole passage: its heading, then one text for each line."""
    return [heading, *(_closed(line.text) for line in lines)]


def close_up(heading: str, line: Line) -> list[str]:
    """One line, which is the third text, with what it may lean on."""
    lead = (line.introduction or line.before)[-_CONTEXT_CHARS:]
    return [heading, _closed(lead), _closed(line.plain), "; ".join(line.items)[:_CONTEXT_CHARS]]


def premise(line: Line) -> str:
    """A line as the checker is given it."""
    return " ".join(filter(None, (line.introduction, line.plain, "; ".join(line.items)[:_CONTEXT_CHARS])))


def _closed(text: str) -> str:
    """The encoders have no token for the end of a line."""
    text = text.replace("\n", " ")
    return text if not text or without_note_marks(text).endswith(_ENDS) else f"{text} ."


def _rows(source: Evidence) -> Iterator[Line]:
    first, *rows = source.text.split("\n")
    header = [cell.strip() for cell in first.split("|")] if rows and _is_header(first) else []
    yield Line(source, first, quotable=not header)
    for row in rows:
        cells = [cell.strip() for cell in row.split("|")]
        named = zip(header, cells, strict=True) if len(cells) == len(header) else ()
        labelled = "; ".join(f"{name}: {cell}" if name else cell for name, cell in named if cell)
        yield Line(source, row, labelled=labelled)


def _is_header(row: str) -> bool:
    cells = (without_note_marks(cell.strip()) for cell in row.split("|"))
    return not any(re.fullmatch(r"\W*(?:[A-Z]{3} )?(?!(?:19|20)\d\d$)[\d.,]+\W*", cell) for cell in cells)


def _sentences(source: Evidence) -> list[Line]:
    headings = {source.title, *(source.section or "").split(" > ")}
    found: list[Line] = []
    introducing: int | None = None
    for paragraph in source.text.split("\n"):
        is_all_it_says = paragraph == source.text and (paragraph == source.title or paragraph.endswith("."))
        if paragraph in headings and not is_all_it_says:
            found.append(Line(source, paragraph, quotable=False))
            continue
        is_item = bool(_LIST_ITEM.match(paragraph))
        sentences = split_sentences(_BULLET.sub("", paragraph, 1) if _BULLET.match(paragraph) else paragraph)
        last = found[-1] if found and found[-1].quotable else None
        if (
            last
            and sentences
            and not is_item
            and sentences[0][0].islower()
            and not without_note_marks(last.text).endswith((".", ":", ";"))
        ):
            found[-1] = replace(last, text=f"{last.text}\n{sentences.pop(0)}")
        if introducing is not None and (is_item or introducing == len(found) - 1):
            found[introducing] = replace(found[introducing], items=(*found[introducing].items, paragraph))
        else:
            introducing = None
        for sentence in sentences:
            before = found[-1].text if found and found[-1].quotable else ""
            introduction = "" if introducing is None else found[introducing].text
            found.append(Line(source, sentence, any(map(str.isalnum, sentence)), before, introduction))
        if sentences and sentences[-1].endswith(":"):
            introducing = len(found) - 1
    return found
