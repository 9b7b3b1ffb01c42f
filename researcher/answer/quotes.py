"""Evidence cut into what can be quoted: a sentence, a table row or a list, with enough to stand alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from researcher.core.evidence import Evidence
from researcher.language.dates import YEAR
from researcher.language.quantities import digits_of
from researcher.language.sentences import split_sentences

_LEANS_BACK = re.compile(
    r"(?:[^,]{0,60}, (?:he|she)|It|Its|They|Their|He|His|She|Her|That|Those|These|Such|"
    r"This(?! [A-Z]| (?:policy|version|agreement)))\b"
)
_LIST_ITEM = re.compile(r"[-•*–▪]\s|\(?[a-z\d]{1,3}\)\s")
_LONGEST_LEAD, _LONGEST_LIST = 260, 700


@dataclass(frozen=True, slots=True)
class Quote:
    source: Evidence
    text: str
    lead: str = ""  # the sentence that "it" refers to, or that introduces its list
    row: str = ""  # the line as the table has it, where `text` is that with its headers
    score: float = 0.0
    relevance: float = 0.0  # the cross-encoder's logit
    likeness: float = 0.0  # the cosine of its embedding and the question's
    facts: tuple[str, ...] = ()  # its words that are the kind of fact asked for

    @property
    def shown(self) -> str:
        return f"{self.lead} {self.text}" if self.lead and len(self.lead) <= _LONGEST_LEAD else self.text

    @property
    def verbatim(self) -> str:
        """What is shown, as lines that the document has."""
        return self.row or (self.text if self.shown == self.text else f"{self.lead}\n{self.text}")

    @property
    def heading(self) -> str:
        return self.source.heading


def quotes_of(source: Evidence) -> Iterator[Quote]:
    lines = source.text.split("\n")
    headings = {source.title, *(source.section or "").split(" > ")}
    header: list[str] = []
    introduction = ""
    for n, line in enumerate(lines):
        if line in headings and len(lines) > 1:
            continue
        if source.form == "table":
            cells = [cell.strip() for cell in line.split("|")]
            if not header and n + 1 < len(lines) and _is_header(cells):
                header = cells
            else:
                yield Quote(source, _labelled(header, cells) or line, row=line)
            continue
        if not _LIST_ITEM.match(line):
            introduction = ""
        previous = ""
        for sentence in split_sentences(line.lstrip("-•*–▪ ") if _LIST_ITEM.match(line) else line):
            lead = previous if _LEANS_BACK.match(sentence) else "" if previous else introduction
            if sentence.endswith(":"):
                introduction, sentence = sentence, _with_list(sentence, lines[n + 1 :])
            if re.search(r"[^\W\d]{2}", sentence):
                yield Quote(source, sentence, lead)
                previous = sentence


def _is_header(cells: list[str]) -> bool:
    return not any(digits_of(cell) and not YEAR.fullmatch(cell) for cell in cells)


def _labelled(header: list[str], cells: list[str]) -> str:
    if len(header) != len(cells):
        return ""
    return "; ".join(
        f"{name}: {cell}" if name else cell for name, cell in zip(header, cells, strict=True) if cell
    )


def _with_list(introduction: str, following: list[str]) -> str:
    text = introduction
    for n, line in enumerate(following):
        if (n and not _LIST_ITEM.match(line)) or len(text) + len(line) > _LONGEST_LIST:
            break
        text += f"\n{line}"
    return text
