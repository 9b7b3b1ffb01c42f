"""Which kind of clause a question is about, if any, and what it wants to know of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Literal, cast, get_args

import numpy as np

from researcher.clauses.kinds import COMPUTED, KINDS
from researcher.core.results import SURE
from researcher.language.questions import Question
from researcher.language.words import is_latin
from researcher.models.encoder import Encoder, Vectors
from researcher.models.encoders import Encoders
from researcher.models.pieces import Pieces

# Of one contract: whether it has such a clause, what that says, or some detail in it.
OfOne = Literal["whether", "what", "detail"]
# Of many: which have one, what each says, or how their values compare with a given one or with one another.
OfMany = Literal["which", "each", "is", "isnt", "above", "below", "most", "least"]
NO_KIND = "none"
SENSES = ("same", "opposite")  # of a yes, and the kind's own statement
CHOICES: dict[str, tuple[str, ...]] = {
    "kind": (*KINDS, *COMPUTED, NO_KIND),
    "form": (*get_args(OfOne), *get_args(OfMany)),
    "sense": SENSES,
    # "May we…" agrees with a permission and opposes a ban, so each kind has its own say too.
    **{f"sense of {name}": SENSES for name in KINDS},
}
CHANNELS = {
    name: n
    for n, name in enumerate(
        [*(f"{choice} {option}" for choice in CHOICES for option in CHOICES[choice]), "first", "last"]
    )
}
MOST_TOKENS = 120
_SMOOTHED = 0.985  # about the chance that tuning aimed at for a certainty


@dataclass(frozen=True, slots=True)
class Topic:
    kind: str
    form: OfOne | OfMany | None = (
        None  # None heads a column, which has the value if that is sure, or else Yes
    )
    is_opposite: bool = False  # "Can we assign it freely?", "Which have no cap?"
    value: str = ""  # that the contracts' are compared with
    chance: float = 1.0  # that all of this is what was meant

    @property
    def is_of_many(self) -> bool:
        return self.form in get_args(OfMany)

    def of_one(self) -> "Topic":
        """The same, asked of each contract in turn."""
        form = {"which": "whether", "is": "detail", "isnt": "detail"}.get(self.form or "", "what")
        return replace(self, form=cast(OfOne, form), value="") if self.is_of_many else self


def topic_of(encoders: Encoders, question: str) -> Topic | None:
    """None unless it more likely is about one kind than not."""
    return _reader(encoders.tuned("topics"))(question) if is_latin(question) else None


def topic_across(encoders: Encoders, question: Question) -> Topic | None:
    """If it asks which contracts have some clause. One that names somebody else must be surely so."""
    if not (topic := topic_of(encoders, question.text)) or not topic.is_of_many:
        return None
    names_another = any(name.text not in topic.value for name in question.names)
    return topic if topic.chance >= (SURE if names_another else 1 / 2) else None


@lru_cache(1)  # or a program that opens many workspaces would keep the encoder of each
def _reader(encoder: Encoder) -> Callable[[str], Topic | None]:
    return lru_cache(256)(partial(_read, encoder))


def _read(encoder: Encoder, question: str) -> Topic | None:
    tokens = Pieces(encoder)(question)
    if not 0 < len(tokens.ids) <= MOST_TOKENS:
        return None
    scores, (_, start) = encoder.score_both([], tokens.ids)
    whole = scores.mean(axis=0)
    kind, chance = _likeliest(whole, "kind")
    if kind == NO_KIND or chance < 1 / 2:
        return None
    form, formed = _likeliest(whole, "form")
    sense, clear = "same", 1.0
    if form in ("whether", "which") and kind in KINDS:
        sense, clear = _likeliest(whole, "sense", f"sense of {kind}")
    own = scores[start:-1]
    first, last = divmod(
        int(np.triu(np.exp(own[:, CHANNELS["first"], None] + own[:, CHANNELS["last"]])).argmax()), len(own)
    )
    value = question[tokens.starts[first] : tokens.ends[last]] * (form in ("is", "isnt", "above", "below"))
    return Topic(kind, cast(OfOne | OfMany, form), sense == "opposite", value, chance * formed * clear)


def _likeliest(whole: Vectors, *choices: str) -> tuple[str, float]:
    options = CHOICES[choices[0]]
    logits = np.mean([whole[[CHANNELS[f"{choice} {x}"] for x in options]] for choice in choices], axis=0)
    odds = np.exp(logits - logits.max())
    return options[int(odds.argmax())], min(1.0, float(1 / odds.sum()) / _SMOOTHED)
