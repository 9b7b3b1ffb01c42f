"""Fit the choice among an operand's cells: python -m training.figures.fit_operands WORK PUBLIC"""

import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import mean

from researcher.core.workspace import load_settings
from researcher.language.questions import Question
from researcher.retrieval.figures.candidates import WEIGHTS_FILE, Candidate, likeliest
from researcher.retrieval.figures.operands import Operands
from researcher.retrieval.gathering import gather
from researcher.retrieval.query import Query
from researcher.retrieval.search import documents_within
from researcher.tables.amounts import amount_in
from researcher.tables.formulas.measures import measures_for
from researcher.tables.formulas.solving import Wanted
from researcher.tables.formulas.tagging import tagger_of
from training.choice import fit_choice
from training.figures.cases import cases
from training.workspace import indexed


def main(work: Path, public: Path) -> None:
    trials = list(_trials(work, public))
    options = [[each.features for each in candidates] for _, candidates, _ in trials]
    right = [[each.key == key for each in candidates] for _, candidates, key in trials]
    WEIGHTS_FILE.write_text(json.dumps(fit_choice(options, right, sparse=True), indent=1) + "\n", "utf-8")
    for name in sorted({each[0] for each in trials}):
        chosen = [(likeliest(candidates), key) for own, candidates, key in trials if own == name]
        got = [(abs(x[1].amount.value) if x and x[1].amount else None) == key for x, key in chosen]
        print(f"{name}: {len(got)} operands, right or rightly missing {mean(got):.2f}")


def _trials(work: Path, public: Path) -> Iterator[tuple[str, list[Candidate], object]]:
    folders, asked = cases(work, public)
    resources, measures = indexed(load_settings(work / "figures-home"), folders[:4]), measures_for(None)
    encoders = resources.encoders
    for case in asked:
        if case.kind not in ("operand", "lookup", "stated", "missing") or (
            case.kind == "missing" and not case.within
        ):
            continue
        tagged = tagger_of(encoders).read(case.question)
        items, periods = ([x.text for x in tagged.tokens if x.role == role] for role in ("item", "period"))
        amount = amount_in(case.answer) if case.answer else None
        wanted = case.wanted or (
            Wanted(items[0], "".join(periods)) if len(items) == 1 and len(periods) < 2 else None
        )
        if not wanted or (case.answer and not amount) or (not case.wanted and tagged.kinds["stated"] < 1 / 2):
            continue
        called = measures.called(wanted.name)
        wanted = (
            replace(wanted, also=called[0].names, has_formula=bool(called[0].formulas)) if called else wanted
        )
        collection = resources.library().open(case.collection)
        found = gather(
            encoders, [collection], Query(Question.of(case.question, divided=False), within=case.within)
        )
        operands = Operands(
            encoders,
            measures,
            {collection: documents_within(collection, case.within)},
            found,
            None,
        )
        if candidates := next(operands.candidates(wanted), None):
            yield case.collection, candidates, amount and abs(amount.value)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
