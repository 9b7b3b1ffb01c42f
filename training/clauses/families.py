"""Model-written families of documents, with model-written labels of which sentence replaces which."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from researcher.ingest.preparing import prepare
from researcher.ingest.reading import read_document
from researcher.knowledge.parties import with_parties
from researcher.resources import Resources
from researcher.store.collection import Collection
from researcher.store.records import Update
from training.clauses.written import files_in
from training.labels import FOLDER as ORGANISATIONS

FOLDER = Path(__file__).parent / "amendments"
HELD_OUT = FOLDER / "families.txt"  # nothing is fitted on these


class Change(NamedTuple):
    later: str
    earlier: str
    old: str
    new: str


class Family(NamedTuple):
    name: str
    documents: dict[str, str]
    changes: list[Change]
    unrelated: list[list[str]]


def families(file: Path) -> Iterator[Family]:
    parts = re.split(r"^##### (\S+)\n", file.read_text("utf-8"), flags=re.MULTILINE)
    for name, text in zip(parts[1::2], parts[2::2], strict=True):
        documents, _, expected = text.partition("--- expected\n")
        rows = [line.split(" | ") for line in expected.split("\n") if line]
        changes = [
            # A row of a table has bars of its own, as many in the old as in the new.
            Change(*head.split()[1:], " ".join(rest[: len(rest) // 2]), " ".join(rest[len(rest) // 2 :]))
            for head, *rest in rows
            if rest
        ]
        yield Family(
            name, dict(files_in(documents)), changes, [row[0].split()[1:] for row in rows if not row[1:]]
        )


def families_to_fit() -> list[Family]:
    return [each for file in sorted(FOLDER.glob("*.txt")) if file != HELD_OUT for each in families(file)]


def organisations() -> Iterator[Family]:
    """Ours, each with some minutes more, in which most sentences change nothing."""
    for each in (each for file in sorted(FOLDER.glob("organisations/*.txt")) for each in families(file)):
        own = {file.name: file.read_text("utf-8") for file in (ORGANISATIONS / each.name / "docs").iterdir()}
        yield each._replace(documents=own | each.documents)


def unpacked(family: Family, work: Path) -> Path:
    (folder := work / "families" / family.name).mkdir(parents=True, exist_ok=True)
    for file, text in family.documents.items():
        (folder / file).write_text(text, "utf-8")
    return folder


def stored(resources: Resources, name: str, folder: Path) -> Collection:
    """Without vectors, which play no part in this."""
    collection, documents = resources.library().create(name), []
    for path in sorted(folder.rglob("*.*")):
        file = path.relative_to(folder).as_posix()
        documents.append(
            (str(path), file, with_parties(resources.encoders, prepare(read_document(path), file, 1000, 200)))
        )
    collection.store.apply(Update(documents=documents))
    return collection.fresh()
