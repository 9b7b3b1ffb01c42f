"""What a sentence does: it changes something, only proposes to, or says how a proposal ended."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from researcher.core.release import release_stamp
from researcher.knowledge.statements import Statement
from researcher.models.encoders import Encoders
from researcher.models.pieces import Pieces
from researcher.store.collection import Collection
from researcher.store.records import StoredCell

MOST_TOKENS = 120
_KEY = "acts"


class Act(NamedTuple):
    """Chances, which add up to 1."""

    changes: float
    open: float  # a proposal
    carried: float
    lost: float  # or it says that something stays as it is
    other: float


def acts_in(encoders: Encoders, collection: Collection, id: int, own: Sequence[Statement]) -> list[Act]:
    """Of one document's sentences. They are stored, since what changes what is worked out after every run."""
    state = f"{release_stamp()} {len(own)}"
    kept = (cell for cell in collection.store.cells([id]) if (cell.question, cell.state) == (_KEY, state))
    if cell := next(kept, None):
        return [Act(*each) for each in json.loads(cell.content)]
    pieces = Pieces(encoder := encoders.tuned("acts"))
    scored = encoder.score_pairs([([], pieces(each.text).ids[:MOST_TOKENS]) for each in own])
    odds = [np.exp(scores.mean(axis=0), dtype=np.float64) for scores, _ in scored]
    acts = [Act(*(each / each.sum()).round(3).tolist()) for each in odds]
    collection.store.keep_cell(
        StoredCell(id, _KEY, state, json.dumps(acts)), collection.documents[id].passage_ids[:1]
    )
    return acts
