"""Questions of the organisations that the models were not tuned on, as the product reads them."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from researcher.answer.chains import what_is_left
from researcher.answer.read import Read, Reader, Reading
from researcher.core.settings import Settings
from researcher.language.questions import Question
from researcher.models.weights import Features, weighed
from researcher.retrieval.gathering import gather, gather_further
from researcher.retrieval.query import Query
from researcher.retrieval.timeline import Timeline
from training.labels import DAY, flat, holds
from training.reading.cases import cases_of
from training.workspace import indexed

_SAMPLE = {"bridge": 16, "chained": 10, "": 110}  # questions an organisation, by kind


@dataclass(frozen=True)
class Trial:
    organisation: str
    case: dict[str, Any]
    question: Question
    read: Read

    @property
    def is_answerable(self) -> bool:
        return bool(self.case["quotes"])

    def is_link(self, reading: Reading) -> bool:
        return self.case["kind"] == "bridge" and holds(reading.line.text, self.case["quote"])

    def is_right(self, reading: Reading) -> bool:
        quotes, answer = self.case.get("unknown") or self.case["quotes"], flat(self.case.get("answer", ""))
        restates = self.case["kind"] != "bridge" and len(answer) > 5 and answer in flat(reading.line.plain)
        return restates or any(holds(reading.line.text, quote) for quote in quotes)

    def is_exact(self, reading: Reading, short: str | None) -> bool:
        short, kind, answer = flat(short or ""), self.case["kind"], flat(self.case.get("answer", ""))
        if self.read.by in ("multilingual", "letters"):  # which give no short answer
            return self.is_right(reading)
        if kind in ("yes", "no") or short in ("yes", "no"):
            return self.is_right(reading) and short == kind
        alike = (answer in short and len(short) < len(answer) + 30) or (
            short in answer and 2 * len(short) > len(answer)
        )
        return self.is_right(reading) and alike


class Trials:
    def __init__(self, settings: Settings, folders: Sequence[Path]) -> None:
        resources = indexed(settings, folders)
        self._encoders = resources.encoders
        self._collections = {each.name: resources.library().open(each.name) for each in folders}

    def skimmed(self, name: str, case: dict[str, Any], by: str) -> Trial:
        question = Question.of(case.get("first asked", case["question"]), divided=False)
        search = self._encoders, [self._collections[name]], Query(question, as_of=DAY)
        for link in case.get("links", ()):
            question = what_is_left(question, link["quote"], link["answer"])
        evidence = gather_further(*search, question) if case.get("links") else gather(*search)
        lines = self._reader(name, by).skim(case["question"], question, evidence)
        return Trial(name, case, question, Read(lines, [], by))

    def read(self, trial: Trial, promise: Features, by: str) -> Trial:
        """With the lines in the order of those weights."""
        reader = self._reader(trial.organisation, by)
        reader.timeline.fetch([each.line.source for each in trial.read.skimmed])
        lines = [replace(each, promise=weighed(promise, each.features)) for each in trial.read.skimmed]
        lines.sort(key=lambda each: -each.promise)
        return replace(trial, read=reader.read_best(trial.case["question"], lines))

    def _reader(self, name: str, by: str) -> Reader:
        opened = self._encoders, Timeline([self._collections[name]], DAY.isoformat())
        if by in ("multilingual", "letters"):
            return Reader.skimming(*opened).matching(multilingual=by == "multilingual")
        return Reader.of(*opened) if by == "reader" else Reader.skimming(*opened)


def sample_of(name: str) -> list[dict[str, Any]]:
    cases, chance = cases_of(name), random.Random(0)
    by_kind = {
        kind: [case for case in cases if kind == (case["kind"] if case["kind"] in _SAMPLE else "")]
        for kind in _SAMPLE
    }
    return [
        case for kind, own in by_kind.items() for case in chance.sample(own, min(len(own), _SAMPLE[kind]))
    ]
