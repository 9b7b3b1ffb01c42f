"""Score the tagger on the lines that it was not tuned on: python -m training.asking.check"""

from collections import defaultdict
from statistics import mean
from typing import Any

from researcher.core.workspace import load_settings
from researcher.resources import Resources
from training.asking.examples import examples


def main() -> None:
    tagger = Resources(load_settings()).encoders.tagger
    marks = defaultdict(list)
    name: Any
    for example in examples(held_out=True):
        tags = tagger.read(example.question, example.context)
        for name, option in example.choices.items():
            marks[name].append(tags.choice(name) == option)
        for name, spans in example.marks.items():
            for (first, last), chance in tags.question.chances(name).items():
                inside = any(start < last and first < end for start, end in spans)
                marks[f"{name} recall"] += [chance > 0.5] * inside
                marks[f"{name} precision"] += [inside] * (chance > 0.5)
        for name, in_context, span in example.stretches:
            tagged = tags.context if in_context else tags.question
            marks[name].append(tagged.likeliest(name) == tagged.text[slice(*span)])
    print({name: round(mean(each), 2) for name, each in marks.items() if each})


if __name__ == "__main__":
    main()
