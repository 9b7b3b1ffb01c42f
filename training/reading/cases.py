"""An organisation's labelled questions, and more made from them by changing a name or adding a date."""

import random
import re
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from typing import Any

from training.labels import FOLDER, rows

Row = dict[str, Any]
_NAME = re.compile(r"(?:(?<=[a-z,] )[A-Z][a-z]{3,}|\b[A-Z]{1,5}[-_/]?\d{2,6})\b")
_SWAPPED, _MISSPELT, _DATED = 0.9, 0.2, 0.03
_DATINGS = (
    " on {0.day} {0:%B %Y}",
    " in {0:%B %Y}",
    " as of {0.day} {0:%B %Y}",
    " as at {0:%d/%m/%Y}",
    " today",
)


def labelled_cases(folder: Path) -> list[Row]:
    return [case for row in rows(folder / "questions.jsonl") for case in _cases(row)]


def cases_of(name: str) -> list[Row]:
    labelled = labelled_cases(FOLDER / name)
    chance = random.Random(name)
    return labelled + [made for case in labelled if "file" in case for made in _varied(case, name, chance)]


def _cases(row: Row) -> Iterator[Row]:
    def of(label: Row, question: str, kind: str) -> Row:
        quotes = [label["quote"]] if "quote" in label else []
        return label | {"question": question, "kind": kind, "quotes": quotes}

    for question in row["ask"]:
        if row["kind"] == "chain":
            *bridges, last = row["steps"]
            for n, step in enumerate(row["steps"]):
                asked = " ".join([question, *(link["quote"] for link in bridges[:n])])
                case = of(step, asked, "chained" if step is last else "bridge")
                case |= {"first asked": question, "links": bridges[:n]}
                yield case if step is last else case | {"unknown": [last["quote"]]}
        else:
            yield of(row, question, row["kind"])
    yield from (of(step, step["question"], "fact") for step in row.get("steps", ()))
    yield from (of({"near": row.get("quote", "")}, question, "miss") for question in row.get("miss", ()))


def _varied(case: Row, organisation: str, chance: random.Random) -> Iterator[Row]:
    """A stranger's name makes a near miss. A slip in a name doesn't, and nor does the day asked about."""
    question, documents = case["question"], _documents(organisation)
    if case["kind"] in ("bridge", "chained"):
        return
    # Only a name that tells this document or this line from most others is part of what is asked.
    names = [
        typed[0]
        for name in _names(organisation)
        if name in documents[case["file"]] and (typed := re.search(rf"(?i)\b{name}\b", question))
        if 3 * sum(name in text for text in documents.values()) <= len(documents)
    ]
    if names and chance.random() < _SWAPPED:
        old = chance.choice(names)
        new = chance.choice(
            _names(chance.choice(sorted(path.name for path in FOLDER.iterdir() if path.is_dir())))
        )
        new = re.sub(r"\d(?!.*\d)", str(chance.randrange(10)), old) if old[-1].isdigit() else new
        if not any(new in text for text in documents.values()):
            swapped = question.replace(old, new.lower() if old.islower() else new)
            yield {"question": swapped, "kind": "stranger", "quotes": [], "near": case["quote"]}
    if (long := [name for name in names if name.isalpha() and len(name) > 6]) and chance.random() < _MISSPELT:
        cut = chance.randrange(2, len(long[0]) - 1)
        yield case | {"question": question.replace(long[0], long[0][:cut] + long[0][cut + 1 :])}
    undated = case["kind"] == "amended" or not re.search(r"\b20\d\d\b", case["quote"] + question)
    if (
        undated
        and question.endswith("?")
        and chance.random() < _DATED * (10 if case["kind"] == "amended" else 1)
    ):
        day = date(2026, 12, 1) - timedelta(chance.randrange(-200, 500 * (case["kind"] != "amended")))
        yield case | {"question": f"{question[:-1]}{chance.choice(_DATINGS).format(day)}?"}


@cache
def _documents(organisation: str) -> dict[str, str]:
    return {path.name: path.read_text("utf-8") for path in (FOLDER / organisation / "docs").iterdir()}


@cache
def _names(organisation: str) -> list[str]:
    """Codes, and the capitalised words that no organisation writes in lower case."""
    lines = (line for text in _documents(organisation).values() for line in text.split("\n"))
    found = {name for line in lines if not line.startswith("#") for name in _NAME.findall(line)}
    return sorted(name for name in found if name.lower() not in _lower_case())


@cache
def _lower_case() -> frozenset[str]:
    texts = [path.read_text("utf-8") for path in FOLDER.glob("*/docs/*")]
    texts += [row["ask"][0] for path in FOLDER.glob("*/questions.jsonl") for row in rows(path)]
    months = {f"{date(2000, month, day):%B %A}".lower() for month in range(1, 13) for day in range(1, 8)}
    return frozenset(
        word for text in (*texts, *months) for word in re.findall(r"(?<![\w.@-])[a-z]+\b(?![.@]\w)", text)
    )
