"""Fit the choice between a follow-up's readings: python -m training.asking.fit_followups WORK

The tagger was not tuned on these organisations. The figures printed are with each left out in turn.
"""

import json
import random
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice
from pathlib import Path
from statistics import mean
from typing import Any

from researcher.answer.synthesis import Answerer
from researcher.core.events import SILENT
from researcher.core.workspace import load_settings
from researcher.language.questions import Question
from researcher.language.words import content_terms
from researcher.models.weights import Features, weighed
from researcher.privacy.guard.private_spans import Guard
from researcher.question.followup.candidates import Candidate
from researcher.question.followup.choosing import WEIGHTS_FILE, Resolver, candidate_features
from researcher.question.followup.turns import Resolved, Turn
from researcher.question.probing import Probe, probe_closely
from researcher.retrieval.query import Query
from researcher.retrieval.timeline import Timeline
from training.choice import fit_choice
from training.labels import DAY, FOLDER, FOR_THE_DECISION, holds, rows
from training.workspace import indexed


@dataclass(frozen=True)
class Option:
    candidate: Candidate
    features: Features
    finds_it: bool
    is_given: bool  # and not refused
    likeness: float  # to the question that was meant

    @property
    def merit(self) -> tuple[bool, bool, float]:
        return self.is_given, self.finds_it, self.likeness


@dataclass(frozen=True)
class Trial:
    organisation: str
    stands_alone: bool
    options: list[Option]

    def is_best(self, option: Option) -> bool:
        if self.stands_alone:
            return option.candidate.kind == "alone"
        return option.merit == max(each.merit for each in self.options)


def main(work: Path) -> None:
    trials = [trial for name in FOR_THE_DECISION for trial in _trials(work, name)]
    marks = defaultdict(list)
    for name in FOR_THE_DECISION:
        weights = _fitted([each for each in trials if each.organisation != name])
        for trial in (each for each in trials if each.organisation == name):
            chosen = max(trial.options, key=lambda each: weighed(weights, each.features))
            marks["a new subject, right" if trial.stands_alone else "a follow-up, right"].append(
                chosen.is_given
            )
            marks["by the wording alone"].append(trial.options[0].is_given)
            marks["by some reading"].append(any(each.is_given for each in trial.options))
            marks["left alone"] += [trial.is_best(chosen)] * trial.stands_alone
    print({name: round(mean(each), 3) for name, each in marks.items()})
    WEIGHTS_FILE.write_text(json.dumps(_fitted(trials), indent=1) + "\n", "utf-8")


def _fitted(trials: Sequence[Trial]) -> Features:
    open_ = [each for each in trials if len(each.options) > 1 and any(map(each.is_best, each.options))]
    return fit_choice(
        [[option.features for option in each.options] for each in open_],
        [list(map(each.is_best, each.options)) for each in open_],
        must_choose=True,
    )


def _trials(work: Path, name: str) -> Iterator[Trial]:
    resources = indexed(load_settings(work / name), [FOLDER / name])
    guard, encoders = Guard(resources.settings, resources.library(), resources.encoders), resources.encoders
    timeline = Timeline(guard.library.own(), DAY.isoformat())

    def search(question: Question, as_of: date | None) -> Probe:
        query = Query(question, as_of=as_of or question.day or DAY)
        return probe_closely(encoders, replace(timeline, day=query.day.isoformat()), query)

    resolver = Resolver(guard, search, lambda: None, SILENT)
    talks = [row for file in (FOLDER / name).glob("conversations.jsonl") for row in rows(file)]
    for row in (*talks, *islice(_changes_of_subject(name), len(talks))):
        *earlier, message = row["turns"]
        turns: list[Turn] = []
        for typed in earlier:  # each read by its wording alone, so that the fit doesn't rest on itself
            text = resolver.worth_trying(typed, turns)[0].text if turns else typed
            answerer = Answerer(encoders, timeline, lambda: None, 0)
            asked = Question.of(text)
            draft = answerer.synthesize(asked, search(asked, None).evidence, SILENT).draft
            turns.append(Turn(Resolved(text, text), draft.sources, draft.highlights))
        options = [
            _option(each, search(each.question, each.as_of), turns[-1], row)
            for each in resolver.worth_trying(message, turns)
        ]
        yield Trial(name, row["meant"] == message, options)


def _changes_of_subject(name: str) -> Iterator[dict[str, Any]]:
    """In the page every question is in a thread, and as many begin afresh as follow up.

    Half stay with the same document, where the two are hardest to tell apart.
    """
    rng, known = random.Random(name), rows(FOLDER / name / "questions.jsonl")
    facts = [row for row in known if row["kind"] == "fact"]
    for n, row in enumerate(rng.sample(facts, len(facts))):
        others = [x for x in facts if x["quote"] != row["quote"] and (n % 2 or x["file"] == row["file"])]
        if others:
            before, asked = rng.choice(rng.choice(others)["ask"]), rng.choice(row["ask"])
            yield {"turns": [before, asked], "meant": asked, "quote": row["quote"]}


def _option(candidate: Candidate, found: Probe, last: Turn, row: dict[str, Any]) -> Option:
    own, meant = set(content_terms(candidate.text)), set(content_terms(row["meant"]))
    finds_it = bool(found.best and holds(found.best.line.text, row["quote"]))
    is_given = finds_it and found.features.get("quoted lines", 0) > 0
    return Option(
        candidate,
        candidate_features(candidate, found, last),
        finds_it,
        is_given,
        len(own & meant) / len(own | meant),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
