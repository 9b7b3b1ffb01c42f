"""One key for the spellings of a name: "the Orla Bakery Ltd." and "ORLA BAKERY's" are both "orla bakery"."""

import re
import unicodedata

_WORD = re.compile(r"[^\W_]+")
_DROPPED = re.compile(r"[\u0300-\u036f]|['’]s\b|(?<=\b[a-z])\.(?=[a-z]\b)")  # accents, possessives, "s.r.l"
_IN_FRONT = frozenset({"the", "mr", "mrs", "ms", "dr", "prof", "sir"})
_LEGAL_FORMS = frozenset(
    [
        "ltd",
        "limited",
        "inc",
        "incorporated",
        "corp",
        "corporation",
        "co",
        "llc",
        "llp",
        "lp",
        "plc",
        "pty",
        "gmbh",
        "ag",
        "kg",
        "sa",
        "sas",
        "sarl",
        "sl",
        "srl",
        "spa",
        "bv",
        "nv",
        "ab",
        "oy",
        "aps",
        "lda",
        "ltda",
    ]
)
MAX_KEY_WORDS = 10


def folded_words(text: str) -> list[str]:
    return _WORD.findall(_DROPPED.sub("", unicodedata.normalize("NFKD", text).casefold()))


def key_of(name: str) -> str:
    words = folded_words(name)
    start, end = 0, len(words)
    while end - start > 1 and words[start] in _IN_FRONT:
        start += 1
    while end - start > 1 and words[end - 1] in _LEGAL_FORMS:
        end -= 1
    return " ".join(words[start:end])


def title_key(title: str) -> str:
    """What a document is about, less a closing remark: "Harbour Lease (signed copy)" is "harbour lease"."""
    return key_of(title.partition(" (")[0]) or key_of(title)


def keys_within(text: str) -> dict[str, tuple[int, int]]:
    """Every run of words that could be a key, with the positions of its first word and of the
    one after it.
    """
    words = folded_words(text)
    return {
        " ".join(words[start:end]): (start, end)
        for start in range(len(words))
        for end in range(start + 1, min(start + MAX_KEY_WORDS, len(words)) + 1)
    }
