"""Labelled questions, each with its right lines and the passages that are hardest to tell from theirs."""

import random
import tarfile
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from researcher import Researcher
from researcher.core.evidence import Evidence
from researcher.core.workspace import load_settings
from researcher.ingest.chunking import cut_passages
from researcher.ingest.reading import read_document
from researcher.language.lines import Line, close_up, heading_of, lines_of, premise, skimmed
from researcher.language.words import content_terms
from researcher.resources import Resources
from training.labels import FOLDER, FOR_THE_DECISION, holds, rows
from training.reading.cases import cases_of

Row = dict[str, Any]
_CANDIDATES = 24
_PUBLIC_FILES = {"terms": 130, "ndas": 70, "figures": 600}


def public_files(folder: Path) -> list[str]:
    """Those of a public set that the line models are tuned on."""
    files = sorted({row["in"] for row in rows(folder / "questions.jsonl") if row["kind"] != "arithmetic"})
    return random.Random(0).sample(files, min(len(files), _PUBLIC_FILES[folder.name]))


class Examples:
    """Every text is kept once, and named by its position."""

    def __init__(self) -> None:
        self.texts: dict[str, int] = {}
        self.passages: list[Row] = []
        self.lines: list[Row] = []
        self.questions: list[Row] = []
        self.verdicts: list[Row] = []  # for the checker

    def text(self, text: str) -> int:
        return self.texts.setdefault(text, len(self.texts))

    def add_organisation(self, name: str, home: Path) -> None:
        with Researcher(home) as researcher:
            researcher.index(FOLDER / name / "docs", collection=name)
        resources = Resources(load_settings(home))
        collection, embedder = resources.library().open(name), resources.encoders.general
        sources = collection.evidence(id for each in collection.documents.values() for id in each.passage_ids)
        shelf = _Shelf(self, sources, collection.catalogue.parties)
        cases = cases_of(name)
        vectors = np.array(list(collection.vectors(each.passage_id or 0 for each in sources).values()))
        cosines = embedder.embed_passages([case["question"] for case in cases]) @ vectors.T
        for case, near in zip(cases, cosines, strict=True):
            shelf.ask(case | {"source": name}, near / max(near.max(), 0.1))

    def add_public(self, folder: Path) -> None:
        """One of the benchmark's training sets, whose questions are each about one file."""
        by_file = defaultdict(list)
        for row in rows(folder / "questions.jsonl"):
            if row["kind"] != "arithmetic":
                by_file[row["in"]].append(row)
        with tempfile.TemporaryDirectory() as scratch, tarfile.open(folder / "docs.tar.xz") as archive:
            archive.extractall(scratch, filter="data")
            for file in public_files(folder):
                document = read_document(Path(scratch, file))
                sources = [
                    Evidence(text=p.text, form=p.kind, title=document.title, section=" > ".join(p.headings))
                    for p in cut_passages(document, 1000, 200)
                ]
                shelf = _Shelf(self, sources, {})
                for row in by_file[file]:
                    kind = row["answers"][0] if row["answers"] in (["yes"], ["no"]) else row["kind"]
                    answer = next(iter(row["answers"]), "") if kind not in ("yes", "no") else ""
                    quotes = [gold["text"] for gold in row["gold"]]
                    case = {"question": row["question"], "kind": kind, "quotes": quotes, "answer": answer}
                    shelf.ask(case | {"source": folder.name}, np.zeros(len(sources)))


class _Shelf:
    """The passages that one question is asked of."""

    def __init__(self, examples: Examples, sources: Sequence[Evidence], parties: dict[int, Any]) -> None:
        self._examples, self._first = examples, len(examples.passages)
        self._lines: dict[int, Line] = {}
        holders = defaultdict(list)
        for n, source in enumerate(sources):
            heading, lines = heading_of(source, parties.get(source.document_id or 0, ())), lines_of(source)
            ids = [self._add(heading, line) if line.quotable else -1 for line in lines]
            texts = list(map(examples.text, skimmed(heading, lines)))
            examples.passages.append({"texts": texts, "lines": [-1, *ids]})
            for term in set(content_terms(f"{heading} {source.text}")):
                holders[term].append(n)
        self._holders, self._count = dict(holders), len(sources)
        self._found: dict[tuple[str | None, str], list[int]] = {}

    def _add(self, heading: str, line: Line) -> int:
        examples = self._examples
        texts = list(map(examples.text, close_up(heading, line)))
        self._lines[len(examples.lines)] = line
        examples.lines.append({"texts": texts, "passage": len(examples.passages)})
        return len(examples.lines) - 1

    def _holding(self, quotes: Sequence[str], file: str | None = None) -> list[int]:
        for quote in quotes:
            if (file, quote) not in self._found:
                self._found[file, quote] = [
                    n
                    for n, x in self._lines.items()
                    if file in (None, x.source.file) and holds(x.text, quote)
                ]
        return sorted({n for quote in quotes for n in self._found[file, quote]})

    def ask(self, case: Row, cosines: Any) -> None:
        right, answer = self._holding(case["quotes"], case.get("file")), case.get("answer", "")
        right = [n for n in right if answer in self._lines[n].plain] or right
        if case["quotes"] and not right:
            return
        # The contracts ask few questions, many times over, and a clause that is there always means yes.
        if case["kind"] in ("yes", "no") and case["source"] not in _PUBLIC_FILES:
            verdict = {"evidence": premise(self._lines[right[0]]), "claim": case["question"]}
            self._examples.verdicts.append(
                verdict | {"supported": case["kind"] == "yes", "held_out": case["source"] in FOR_THE_DECISION}
            )
        keywords = np.zeros(self._count)
        for term in set(content_terms(case["question"])) & self._holders.keys():
            keywords[self._holders[term]] += np.log(1 + self._count / len(self._holders[term]))
        nearest = np.argsort(-cosines - 0.5 * keywords / max(keywords.max(), 1))[:_CANDIDATES]
        self._examples.questions.append(
            {
                "text": self._examples.text(case["question"]),
                "source": case["source"],
                "kind": case["kind"],
                "answer": answer,
                "right": right,
                "qualifying": self._holding([case.get("exception", "")]),
                "unknown": self._holding(case.get("unknown", [])),  # neither right nor wrong
                "near": self._holding([case.get("near", "")]),  # what a near miss was made from
                "passages": (self._first + nearest).tolist(),
            }
        )
