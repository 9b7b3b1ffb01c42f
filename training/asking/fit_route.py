"""Fit the route: python -m training.asking.fit_route WORK

The tagger was not tuned on these organisations. The figures printed are with each left out in turn.
"""

import json
import random
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from researcher.core.results import Route
from researcher.core.workspace import load_settings
from researcher.language.questions import Question
from researcher.models.weights import Features
from researcher.privacy.guard.private_spans import Guard
from researcher.privacy.queries.outgoing import outgoing
from researcher.question.probing import probe
from researcher.question.route.router import WEIGHTS_FILE, route_chances, route_features
from researcher.retrieval.query import Query
from researcher.retrieval.timeline import Timeline
from training.asking.marked import Marked, lines_in, unmarked
from training.choice import fit_choice
from training.labels import DAY, FOLDER, FOR_THE_DECISION
from training.reading.cases import labelled_cases
from training.workspace import indexed

_OWN = 45  # more questions for each organisation's documents, in the loose words of its staff


@dataclass(frozen=True)
class Trial:
    organisation: str
    label: str
    features: dict[Route, Features]
    marks: dict[str, bool]  # of the query that it would send


def main(work: Path) -> None:
    trials = [trial for name in FOR_THE_DECISION for trial in _trials(work, name)]
    marks = defaultdict(list)
    for name in FOR_THE_DECISION:
        weights = _fitted([each for each in trials if each.organisation != name])
        for trial in (each for each in trials if each.organisation == name):
            chances = route_chances(weights, trial.features)
            marks[trial.label].append(max(chances, key=chances.__getitem__) == trial.label)
            for figure, mark in trial.marks.items():
                marks[figure].append(mark)
    print({name: round(mean(each), 3) for name, each in sorted(marks.items())})
    WEIGHTS_FILE.write_text(json.dumps(_fitted(trials), indent=1) + "\n", "utf-8")


def _fitted(trials: Sequence[Trial]) -> Features:
    return fit_choice(
        [list(each.features.values()) for each in trials],
        [[route == each.label for route in each.features] for each in trials],
    )


def _trials(work: Path, name: str) -> Iterator[Trial]:
    resources = indexed(load_settings(work / name), [FOLDER / name])  # alone, since the guard sees them all
    guard = Guard(resources.settings, resources.library(), resources.encoders)
    timeline = Timeline(guard.library.own(), DAY.isoformat())
    own = [case for case in labelled_cases(FOLDER / name) if "links" not in case]
    own = random.Random(0).sample(own, min(_OWN, len(own)))
    lines = [*lines_in(*(FOLDER / name).glob("routes.txt")), *(["RAG", case["question"]] for case in own)]
    for label, line in lines:
        marked = unmarked(line)
        found = probe(guard.encoders, timeline, Query(Question.of(marked.text), as_of=DAY)).features
        worded = guard.encoders.tagger.read(marked.text).chances("route")
        features = route_features(worded, found, names_private=bool(guard.spans(marked.text)))
        yield Trial(name, label, features, _marks(guard, label, marked))


def _marks(guard: Guard, label: str, marked: Marked) -> dict[str, bool]:
    if label not in ("WEB", "BOTH"):
        return {}
    sent = " ".join(outgoing(guard, marked.text, "WEB" if label == "WEB" else "BOTH").queries).lower()
    private, needed = ([marked.text[a:b].lower() for a, b in spans] for spans in marked[1:])
    long = [word for each in needed for word in each.split() if len(word) > 4 and word.isalpha()]
    marks = {"query has every long word": all(word in sent for word in long)}
    return marks | (
        {"query is free of private terms": not any(x in sent for x in private)} if private else {}
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
