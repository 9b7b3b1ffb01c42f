"""What can be told of a name without the user's documents: is it a word, well known, or a person's?"""

from functools import cache
from pathlib import Path

from researcher.knowledge.mentions.lookup_keys import name_words
from researcher.models.encoders import Encoders

KNOWN_FILE = Path(__file__).with_name("known_names.txt")
WEIGHTS_FILE = Path(__file__).with_name("name_weights.json")


def in_vocabulary(encoders: Encoders, word: str) -> bool:
    """The embedder has a token of its own only for words that the world writes often."""
    return encoders.general.count_tokens(word) == 1


def is_listed(name: str) -> bool:
    return "".join(name_words(name)) in _listed()


def is_well_known(encoders: Encoders, name: str, sure: float = 0.6) -> bool:
    """The classifier is wrong too often about words outside the vocabulary, so those must be listed."""
    if is_listed(name):
        return True
    familiar = all(in_vocabulary(encoders, word) or is_listed(word) for word in name_words(name))
    return familiar and chances(encoders, name)["known"] > sure


def chances(encoders: Encoders, name: str) -> dict[str, float]:
    """That the name is a "person", a small firm or a code name ("invented"), "known" or "ordinary" words."""
    from researcher.models import linear

    return linear.load(WEIGHTS_FILE).chances(encoders.general.embed_query(name.lower()))


def read_names(path: Path) -> list[str]:
    return [name for line in path.read_text("utf-8").splitlines() for name in line.split(", ")]


@cache
def _listed() -> frozenset[str]:
    return frozenset("".join(name_words(name)) for name in read_names(KNOWN_FILE))
