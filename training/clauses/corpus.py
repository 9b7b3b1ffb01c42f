"""Every labelled contract as the product cuts it into lines, with what is known of each line."""

import re
import tarfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from researcher.clauses.kinds import DELETES, LABELS, PARTICULARS, TRAITS
from researcher.core.evidence import Evidence
from researcher.ingest.chunking import cut_passages
from researcher.ingest.reading import read_document
from researcher.language.lines import Line, lines_in
from researcher.language.words import words
from training.clauses import public, written
from training.clauses.public import Labels
from training.labels import flat

FOLDS = 5
FOR_THE_DECISION = 0  # the fold that the clause model is not tuned on
UNKNOWN = -1
# The organisations' documents have no label for this, but their titles say what they are.
CONTRACT_TITLE = re.compile(
    r"(?i)agreement|contract|lease|licen[cs]e|terms|amendment|variation|addendum|deed|order"
)
_UNSEEN = 12


@dataclass(frozen=True)
class Contract:
    source: str
    file: str
    lines: list[Line]
    labels: Labels
    marks: NDArray[np.int8]  # for each line and each label: 1, 0 or UNKNOWN

    @property
    def fold(self) -> int:
        """A filer's contracts are alike, so they stay together."""
        filer = flat(re.split("[_ ]", self.file)[0]) if self.source == "terms" else self.file
        return zlib.crc32(filer.encode()) % FOLDS


def unpacked(work: Path, sets: Path, name: str) -> Path:
    if not (folder := work / name).exists():
        with tarfile.open(sets / name / "docs.tar.xz") as archive:
            archive.extractall(folder, filter="data")
    return folder


def unseen(sets: Path) -> list[str]:
    """Twelve contracts that no model is tuned or fitted on, the reader included. No other has their filer."""
    from training.reading.examples import public_files

    files = public.of_contracts(sets / "terms").keys()
    filers = [flat(re.split("[_ ]", file)[0]) for file in files]
    alone = {file for file, filer in zip(files, filers, strict=True) if filers.count(filer) == 1}
    return sorted(alone - set(public_files(sets / "terms")), key=lambda x: zlib.crc32(x.encode()))[:_UNSEEN]


def contracts(work: Path, sets: Path) -> list[Contract]:
    labelled = {
        "terms": public.of_contracts(sets / "terms"),
        "ndas": public.of_ndas(sets / "ndas"),
        "written": written.unpack(work / "written"),
    }
    left_out, found = unseen(sets), []
    for source, files in labelled.items():
        folder = unpacked(work, sets, source)
        for file, labels in sorted(files.items()):
            if file not in left_out:
                lines = lines_in(passages_of(folder / file))
                found.append(Contract(source, file, lines, labels, _marks(lines, labels, source)))
    return found


def passages_of(file: Path) -> list[Evidence]:
    document = read_document(file)
    return [
        Evidence(text=p.text, form=p.kind, title=document.title, section=" > ".join(p.headings))
        for p in cut_passages(document, 1000, 200)
    ]


def _marks(lines: list[Line], labels: Labels, source: str) -> NDArray[np.int8]:
    marks = np.full((len(lines), len(LABELS)), UNKNOWN, np.int8)
    marks[:, LABELS[DELETES]] = 0
    said = [f" {' '.join(words(line.text))} " for line in lines]
    runs = [_runs(each.split()) for each in said]
    for kind, quotes in labels.quotes.items():
        column = marks[:, LABELS[kind]]
        column[:] = 0
        wanted = [f" {' '.join(words(quote))} " for quote in quotes if words(quote)]
        for quote in wanted:
            own = _runs(quote.split())
            holding = [
                n
                for n, line in enumerate(runs)
                if quote in said[n] or len(own & line) > max(1, min(len(own), len(line)) / 2)
            ] or [
                n
                for n, line in enumerate(said)
                if source == "written" and line.count(" ") > 2 and line in quote
            ]
            if kind in PARTICULARS and holding:  # a few words, which other lines may have too
                column[[n for n in holding if not column[n]]] = UNKNOWN
                # Where several parties are named together, and else where it is first said.
                holding = [
                    max(holding[:4], key=lambda n: (kind == "parties") * sum(x in said[n] for x in wanted))
                ]
            column[holding] = 1
        if quotes and not (column == 1).any():
            column[:] = UNKNOWN
    for trait, holds in labels.traits.items():
        marks[marks[:, LABELS[TRAITS[trait]]] == 1, LABELS[trait]] = holds
    return marks


def _runs(said: list[str]) -> set[tuple[str, ...]]:
    return set(zip(said, said[1:], said[2:], said[3:], strict=False))
