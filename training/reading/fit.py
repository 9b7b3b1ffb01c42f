"""Fit the decision: python -m training.reading.fit WORK

It reads a sample of the questions of the organisations that the models were not tuned on, which takes some
minutes, and prints the figures from weights that were fitted with each organisation left out in turn.
"""

import json
import pickle
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from researcher.answer import decide
from researcher.answer.read import DECISION_FILE
from researcher.core.results import SURE
from researcher.core.workspace import load_settings
from researcher.models.weights import fitted
from training.choice import fit_choice
from training.labels import FOLDER, FOR_THE_DECISION
from training.reading.trials import Trial, Trials, sample_of


def main(work: Path) -> None:
    maker = Trials(load_settings(work / "home"), [FOLDER / name for name in FOR_THE_DECISION])
    if (kept := work / "trials.pickle").exists():
        trials = pickle.loads(kept.read_bytes())
    else:
        trials = [
            maker.skimmed(name, case, "skimmer") for name in FOR_THE_DECISION for case in sample_of(name)
        ]
        kept.write_bytes(pickle.dumps(trials))
    weights = fitted(DECISION_FILE) | {by: fitted_on(maker, trials, by) for by in ("reader", "skimmer")}
    DECISION_FILE.write_text(json.dumps(weights, indent=1) + "\n", "utf-8")


def fitted_on(maker: Trials, trials: Sequence[Trial], by: str) -> dict[str, Any]:
    promise = fit_choice(
        [[reading.features for reading in each.read.skimmed] for each in trials],
        [[each.is_right(x) or each.is_link(x) for x in each.read.skimmed] for each in trials],
    )
    read, outcomes = [maker.read(each, promise, by) for each in trials], []
    for left_out in {each.organisation for each in read}:
        weights = _fitted([each for each in read if each.organisation != left_out])
        own = [each for each in read if each.organisation == left_out]
        outcomes += [(each, decide.decide(each.question, each.read, weights=weights)) for each in own]
    print(by, _figures(outcomes), flush=True)
    return _fitted(read) | {"promise": promise}


def _fitted(trials: Sequence[Trial]) -> dict[str, Any]:
    weights: dict[str, Any] = {"short": {}, "verdict": {}, "least": 0.0, "least link": 0.0}
    weights["line"] = fit_choice(
        [
            [x for as_link in (False, True) for x in decide.line_features(t.read, as_link=as_link)]
            for t in trials
        ],
        [[*map(t.is_right, t.read.best), *map(t.is_link, t.read.best)] for t in trials],
    )
    polar = [
        (decide.verdict_features(reading), trial.case["kind"] == "yes")
        for trial in trials
        for reading in trial.read.best
        if trial.case["kind"] in ("yes", "no") and trial.is_right(reading) and reading.affirms is not None
    ]
    if polar:
        weights["verdict"] = fit_choice([[features] for features, _ in polar], [[yes] for _, yes in polar])
    decided = [(each, decide.decide(each.question, each.read, weights=weights)) for each in trials]
    firsts = [(trial, *made.ranked[0], made.short) for trial, made in decided if made.ranked]
    weights["short"] = fit_choice(
        [[decide.short_features(chance, reading, weights)] for _, chance, reading, _ in firsts],
        [[trial.is_exact(reading, short)] for trial, _, reading, short in firsts],
    )

    def answered_or_refused_rightly(least: float) -> int:
        return sum(
            any(map(trial.is_right, made.quoted)) if made.held >= least else not trial.is_answerable
            for trial, made in decided
        )

    def followed_rightly(least: float) -> int:
        """Less the links that would lead a question with no answer astray."""
        return sum(
            trial.is_link(made.link[1]) - (not trial.is_answerable)
            for trial, made in decided
            if made.link and made.link[0] > least
        )

    return weights | {"least": _best(answered_or_refused_rightly), "least link": _best(followed_rightly)}


def _best(count: Callable[[float], int]) -> float:
    """Summed over its neighbours, since the top is flat and a single count is noisy."""
    return max(range(5, 90), key=lambda n: sum(count((n + d) / 100) for d in range(-10, 11, 5))) / 100


def _figures(outcomes: Sequence[tuple[Trial, decide.Decided]]) -> dict[str, float]:
    marks = defaultdict(list)
    for trial, made in outcomes:
        right, exact = (
            any(map(trial.is_right, made.quoted)),
            any(trial.is_exact(x, made.short) for x in made.quoted[:1]),
        )
        if trial.case["kind"] == "bridge":
            marks["linked"].append(right or bool(made.link and trial.is_link(made.link[1])))
        elif trial.is_answerable:
            marks["right"].append(right)
            marks["exact"].append(exact)
            marks["read closely"].append(any(map(trial.is_right, trial.read.best)))
            if trial.case["kind"] in ("yes", "no"):
                marks["exact.yes or no"].append(exact)
                marks["verdict"] += [exact] * any(map(trial.is_right, made.quoted[:1]))
        else:
            marks[f"refused.{trial.case['kind']}"].append(not made.quoted)
        if made.quoted:
            marks["precision"].append(right)
            marks["sure.share"].append(made.confidence >= SURE)
            if made.confidence >= SURE:
                marks["sure.precision"].append(exact)
    return {name: round(mean(each), 2) for name, each in sorted(marks.items())}


if __name__ == "__main__":
    main(Path(sys.argv[1]))
