"""Train the two classifiers that ship in the package: `python -m training.train [--check]`.

With --check, print cross-validated accuracy and write nothing.
"""

import random
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from researcher.core.workspace import load_settings
from researcher.models.encoder import Encoder
from researcher.models.linear import Linear
from researcher.privacy.guard import lexicon
from researcher.privacy.queries.word_parts import read_words
from researcher.question.route import wording
from researcher.resources import Resources
from training.regression import Example, accuracy, fit, save

HERE = Path(__file__).parent
_PRIVATE = re.compile(r"\[(.+?)\]")
_SIGN_SCALE = 2.0
_FOLDS = 5
_VARIATIONS = 60

Trainer = Callable[[Encoder, Sequence[Example]], Linear]


def main() -> None:
    encoder = Resources(load_settings()).encoders.general
    questions = [
        question_example(encoder, line, path.stem.upper())
        for path in sorted((HERE / "questions").glob("*.txt"))
        for line in path.read_text("utf-8").splitlines()
    ]
    files = {path.stem: path for path in sorted((HERE / "names").glob("*.txt"))}
    names = [
        Example(name, label, encoder.embed_query(name.lower()), {})
        for label, path in (files | {"known": lexicon.KNOWN_FILE}).items()
        for name in lexicon.read_names(path)
    ]
    jobs = [(train_router, questions, wording.WEIGHTS_FILE), (train_names, names, lexicon.WEIGHTS_FILE)]
    for train, examples, target in jobs:
        if "--check" in sys.argv:
            print(target.name, len(examples), accuracy(list(cross_validated(encoder, train, examples))))
        else:
            save(train(encoder, examples), target)


def question_example(encoder: Encoder, line: str, label: str) -> Example:
    """Square brackets mark what the guard would find private."""
    marks = enumerate(_PRIVATE.finditer(line))
    spans = [(mark.start() - 2 * n, mark.end() - 2 * n - 2) for n, mark in marks]
    text = wording.masked(_PRIVATE.sub(r"\1", line), spans)
    signs = dict.fromkeys(wording.signs(text, names_private=bool(spans)), _SIGN_SCALE)
    return Example(
        line, label, encoder.embed_query(text), dict.fromkeys(wording.word_cues(text), 1.0) | signs
    )


def train_router(encoder: Encoder, examples: Sequence[Example]) -> Linear:
    examples = [*examples, *(question_example(encoder, *each) for each in varied_questions(examples))]
    uses = Counter(cue for example in examples for cue in example.cues)
    kept = [replace(each, cues={c: s for c, s in each.cues.items() if uses[c] > 1}) for each in examples]
    return fit(kept, penalty=3e-3, embedding_scale=3)


def train_names(encoder: Encoder, examples: Sequence[Example]) -> Linear:
    return fit(examples, penalty=5e-4, embedding_scale=3)


def varied_questions(examples: Sequence[Example]) -> Iterator[tuple[str, str]]:
    """Length, greetings and terseness don't change a route, and text to be reworded is not a question."""
    pick = random.Random(0).choice
    rag, web, none = (
        [each.text for each in examples if each.label == label] for label in ("RAG", "WEB", "NONE")
    )
    greetings = [text for text in none if len(text.split()) <= 3]
    tasks = [text.partition(": ")[0] for text in none if ": " in text]
    for _ in range(_VARIATIONS):
        yield f"{pick(rag).rstrip('?')}, and {pick(web)}", "BOTH"
        yield f"{pick(rag).rstrip('?')}, and {pick(rag)}", "RAG"
        yield f"{pick(web).rstrip('?')}, and {pick(web)}", "WEB"
        yield f'{pick(tasks)}: "{pick(rag + web)}"', "NONE"
        yield f"{pick(greetings)}, {pick(rag)}", "RAG"
        yield f"{pick(greetings)}, {pick(web)}", "WEB"
        for label, texts in (("RAG", rag), ("WEB", web)):
            yield as_keywords(pick(texts)), label


def as_keywords(line: str) -> str:
    """As it would be typed into a search box."""
    for word in reversed(read_words(line)):
        if word.part == "filler":
            line = line[: word.start] + line[word.end :]
    return " ".join(re.sub("[?'’¿]", "", line).lower().split())


def cross_validated(
    encoder: Encoder, train: Trainer, examples: Sequence[Example]
) -> Iterator[tuple[str, str]]:
    for fold in range(_FOLDS):
        model = train(encoder, [each for n, each in enumerate(examples) if n % _FOLDS != fold])
        for example in examples[fold::_FOLDS]:
            chances = model.chances(example.vector, example.cues)
            yield example.label, max(chances, key=chances.__getitem__)


if __name__ == "__main__":
    main()
