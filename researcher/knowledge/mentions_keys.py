"""The keys under which a mention is stored and looked up, the same however it is typed."""

import re
import unicodedata

_WORD = re.compile(r"[^\W_]+")


def keys_of(text: str, kind: str) -> set[str]:
    return set(_WORD.findall(unicodedata.normalize("NFKD", text).casefold()))
