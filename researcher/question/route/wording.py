"""What the wording of a question says of its route. The training script reads questions with this too."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from researcher.knowledge.mentions.lookup_keys import name_words
from researcher.models.encoders import Encoders
from researcher.privacy.guard.spellings import Span
from researcher.privacy.queries.word_parts import clauses, read_words

WEIGHTS_FILE = Path(__file__).with_name("wording.json")
_STAND_IN = "Acme"
_SURE, _SURE_WITH_PRONOUN = 0.5, 0.15
_STEM_LETTERS = 5  # a stemmer for every language at once
_GIVEN_TEXT = re.compile(r":\s+\S+\s+\S|[\"“«].+\s.+[\"”»]")


@dataclass(frozen=True, slots=True)
class Wording:
    chances: dict[str, float]  # by route
    own_affairs: bool


def read(encoders: Encoders, question: str, private: Sequence[Span]) -> Wording:
    from researcher.models import linear

    text = masked(question, private)
    found = signs(text, names_private=bool(private))
    vector = encoders.general.embed_query(text)
    chances = linear.load(WEIGHTS_FILE).chances(vector, found | word_cues(text))
    inside = chances["RAG"] + chances["BOTH"]
    return Wording(chances, inside > (_SURE_WITH_PRONOUN if "<own>" in found else _SURE))


def masked(question: str, private: Sequence[Span]) -> str:
    """Every organisation's private names read the same, so that the classifier fits them all."""
    for start, end in reversed(private):
        if not any(map(str.isdigit, question[start:end])):
            question = question[:start] + _STAND_IN + question[end:]
    return question


def signs(question: str, *, names_private: bool) -> set[str]:
    """The cues that mean the same in every language."""
    words = read_words(question)
    found: set[str] = {word.part for word in words if word.part in ("own", "pivot", "outside")}
    shown = {
        "private": names_private,
        "public name": any(word.capital and word.text != _STAND_IN for word in words),
        "numbers": sum(word.text[0].isdigit() for word in words) > 1,
        "given text": bool(_GIVEN_TEXT.search(question)),
        "no subject": all(word.part != "subject" for word in words),
        "short": len(words) <= 3,
    }
    inside = [any(w.part == "own" or w.text == _STAND_IN for w in each) for each in clauses(question, words)]
    shown |= {"ends inside": inside[-1], "ends outside": any(inside) and not inside[-1]}
    found |= {sign for sign, present in shown.items() if present}
    if found & {"own", "private"}:
        found |= {f"inside and {sign}" for sign in found & {"pivot", "outside", "public name"}}
    return {f"<{sign}>" for sign in found}


def word_cues(question: str) -> set[str]:
    stems = ["0" if word.isdigit() else word[:_STEM_LETTERS] for word in name_words(question)]
    return {*stems, *(f"{first} {second}" for first, second in zip(["^", *stems], stems, strict=False))}
