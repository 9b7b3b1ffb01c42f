"""A question's words, each struck off once the table has explained it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from researcher.language.words import STOP_WORDS, content_terms, stems, words

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def name_terms(name: str) -> list[str]:
    """Of a column, a table or a file: "UnitPrice" and "unit_price" have the same."""
    return content_terms(spaced(name))


def spaced(name: str) -> str:
    return _CAMEL_HUMP.sub(" ", name)


@dataclass(slots=True)
class Word:
    position: int
    text: str
    term: str
    is_content: bool
    used: bool = False


class Wording:
    def __init__(self, question: str) -> None:
        found = words(question)
        capitals = {word.lower() for word in re.findall(r"\b[A-Z]{2,}\b", question)}  # "IT", "US"
        self.words = [
            Word(
                position, text, term, text not in STOP_WORDS or (text in capitals and not question.isupper())
            )
            for position, (text, term) in enumerate(zip(found, stems(found), strict=True))
        ]

    @property
    def left(self) -> list[Word]:
        """The words that carry meaning and are not explained yet."""
        return [word for word in self.words if word.is_content and not word.used]

    def take(self, pattern: str) -> list[Word]:
        """Strike off every match among the unused words."""
        texts = ["|" if word.used else word.text for word in self.words]
        line = " ".join(texts)
        taken: list[Word] = []
        for match in re.finditer(rf"(?<!\S)(?:{pattern})(?!\S)", line):
            first = line.count(" ", 0, match.start())
            taken += self.words[first : first + match[0].count(" ") + 1]
        return self.use(taken)

    def run_of(self, terms: list[str]) -> list[Word]:
        """The unused words that are these terms, in a row."""
        for start in range(len(self.words) - len(terms) + 1):
            run = self.words[start : start + len(terms)]
            if all(word.term == term and not word.used for word, term in zip(run, terms, strict=True)):
                return run
        return []

    def before(self, word: Word, count: int = 1) -> str:
        """The words just before it, less any article."""
        earlier = [each.text for each in self.words[: word.position] if each.text not in ("the", "a", "an")]
        return " ".join(earlier[-count:])

    @staticmethod
    def use(found: Iterable[Word]) -> list[Word]:
        used = list(found)
        for word in used:
            word.used = True
        return used
