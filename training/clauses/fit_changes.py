"""Fit what finds changes: python -m training.clauses.fit_changes WORK PUBLIC"""

import json
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from researcher.clauses.wording import opening_features
from researcher.core.workspace import load_settings
from researcher.knowledge.changes.pairing import WEIGHTS_FILE, Pairing, Pairs
from researcher.knowledge.editions import CHANGERS_FILE
from researcher.knowledge.lineage import find_lineage
from researcher.knowledge.shelf import Shelf
from researcher.knowledge.statements import statements_of
from researcher.resources import Resources
from researcher.store.collection import Collection
from training.choice import fit_choice
from training.clauses import corpus
from training.clauses.families import Family, families_to_fit, organisations, stored, unpacked
from training.clauses.word_models import fit_and_save
from training.labels import flat

Case = tuple[Pairs, list[bool]]


def main(work: Path, sets: Path) -> None:
    written = [*families_to_fit(), *organisations()]
    _fit_changers(written, work, sets)
    resources = Resources(load_settings(work / "changes"))
    cases = [
        x
        for each in written
        for x in _of_family(resources, stored(resources, each.name, unpacked(each, work)), each)
    ]
    cases = [(pairs, right) for pairs, right in cases if pairs.olds]
    weights = fit_choice(
        [[features for _, features in pairs.olds] for pairs, _ in cases], [right for _, right in cases]
    )
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=1) + "\n", "utf-8")
    print(f"{len(cases)} sentences, of which {sum(any(right) for _, right in cases)} replace one")


def _fit_changers(written: list[Family], work: Path, sets: Path) -> None:
    texts = [
        (text, is_later)
        for each in written
        for file, text in each.documents.items()
        if (is_later := file in {x.later for x in each.changes}) or file in {x.earlier for x in each.changes}
    ]
    for name in ("terms", "ndas"):
        own = (file.read_text("utf-8") for file in sorted(corpus.unpacked(work, sets, name).iterdir()))
        texts += [(text, False) for text in own if "amend" not in text[:1500].lower()]
    marks = np.array([[label] for _, label in texts], np.int8)
    fit_and_save(CHANGERS_FILE, [opening_features(text) for text, _ in texts], marks)


def _pairs(resources: Resources, collection: Collection) -> Iterator[tuple[str, Pairs]]:
    shelf = Shelf(collection)
    pairing = Pairing(
        resources.encoders,
        collection,
        shelf,
        find_lineage(shelf),
        cache(lambda id: statements_of(collection, id)),
    )
    for id in shelf.changers:
        yield from ((collection.documents[id].file, each) for each in pairing.pairs(id))


def _of_family(resources: Resources, collection: Collection, family: Family) -> Iterator[Case]:
    for file, pairs in _pairs(resources, collection):
        own = {x.old for x in family.changes if x.later == file and flat(x.new) in flat(pairs.new.text)}
        # An earlier change of the same sentence is as right.
        wanted = [flat(text) for x in family.changes if x.old in own for text in (x.old, x.new)]
        yield pairs, [any(text in flat(old.text) for text in wanted) for old, _ in pairs.olds]


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
