"""What says which document a passage is from: the document's card, and the lines embedded with
the passage.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate

from researcher.core.document import Document, Passage
from researcher.knowledge.mentions.extraction import Mention
from researcher.language.dates import years_in
from researcher.language.words import STOP_WORDS, terms
from researcher.store.records import Card

_OPENING_CHARS = 1500
_SAMPLE_CHARS = 100_000
_MOST_NAMES = 12
_LEAST_USES = 3
_CONTEXT_CHARS = 200
_LETTERS = re.compile(r"[^\W\d]+")
_GLUE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z]{2})(?=\d)|(?<=\d{4})(?=[A-Za-z])")


def extract(document: Document, passages: list[Passage], mentions: Sequence[Mention], file: str) -> Card:
    text = "\n".join(passage.text for passage in passages)[:_SAMPLE_CHARS]
    name = f"{document.title} {file.rpartition('.')[0]}"
    starts = [0, *accumulate(len(passage.text) + 1 for passage in passages)]
    names = _usual_names(text, (m.text for m in mentions if m.end and starts[m.passage] + m.end <= len(text)))
    run_together = [word for word in names if len(word) > 3 and word in name.lower()]  # "ACMEFOODS.pdf"
    title = dict.fromkeys(terms(" ".join([name, unglued(name), *run_together])))
    return Card(list(title), terms(text[:_OPENING_CHARS]), terms(" ".join(names)))


def unglued(name: str) -> str:
    """Reads "AcmeLease2024Q1" as "Acme Lease 2024 Q1"."""
    return _GLUE.sub(" ", name)


def embedding_text(title: str, passage: Passage) -> str:
    """The passage under its title and nearest headings, which its own words often leave unsaid."""
    return _under([title, *passage.headings[-2:]], passage)


def bare_words(title: str, passage: Passage) -> str:
    """A quarter fewer tokens. Figures are found as keywords, and a document by its card."""
    return " ".join(_LETTERS.findall(_under(passage.headings[-2:] or [title], passage)))


def _under(context: Sequence[str], passage: Passage) -> str:
    lines = [line[:_CONTEXT_CHARS] for line in dict.fromkeys(context) if not passage.text.startswith(line)]
    return "\n".join([*lines, _without_figures(passage.text) if passage.kind == "table" else passage.text])


def _without_figures(table: str) -> str:
    """Rows of digits cost the embedder many tokens, and tell it little."""
    header, *rows = table.split("\n")
    labels = (
        [x for n, x in enumerate(row.split(" | ")) if not n or any(map(str.isalpha, x))] for row in rows
    )
    return "\n".join([header, *map(" | ".join, labels)])


def _usual_names(text: str, named: Iterable[str]) -> list[str]:
    """The most used of the years, and of the words of its names that are never written in lower case."""
    ordinary = STOP_WORDS | {word for word in text.split() if word.isalpha() and word.islower()}
    written = (word.lower() for word in re.findall(r"\w\w+", " ".join(named)) if word[0].isupper())
    uses = Counter(word for word in written if word not in ordinary) + Counter(map(str, years_in(text)))
    return [word for word, count in uses.most_common(_MOST_NAMES) if count >= _LEAST_USES]
