"""Which of a document's opening lines is its title, where the file does not say."""

import re
from collections.abc import Sequence

from researcher.ingest.structure.marks import find_marks, is_heading_like, is_title_case, leading_capitals

_WORD = re.compile(r"[^\W\d_]{3,}")
_NOT_A_TITLE = re.compile(r"(?i)(?:table of )?contents|list of .*|dear\b.*|[\[(*].*|.*:|.*\d{5}.*")
_SELF_REFERENCE = re.compile(
    r"\b(?i:this) ((?:[A-Z][\w&-]++,? (?:and |of )?){1,8}[A-Z]\w++),? (?:\(|is |dated )"
)
_OPENING = 4000


def choose_title(lines: Sequence[tuple[str, float]], name: str) -> str:
    """`lines` come with their prominence. Stamps and letterheads are prominent too, so it also counts
    that the text restates a line ("This Supply Agreement…"), and that the file's name has its words.
    """
    prose = " ".join(text for text, _ in lines if len(text) > 150)[:_OPENING]
    named = _SELF_REFERENCE.search(prose)
    best, best_score, prose = named[1] if named else name, 0.99, prose.casefold()
    for text, prominence in lines:
        line = (text if is_heading_like(text) else leading_capitals(text[:200])).strip(" -=_")
        words = _WORD.findall(line.casefold())
        if not words or _NOT_A_TITLE.fullmatch(line) or any(find_marks(line, 0, inline=False)):
            continue
        score = prominence if text.startswith(line) and len(text) < 2 * len(line) else 0
        if is_title_case(line) and len(words) > 1 and ":" not in line:
            score += 2.5 * (f"this {line.casefold()}" in prose and not line.casefold().startswith("this"))
            score += 1.5 * sum(word in name.casefold() for word in words) / len(words)
        if score > best_score:
            best, best_score = line, score
    return best
