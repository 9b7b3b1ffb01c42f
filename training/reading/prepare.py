"""Write what `tune` needs into a folder: python -m training.reading.prepare WORK BENCH_TRAIN

`tune` then needs nothing but torch and numpy.
"""

import json
import lzma
import sys
from pathlib import Path

from researcher.core.workspace import load_settings
from researcher.models.catalogue import ENTAILER, READER, RERANKER
from researcher.models.encoder import Encoder
from researcher.models.line_model import LineModel
from researcher.resources import Resources
from training.base import joined, save_base
from training.labels import FOR_THE_DECISION, for_tuning
from training.reading.claims import claims
from training.reading.examples import Examples


def main(work: Path, public: Path) -> None:
    examples = Examples()
    for name in (*for_tuning(), *FOR_THE_DECISION):
        examples.add_organisation(name, work / "home")
    for name in ("terms", "ndas", "figures"):
        examples.add_public(public / name)
    checked = claims() + examples.verdicts
    texts = list(examples.texts)
    data = {"texts": texts, "passages": examples.passages, "lines": examples.lines}
    data |= {"questions": examples.questions, "claims": checked, "held_out": FOR_THE_DECISION}
    (work / "examples.json.xz").write_bytes(lzma.compress(json.dumps(data).encode(), preset=1))
    encoders = Resources(load_settings()).encoders
    for name, model in {"skimmer": RERANKER, "reader": READER, "checker": ENTAILER}.items():
        encoders.fetch(model)
        encoder = Encoder(model, encoders.folder(model))
        if name == "checker":
            tokens = joined(
                [
                    encoder.token_ids(" ".join(c[part].split()))
                    for c in checked
                    for part in ("evidence", "claim")
                ]
            )
        else:
            ids, starts, ends = zip(*map(LineModel(encoder).tokens, texts), strict=True)
            tokens = joined(ids) | {"starts": joined(starts)["ids"], "ends": joined(ends)["ids"]}
        save_base(work / f"{name}-base.npz", encoder, encoders.folder(model), tokens)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
