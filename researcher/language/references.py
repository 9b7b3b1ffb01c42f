"""References to a numbered part of a document: "article 3", "Section 4(b)", "§ 5", "Schedule B"."""

import re
from dataclasses import dataclass

from researcher.language.digits import unmarked
from researcher.language.numbering import canonical

ATTACHMENT = r"schedule|exhibit|annex(?:e|ure)?|appendix|attachment|allegato|anexo|anlage|anhang"
_PART = (
    r"articles?|art\.?|articolo|artikel|artículo|sections?|sec\.|sezione|sub-?clause|clauses?|clausola|"
    r"cláusula|paragraphs?|para\.?|rules?|chapter|capitolo|part|item|note|point|punto|§§?"
)
_SPELLED = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_REFERENCE = re.compile(
    rf"(?<!\w)(?P<word>(?P<attachment>{ATTACHMENT})|{_PART})(?:(?<=[.§])\s?|\s)(?:no\.?\s?)?"
    rf"(?P<label>(?:\d{{1,3}}(?:\.\d{{1,3}}){{0,4}}(?-i:[A-Z])?|[ivx]{{2,7}}|(?-i:[A-Z])|{_SPELLED}"
    r"|(?(attachment)[a-z]|[vx]))(?:\s?\([a-z\d]{1,4}\)){0,3})(?![\w%]|[.,]\d)",
    re.IGNORECASE,
)
_OF_ANOTHER = re.compile(r" (?:of|to|under) (?!(?i:this|these|the agreement)\b)(?:the )?[A-Z\d]")


@dataclass(frozen=True, slots=True)
class Reference:
    word: str  # in lower case
    label: str  # canonical
    is_attachment: bool
    start: int
    end: int

    def is_external(self, text: str) -> bool:
        """Whether `text`, where it was found, goes on to name another document: "section 5 of the Act"."""
        return bool(_OF_ANOTHER.match(text, self.end))


def find_references(text: str) -> list[Reference]:
    return [
        Reference(m["word"].lower(), canonical(m["label"].replace(" ", "")), bool(m["attachment"]), *m.span())
        for m in _REFERENCE.finditer(unmarked(text))
    ]
