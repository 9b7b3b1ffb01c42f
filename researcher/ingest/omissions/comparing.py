"""Count the words that a document lacks, and warn when they are many."""

import re
from collections.abc import Iterable, Iterator

from researcher.core.document import Document, Paragraph, Table
from researcher.ingest.structure.tree import Block, tidy

# Figures are left out, since a file stores them in one form and shows them in another.
_WORD = re.compile(r"[^\W\d_²³¹⁰-₎]{3,}")
_MANY, _FEW = 8, 3  # different words: so many are a sentence or more, and so few count in a very short text
_SHORT_TEXT_SHARE = 0.2
_SAMPLE = 500
_SHOWN = 6
_LONGEST_SHOWN = 30


def warn_of_missing(document: Document, held: Iterable[str], share: float = 0.0) -> None:
    """`held` is the file's text in any pieces. `share` of its words may be missing with no warning."""
    count, total, examples = missing([Paragraph(document.title), *headed_blocks(document)], held, share)
    if count:
        document.warnings.append(
            f"some of its text was not read: about {count:,} of its {total:,} different words, such as "
            f"{', '.join(examples)}. To have it all read, save the file as PDF."
        )


def missing(kept: Iterable[Block], held: Iterable[str], share: float = 0.0) -> tuple[int, int, list[str]]:
    """How many different words are missing, or 0 if that is not much; of how many; and the first few."""
    known, words = _words(_texts(kept)), _words(held)
    unknown = [word for key, word in words.items() if key not in known]
    # Formatting may cut a word into pieces, so each is also looked for inside the words that were kept.
    sample, joined = unknown[:: len(unknown) // _SAMPLE + 1], " ".join(known)
    lost = [word[:_LONGEST_SHOWN] for word in sample if word.casefold() not in joined]
    count = len(unknown) * len(lost) // max(len(sample), 1)
    much = max(_FEW, share * len(words), min(_MANY, _SHORT_TEXT_SHARE * len(words)))
    return count * (count >= much), len(words), lost[:_SHOWN]


def warn_of_undecoded(document: Document) -> None:
    if count := sum(text.count("\ufffd") for text in _texts(headed_blocks(document))):
        document.warnings.append(
            f"{count:,} of its characters could not be decoded. "
            "Save it as UTF-8, or if it declares no encoding, set RESEARCHER_ENCODING."
        )


def headed_blocks(document: Document) -> list[Block]:
    """With each heading as a paragraph."""
    return [x for section in document.sections for x in (Paragraph(section.heading), *section.blocks)]


def _texts(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Table):
            yield from map(" ".join, ((block.caption,), block.header, *block.rows))
        else:
            yield block.text


def _words(texts: Iterable[str]) -> dict[str, str]:
    """Each as it is written, by its lower case, in the order of the text."""
    tokens: dict[str, None] = {}
    for text in texts:
        tokens.update(dict.fromkeys(text.split()))
    return {word.casefold(): word for word in _WORD.findall(tidy(" ".join(tokens)))}
