"""Train the guard's classifier of names: `python -m training.fit_names [--check]`.

With --check, print cross-validated accuracy and write nothing.
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from researcher.core.workspace import load_settings
from researcher.models.linear import Linear
from researcher.privacy.guard import lexicon
from researcher.resources import Resources
from training.regression import Example, accuracy, fit, save

_FOLDS = 5


def main() -> None:
    encoder = Resources(load_settings()).encoders.general
    files = {path.stem: path for path in sorted(Path(__file__).with_name("names").glob("*.txt"))}
    names = [
        Example(label, encoder.embed_query(name.lower()))
        for label, path in (files | {"known": lexicon.KNOWN_FILE}).items()
        for name in lexicon.read_names(path)
    ]
    if "--check" in sys.argv:
        print(len(names), accuracy(list(_cross_validated(names))))
    else:
        save(_trained(names), lexicon.WEIGHTS_FILE)


def _trained(examples: Sequence[Example]) -> Linear:
    return fit(examples, penalty=5e-4, embedding_scale=3)


def _cross_validated(examples: Sequence[Example]) -> Iterator[tuple[str, str]]:
    for fold in range(_FOLDS):
        model = _trained([each for n, each in enumerate(examples) if n % _FOLDS != fold])
        for example in examples[fold::_FOLDS]:
            chances = model.chances(example.vector)
            yield example.label, max(chances, key=chances.__getitem__)


if __name__ == "__main__":
    main()
