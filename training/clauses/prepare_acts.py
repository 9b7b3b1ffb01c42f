"""Write what tuning the model of a sentence's act needs: python -m training.clauses.prepare_acts WORK"""

import json
import random
import sys
from pathlib import Path

from researcher.core.workspace import load_settings
from researcher.knowledge.changes.acts import MOST_TOKENS, Act
from researcher.language.sentences import split_sentences
from researcher.models.catalogue import EMBEDDER
from researcher.models.pieces import Pieces
from researcher.resources import Resources
from training.base import joined, save_base
from training.clauses.families import families_to_fit

_RULES = 700  # sentences of the documents that get changed, which change nothing themselves


def main(work: Path) -> None:
    files = sorted(Path(__file__).parent.glob("changes*.txt"))
    labelled = [line.split(" ", 1) for file in files for line in file.read_text("utf-8").splitlines() if line]
    rules = {
        sentence.lstrip("# ")
        for family in families_to_fit()
        for file in {each.earlier for each in family.changes} - {each.later for each in family.changes}
        for sentence in split_sentences(family.documents[file])
    }
    labelled += [["other", each] for each in random.Random(0).sample(sorted(rules), min(len(rules), _RULES))]
    encoders, channels = Resources(load_settings()).encoders, list(range(len(Act._fields)))
    pieces = Pieces(encoders.general)
    texts = [ids for _, text in labelled for ids in ([], pieces(text).ids[:MOST_TOKENS])]
    targets = [
        {"choices": [(channels, Act._fields.index(act))], "marks": [], "points": []} for act, _ in labelled
    ]
    (work / "acts.json").write_text(json.dumps({"channels": len(channels), "targets": targets}))
    save_base(work / "acts-base.npz", encoders.general, encoders.folder(EMBEDDER), joined(texts))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
