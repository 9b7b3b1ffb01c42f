"""Fit the choice among a table's answers and the reader's: python -m training.figures.fit WORK PUBLIC"""

import json
import pickle
import sys
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean

from researcher.answer.figures.choosing import (
    WEIGHTS_FILE,
    Reckoner,
    features_of,
    is_the_readers,
    likeliest,
    with_the_reader,
)
from researcher.answer.figures.options import Option
from researcher.answer.find import find
from researcher.answer.finding import Finding
from researcher.answer.read import Reader
from researcher.core.results import SURE
from researcher.core.workspace import load_settings
from researcher.language.questions import Question
from researcher.models.weights import Features
from researcher.retrieval.gathering import gather
from researcher.retrieval.query import Query
from researcher.retrieval.timeline import Timeline
from researcher.tables.formulas.measures import measures_for
from researcher.tables.formulas.tagging import Tagged
from training.choice import fit_choice
from training.figures.cases import Case, cases
from training.labels import DAY
from training.workspace import indexed

_FOLDS = 5


@dataclass(frozen=True, slots=True)
class Trial:
    case: Case
    options: list[Option]
    general: Finding
    tagged: Tagged | None  # None where no table was looked at

    @property
    def is_known_to_the_reader(self) -> bool:
        """It was tuned on these, and would seem more trustworthy than it is."""
        return self.case.collection == "public" and self.case.kind != "arithmetic"

    def at(self, stage: str) -> list[Option]:
        return self.options if stage == "alone" else with_the_reader(self.options, self.general)


def main(work: Path, public: Path) -> None:
    if not (kept := work / "figure-trials.pickle").exists():
        kept.write_bytes(pickle.dumps(list(_trials(work, public))))
    trials: list[Trial] = pickle.loads(kept.read_bytes())
    figures = defaultdict(list)
    for fold in range(_FOLDS):
        weights = _fitted([each for each in trials if _fold(each) != fold])
        for each in (x for x in trials if _fold(x) == fold):
            chance, finding = _answer(weights, each)
            group = each.case.collection if not each.case.kind.startswith("own") else "own"
            for name in (group, f"{group}, {each.case.kind}"):
                figures[name].append(
                    (
                        chance,
                        bool(finding.lines),
                        each.case.is_right(finding),
                        each.case.is_right(each.general),
                    )
                )
    for name, found in sorted(figures.items()):
        sure = [right for chance, answered, right, _ in found if answered and chance >= SURE]
        right, alone = (mean(each[n] for each in found) for n in (2, 3))
        print(f"{name:24} {len(found):4} right {right:.2f} (the reader alone {alone:.2f}),", end=" ")
        print(f"{len(sure)} sure, of which right {mean(sure or [0]):.2f}")
    WEIGHTS_FILE.write_text(json.dumps(_fitted(trials), indent=1) + "\n", "utf-8")


def _fold(trial: Trial) -> int:
    case = trial.case
    return zlib.crc32(str(case.within or case.quote or case.question).encode()) // 5 % _FOLDS


def _fitted(trials: Sequence[Trial]) -> dict[str, Features]:
    weights = {}
    for stage in ("alone", "beside"):
        fair = [each for each in trials if stage == "alone" or not each.is_known_to_the_reader]
        options = [
            [features_of(x, each.at(stage), each.tagged) for x in each.at(stage)]
            for each in fair
            if each.tagged
        ]
        right = [[each.case.is_right(x.finding) for x in each.at(stage)] for each in fair if each.tagged]
        weights[stage] = fit_choice(options, right)
    return weights


def _answer(weights: dict[str, Features], trial: Trial) -> tuple[float, Finding]:
    if not trial.tagged:
        return trial.general.confidence or 0, trial.general
    chance, best = likeliest(weights["alone"], trial.at("alone"), trial.tagged)
    if chance < SURE or not best.finding.is_computed:
        chance, best = likeliest(weights["beside"], trial.at("beside"), trial.tagged)
        if is_the_readers(trial.general, best, trial.tagged):
            return trial.general.confidence or 0, trial.general
    return chance, best.finding


def _trials(work: Path, public: Path) -> Iterator[Trial]:
    folders, asked = cases(work, public)
    resources = indexed(load_settings(work / "figures-home"), folders)
    for n, case in enumerate(each for each in asked if not each.wanted):
        collections, question = (
            [resources.library().open(case.collection)],
            Question.of(case.question, divided=False),
        )
        evidence = gather(resources.encoders, collections, Query(question, within=case.within))
        reader = Reader.of(
            resources.encoders, Timeline(collections, (question.day or DAY).isoformat(), case.within)
        )
        offered = Reckoner(reader, measures_for(None), lambda: None).offered(question, evidence)
        if offered or not case.kind.startswith("own") or case.kind == "own table":
            general = replace(next(iter(find(reader, question, evidence)), Finding()), skimmed=[])
            yield Trial(case, offered.options if offered else [], general, offered and offered.tagged)
        if not n % 200:
            print(f"{n} of {len(asked)}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
