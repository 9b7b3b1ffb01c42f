"""Write what `tune` needs into a folder: python -m training.asking.prepare WORK"""

import json
import sys
from pathlib import Path
from typing import Any

from researcher.core.workspace import load_settings
from researcher.models.catalogue import EMBEDDER
from researcher.models.tagger import CHANNELS, CHOICES, Span, Tagger, Words
from researcher.resources import Resources
from training.asking.examples import Example, examples
from training.base import joined, save_base


def main(work: Path) -> None:
    encoders = Resources(load_settings()).encoders
    tagger, (opening, middle, _, _) = Tagger(encoders.general), encoders.general.frame()
    texts, targets = [], []
    for example in examples(held_out=False):
        context, question = tagger.words(example.context), tagger.words(example.question)
        texts += [context.ids, question.ids]
        starts = len(opening), len(opening) + len(context.ids) + len(middle)
        targets.append(_targets(example, context, question, starts))
    (work / "tagger.json").write_text(json.dumps({"channels": len(CHANNELS), "targets": targets}))
    save_base(work / "tagger-base.npz", encoders.general, encoders.folder(EMBEDDER), joined(texts))


def _targets(example: Example, context: Words, question: Words, starts: tuple[int, int]) -> dict[str, Any]:
    """In channels and tokens alone, so that the tuning needs to know nothing of what they mean."""
    found: dict[str, Any] = {"choices": [], "marks": [], "points": []}
    for choice, option in example.choices.items():
        channels = [CHANNELS[f"{choice} {each}"] for each in CHOICES[choice]]
        found["choices"].append((channels, CHOICES[choice].index(option)))
    for mark, spans in example.marks.items():
        inside = [any(start < b and a < end for start, end in spans) for a, b in question.spans[:-1]]
        found["marks"].append((CHANNELS[mark], [starts[1] + n for n in question.firsts[:-1]], inside))
    for name, in_context, span in example.stretches:
        words, start = (context, starts[0]) if in_context else (question, starts[1])
        for edge, word in zip(("start", "stop"), _edges(words, span), strict=True):
            found["points"].append((CHANNELS[f"{name} {edge}"], [start + n for n in words.firsts], word))
    return found


def _edges(words: Words, span: Span) -> tuple[int, int]:
    """Its first word, and the first after it."""
    first = sum(end <= span[0] for _, end in words.spans[:-1])
    return first, max(first, sum(start < span[1] for start, _ in words.spans[:-1]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
