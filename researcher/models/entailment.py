"""An encoder that we have tuned to say whether a claim, or a yes to a question, follows from a text."""

from collections.abc import Sequence

import numpy as np

from researcher.models.encoder import Encoder

_CONTRADICTION, _ENTAILMENT, _NEUTRAL = range(3)  # its outputs
_MOST_CHARS = 1400  # of a premise: what fits beside a claim


class Entailer:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    def follows(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """In log-odds, for each premise and claim."""
        logits = self._encoder.score([(premise[:_MOST_CHARS], claim) for premise, claim in pairs])
        odds = logits[:, _ENTAILMENT] - np.logaddexp(logits[:, _CONTRADICTION], logits[:, _NEUTRAL])
        return [float(each) for each in odds]
