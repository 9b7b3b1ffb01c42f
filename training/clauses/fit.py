"""Fit the weights that make chances of the two models' scores: python -m training.clauses.fit WORK

It prints figures from weights that were fitted with each quarter of those contracts left out in turn.
"""

import json
import pickle
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from researcher.clauses import finder
from researcher.clauses.finder import WEIGHTS_FILE, Finder, Found
from researcher.clauses.kinds import KINDS, LABELS, TRAITS
from researcher.clauses.spotter import Spotter
from researcher.clauses.values import options, value_of
from researcher.core.results import SURE
from researcher.core.workspace import load_settings
from researcher.language.values import find_values
from researcher.language.words import words
from researcher.models.weights import Features
from researcher.resources import Resources
from training.choice import fit_choice
from training.clauses.corpus import FOR_THE_DECISION, UNKNOWN, Contract

_OWN_SAY = 0.4  # a kind's own constant is scaled by this, which holds it near the shared one
_QUARTERS = 4


class Case(NamedTuple):
    contract: Contract
    finder: Finder
    kind: str

    @property
    def is_there(self) -> bool:
        return bool((self.contract.marks[:, LABELS[self.kind]] == 1).any())

    def mark(self, position: int) -> int:
        return int(self.contract.marks[position, LABELS[self.kind]])

    def is_quoted(self, found: Found) -> bool:
        return any(self.mark(each.position) for each in found.likely)

    def is_value(self, text: str) -> bool:
        def meant(text: str) -> object:
            return find_values(text)[:1] or words(text)

        said = f" {' '.join(words(text))} "
        wanted = self.contract.labels.values[self.kind]
        return any(meant(x) == meant(text) or f" {' '.join(words(x))} " in said for x in wanted)


def main(work: Path) -> None:
    contracts, scores = pickle.loads((work / "contracts.pickle").read_bytes())
    weights: dict[str, Any] = {"by words": {}}
    for kind, n in ((kind, LABELS[kind]) for kind in KINDS):
        known = [(x.marks[:, n], own[:, n]) for x, own in zip(contracts, scores, strict=True)]
        weights["by words"][kind] = _logistic(
            [
                (finder.word_evidence(own), (marks == 1).any())
                for marks, own in known
                if (marks != UNKNOWN).any()
            ]
        )
    spotter = Spotter(Resources(load_settings()).encoders.tuned("spotter"))
    held = [
        [Case(x, own, kind) for kind in KINDS if (x.marks[:, LABELS[kind]] != UNKNOWN).any()]
        for x, by_words in zip(contracts, scores, strict=True)
        if x.fold == FOR_THE_DECISION
        for own in [Finder(spotter, x.lines, by_words, weights)]
    ]
    figures: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for quarter in range(_QUARTERS):
        _fit([case for n, cases in enumerate(held) if n % _QUARTERS != quarter for case in cases], weights)
        for case in (case for cases in held[quarter::_QUARTERS] for case in cases):
            for figure, mark in _scored(case, weights):
                figures[case.contract.source, figure].append(mark)
    for (source, figure), marks in sorted(figures.items()):
        print(f"{source}, {figure}: {mean(marks):.3f} of {len(marks)}")
    _fit([case for cases in held for case in cases], weights)
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=1) + "\n", "utf-8")


def _fit(cases: Sequence[Case], weights: dict[str, Any]) -> None:
    """In place, each step on the results of the one before."""

    def found() -> list[tuple[Case, Found]]:
        return [(case, case.finder.find(case.kind)) for case in cases]

    weights |= {"line": {}, "there": {}}
    weights["line"] = _logistic(
        [
            (features, case.mark(each.position))
            for case, own in found()
            for each, features in zip(
                own.candidates, finder.line_evidence(case.kind, own.candidates), strict=True
            )
            if case.mark(each.position) != UNKNOWN
        ]
    )
    weights["there"] = _logistic(
        [(x.finder.presence(x.kind, own.candidates), x.is_there) for x, own in found()]
    )
    there = [(case, own) for case, own in found() if case.is_there]
    weights["quoted"] = _logistic(
        [(finder.quoting_evidence(y), x.is_quoted(y)) for x, y in there if y.is_there]
    )
    weights["trait"] = _logistic(
        [
            (finder.trait_evidence(trait, own.candidates), holds)
            for case, own in there
            for trait, holds in case.contract.labels.traits.items()
            if TRAITS[trait] == case.kind
        ]
    )
    valued = [
        (case, own)
        for case, each in there
        if KINDS[case.kind].marked and case.kind != "parties" and (own := options(case.kind, each.candidates))
    ]
    weights["value"] = fit_choice(
        [[features for _, features in own] for _, own in valued],
        [[case.is_value(each.text) for each, _ in own] for case, own in valued],
    )


def _logistic(examples: Sequence[tuple[Features, Any]]) -> Features:
    examples = [*examples, ({"": 1.0}, True), ({"": 1.0}, False)]  # every contract has a title
    columns = DictVectorizer(sparse=False)
    x = columns.fit_transform([features for features, _ in examples])
    scale = [_OWN_SAY if name in LABELS else 1 if name else 10 for name in columns.feature_names_]
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    model.fit(x * scale, [bool(label) for _, label in examples])
    return dict(zip(columns.feature_names_, (model.coef_[0] * scale).round(3).tolist(), strict=True))


def _scored(case: Case, weights: dict[str, Any]) -> Iterator[tuple[str, bool]]:
    kind, found = KINDS[case.kind], case.finder.find(case.kind)
    right, confidence = not case.is_there, 1 - found.chance
    if found.is_there:
        right, confidence = case.is_quoted(found), found.chance * case.finder.is_quoted_rightly(found)
        if kind.deniable:
            denied = case.finder.holds(kind.denial, found.candidates)
            right &= (denied > 1 / 2) == case.contract.labels.traits.get(kind.denial)
            confidence *= max(denied, 1 - denied)
        elif kind.marked and kind.name != "parties" and case.contract.labels.values[kind.name]:
            value = value_of(kind.name, found.candidates, weights)
            right, confidence = (
                bool(value and case.is_value(value.text)),
                found.chance * (value.chance if value else 0),
            )
            yield f"value of {kind.name}", right
    yield "right", right
    if case.is_there:
        yield "quoted", case.is_quoted(found)
    outcome = "answers" if found.is_there else "not stated"
    yield f"{outcome}, sure", confidence >= SURE
    yield f"{outcome}, right when {'sure' if confidence >= SURE else 'unsure'}", right


if __name__ == "__main__":
    main(Path(sys.argv[1]))
