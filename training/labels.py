"""The model-written organisations, and which of them each fit may see."""

import json
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent / "organisations"
LANGUAGES = Path(__file__).parent / "languages"
DAY = date(2026, 12, 1)  # on which their questions are asked
# The encoders are not tuned on these, so the decision is fitted on scores like those of a new user's files.
FOR_THE_DECISION = ("tarnwell", "larkmead", "kestrawick", "wrexholme", "ostrellan", "vasquist", "dunmarrow")
UNSEEN = "corellaridge"  # nothing is fitted on it: CI scores it


def for_tuning() -> list[str]:
    return sorted({path.name for path in FOLDER.iterdir() if path.is_dir()} - {*FOR_THE_DECISION, UNSEEN})


def rows(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_text("utf-8").split("\n") if line.strip()]


@cache
def flat(text: str) -> str:
    """For comparing a quotation with a line, whatever marks up a row or an item."""
    return "".join(filter(str.isalnum, text.casefold()))


def holds(line: str, quote: str) -> bool:
    """Whether the line is the labelled one, or a sentence of it."""
    own, wanted = flat(line), flat(quote)
    return bool(wanted) and (wanted in own or (len(own) > min(20, len(wanted) / 2) and own in wanted))
