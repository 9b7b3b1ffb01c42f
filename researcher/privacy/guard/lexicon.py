"""What can be told of a name: is it a word, well known, or a person's?"""

import re
from functools import cache
from pathlib import Path

from researcher.knowledge.mentions.lookup_keys import WORD, key_of_word, name_words
from researcher.models.encoders import Encoders

KNOWN_FILE = Path(__file__).with_name("known_names.txt")
WEIGHTS_FILE = Path(__file__).with_name("name_weights.json")
_IN_ADDRESS = re.compile(r"\S*(?:@|\w[./_]\w)\S*")  # where a name is in lower case too
# German gives every noun a capital, but not every name an article.
_AFTER_ARTICLE = re.compile(
    r"\b(?i:d(?:e[rnms]|ie|as)|k?eine?[rnms]?|unser\w*|im|zu[mr]|vom|beim) (?:[a-zäöüß]+ )?$"
)


def in_vocabulary(encoders: Encoders, word: str) -> bool:
    """The embedder has a token of its own only for words that the world writes often."""
    return encoders.general.count_tokens(word) == 1


def is_listed(name: str) -> bool:
    return "".join(name_words(name)) in _listed()


def is_well_known(encoders: Encoders, name: str, sure: float = 0.5) -> bool:
    """The classifier is wrong too often about words outside the vocabulary, so those must be listed."""
    if is_listed(name):
        return True
    familiar = all(in_vocabulary(encoders, word) or is_listed(word) for word in name_words(name))
    return familiar and chances(encoders, name)["known"] > sure


def chances(encoders: Encoders, name: str) -> dict[str, float]:
    """That the name is a "person", a small firm or a code name ("invented"), "known" or "ordinary" words."""
    from researcher.models import linear

    return linear.load(WEIGHTS_FILE).chances(encoders.general.embed_query(name.lower()))


def likeliest_kind(encoders: Encoders, name: str) -> str:
    kinds = chances(encoders, name)
    return max(kinds, key=kinds.__getitem__)


def count_uses(word: str, text: str) -> tuple[int, int]:
    """How often the text writes it as an ordinary word, and how often as a name."""
    text = _IN_ADDRESS.sub("", text)
    as_word = as_name = 0
    for match in WORD.finditer(text):
        if key_of_word(match[0]) in (word, f"{word}s", word.removesuffix("s")):
            before, after = (
                text[max(0, match.start() - 40) : match.start()],
                text[match.end() : match.end() + 2],
            )
            if match[0].islower() or (_AFTER_ARTICLE.search(before) and not after[1:].isupper()):
                as_word += 1
            elif match[0].istitle() and before.rstrip(" ")[-1:] not in ".!?:\n":
                as_name += 1
    return as_word, as_name


def read_names(path: Path) -> list[str]:
    return [name for line in path.read_text("utf-8").splitlines() for name in line.split(", ")]


@cache
def _listed() -> frozenset[str]:
    return frozenset("".join(name_words(name)) for name in read_names(KNOWN_FILE))
