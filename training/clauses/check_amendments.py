"""Score which sentence is taken to replace which: python -m training.clauses.check_amendments WORK

Nothing is fitted on these documents. Misses are listed for every other family; the rest are not to be read.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from researcher.core.workspace import load_settings
from researcher.knowledge.revisions import revise
from researcher.resources import Resources
from researcher.store.collection import Collection
from training.clauses.families import HELD_OUT, Family, families, stored, unpacked
from training.labels import FOLDER, FOR_THE_DECISION, flat, holds, rows


def main(work: Path) -> None:
    resources, right = Resources(load_settings(work / "changes")), defaultdict(list)

    def revised(name: str, folder: Path) -> Collection:
        revise(resources.encoders, collection := stored(resources, name, folder))
        return collection.fresh()

    for n, family in enumerate(families(HELD_OUT)):
        for figure, case, mark in _scored(revised(family.name, unpacked(family, work)), family):
            right[f"{'unread' if n % 2 else 'read'} families, {figure}"].append(mark)
            if not mark and not n % 2:
                print(f"miss, {figure}: {family.name}: {case}")
    for name in FOR_THE_DECISION:
        clauses = revised(name, FOLDER / name / "docs").catalogue.clauses.values()
        right["organisations, replaced"] += [
            any(
                any(holds(v.text, row["quote"]) for v in own) and any(row["stale"] in v.text for v in own)
                for own in clauses
            )
            for row in rows(FOLDER / name / "questions.jsonl")
            if "stale" in row
        ]
    for figure, marks in sorted(right.items()):
        print(f"{figure}: {sum(marks)} of {len(marks)}")


def _scored(collection: Collection, family: Family) -> Iterator[tuple[str, object, bool]]:
    clauses = list(collection.catalogue.clauses.values())
    for change in family.changes:
        old, new = (
            [[v.place for v in own if flat(x) in flat(v.text)] for own in clauses] for x in change[2:]
        )
        places = [(a, b) for x, y in zip(old, new, strict=True) for a in x for b in y]
        yield "replaced", change, any(a is not None and b is not None and a < b for a, b in places)
    for files in family.unrelated:
        ids = {id for id, each in collection.documents.items() if each.file in files}
        shared = (
            {p.document_id for p in collection.passages(v.passage_id for v in own).values()}
            for own in clauses
        )
        yield "kept apart", files, not any(ids <= each for each in shared)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
