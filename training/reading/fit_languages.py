"""Fit the decision for text that is not English: python -m training.reading.fit_languages WORK

It prints the figures from weights that were fitted with each language left out in turn.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path

from researcher.answer.read import DECISION_FILE
from researcher.core.workspace import load_settings
from researcher.models.catalogue import EMBEDDER, MULTILINGUAL_EMBEDDER
from researcher.models.weights import fitted
from training.labels import LANGUAGES
from training.reading.cases import labelled_cases
from training.reading.fit import fitted_on
from training.reading.trials import Trials


def main(work: Path) -> None:
    weights, folders = dict(fitted(DECISION_FILE)), sorted(LANGUAGES.iterdir())
    for name, embedder in (("multilingual", MULTILINGUAL_EMBEDDER), ("letters", EMBEDDER)):
        maker = Trials(replace(load_settings(work / name), embed_model=embedder.name), folders)
        trials = [maker.skimmed(each.name, case, name) for each in folders for case in labelled_cases(each)]
        weights[name] = fitted_on(maker, trials, name)
    DECISION_FILE.write_text(json.dumps(weights, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
