"""A document as sentences and table rows, each with what is needed to tell whether two say the same thing."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from researcher.core.document import Form
from researcher.language.dates import MONTHS
from researcher.language.numbering import OWN_NUMBER, canonical
from researcher.language.sentences import split_sentences
from researcher.language.values import Value, find_values
from researcher.language.words import content_terms
from researcher.store.collection import Collection
from researcher.store.records import StoredPassage

ALIKE = 0.45  # the `Likeness` from which two statements are of one thing
ABOUT_ITSELF = re.compile(
    r"^\W*(?:[\d.]+\s)?(?:this|these|it|signed|dated|made|document)\b.*\b(?:amend|supersed|replac|sign|made|"
    r"effect|dated|force|var[iy])|^\W*(?:signed|dated?|effective|valid|approved)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Statement:
    document_id: int
    passage_id: int
    text: str
    label: str  # of the clause that it stands in, in canonical form
    heading: str = field(compare=False)
    form: Form = "text"

    @cached_property
    def values(self) -> list[Value]:
        return find_values(self.text)

    @cached_property
    def topic(self) -> frozenset[str]:
        """Its words, less its values."""
        text = self.text
        for value in reversed(self.values):
            text = (
                f"{text[: value.start]} {value.unit if value.kind == 'duration' else ''} {text[value.end :]}"
            )
        return _wording(text)

    @cached_property
    def heading_topic(self) -> frozenset[str]:
        return _wording(self.heading)

    def differs_from(self, other: "Statement") -> bool:
        """Whether the two give different values of one kind.

        A date counts only where there is nothing else.
        """
        kinds = {value.kind for value in self.values}
        kinds = (kinds - {"date"} or kinds) & {value.kind for value in other.values}
        return any(self._of_kind(kind) != other._of_kind(kind) for kind in kinds)

    def _of_kind(self, kind: str) -> set[Value]:
        return {value for value in self.values if value.kind == kind}


def statements_of(collection: Collection, document_id: int) -> list[Statement]:
    return list(statements_in(collection, collection.passages_of(document_id)))


def statements_in(collection: Collection, stored: Iterable[StoredPassage]) -> Iterator[Statement]:
    stored = list(stored)
    trees = collection.sections(item.document_id for item in stored)
    for item in stored:
        passage = item.passage
        label, heading = trees[item.document_id][passage.section].label, "".join(passage.headings[-1:])
        for line in passage.text.split("\n"):
            if line in (heading, collection.documents[item.document_id].title):
                continue
            if passage.kind == "text" and (number := OWN_NUMBER.match(line)):
                label = number[0]
            for text in [line] if passage.kind == "table" else split_sentences(line):
                yield Statement(item.document_id, item.id, text, canonical(label), heading, passage.kind)


class Likeness:
    """How far two statements are about one thing, from 0 to 1.

    A word counts by its rarity among `statements`.
    """

    def __init__(self, statements: Sequence[Statement]) -> None:
        uses = Counter(term for statement in statements for term in statement.topic)
        self._weights = {term: math.log(1 + (len(statements) + 8) / count) for term, count in uses.items()}

    def __call__(self, one: Statement, other: Statement) -> float:
        if not (shared := one.topic & other.topic):
            return 0.0
        by_heading = (one.topic & other.heading_topic | other.topic & one.heading_topic) - shared
        common = self._weight(shared) + self._weight(by_heading) / 2
        smaller, larger = sorted((self._weight(one.topic), self._weight(other.topic)))
        return min(1.0, common / (smaller**0.7 * larger**0.3))

    def _weight(self, words: Iterable[str]) -> float:
        return sum(self._weights.get(word, 1.0) for word in words)


def _wording(text: str) -> frozenset[str]:
    return frozenset(term for term in content_terms(text) if not term[0].isdigit() and term not in MONTHS)
