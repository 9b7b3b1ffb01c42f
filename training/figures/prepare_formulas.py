"""Write the formula tagger's examples: python -m training.figures.prepare_formulas WORK PUBLIC"""

import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from researcher.core.workspace import load_settings
from researcher.models.catalogue import EMBEDDER
from researcher.resources import Resources
from researcher.tables.formulas.tagging import CHANNELS, CHOICES, FUNCTIONS, FormulaTagger
from researcher.tables.grid import Grid
from training.figures.examples import is_held_out
from training.figures.expressions import Expressions
from training.figures.public import kind_of, reports
from training.figures.records import record_blocks
from training.figures.skeletons import skeletons
from training.figures.tagged import renamed, tagged_questions
from training.figures.targets import WHOLE, Target, save
from training.figures.templates import Pieces, by_kind, text_of, wordings
from training.figures.written import of_organisation, written_blocks
from training.labels import for_tuning

_MADE, _TAGGED, _ROUNDS = 16_000, 9, 1


def main(work: Path, public: Path) -> None:
    encoders, chance = Resources(load_settings(work / "home")).encoders, random.Random(0)
    tagger, expressions = FormulaTagger(encoders.general), Expressions(chance)
    labels = [row[0] for _, own in skeletons(2020, chance) for each in own for row in each.rows]
    labels += [row.label for x in written_blocks() if isinstance(x.source, Grid) for row in x.source.rows]
    labels = sorted(
        {each.rstrip(":") for each in labels if 3 < len(each) < 60 and not re.search(r"\d", each)}
    )
    made = [expressions.question(labels) for _ in range(_MADE)]
    items = [*wordings("measures"), *(way for ways in by_kind("items").values() for way in ways)]
    natural = [each for each in tagged_questions() if not is_held_out(text_of(each[1]))]
    made += [(kind, renamed(pieces, items, chance)) for kind, pieces in natural * _TAGGED]
    targets = [_target(tagger, text_of(pieces), kind, pieces) for kind, pieces in made]
    targets += [_target(tagger, question, kind, []) for question, kind in _kinds(public) if kind] * _ROUNDS
    save(work, "formulas", targets, encoders.general, encoders.folder(EMBEDDER), len(CHANNELS))


def _kinds(public: Path) -> Iterator[tuple[str, str]]:
    for report in (each for each in reports(public / "figures") if not is_held_out(each.file)):
        yield from [(row["question"], kind_of(row)) for row in report.questions] * 2
    for block in (each for each in written_blocks() if not is_held_out(each.place)):
        yield from ((each.question, each.kind) for each in block.examples)
    for _, queries in (each for each in record_blocks() if not is_held_out(each[0].sheet.name)):
        for query in (each for each in queries if each.choices["query"] != "none"):
            is_stated = query.choices["query"] == "rows" and set(query.roles) == {"show"}
            yield query.question, "stated" if is_stated else "computed"
    for examples, others in map(of_organisation, for_tuning()):
        yield from ((each.question, "stated") for each in examples if each.first)
        yield from ((question, "other") for question in others[::2])


def _target(tagger: FormulaTagger, question: str, kind: str, pieces: Pieces) -> Target:
    ids, firsts = tagger.words(question)
    target = Target([], ids)

    def choose(stretch: tuple[int, ...], choice: str, right: str) -> None:
        options = CHOICES[choice]
        target.choose([stretch], [CHANNELS[f"{choice} {each}"] for each in options], [options.index(right)])

    if kind:
        choose(WHOLE, "kind", kind)
    owners = [(piece, n) for piece in pieces for n in range(len(piece.text))]
    for (start, _), token in firsts.items() if pieces else ():
        piece, offset = owners[start]
        choose((2, token, token + 1), "role", "more" if piece.role == "item" and offset else piece.role)
        if piece.role:
            choose((2, token, token + 1), "part", piece.part)
        if piece.role in FUNCTIONS:
            choose((2, token, token + 1), "reach", "whole" if piece.is_whole else "near")
    return target


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
