"""Whether evidence supports a claim: its figures and names must agree, and the evidence must entail it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from researcher.answer.quotes import Quote
from researcher.core.errors import ModelError
from researcher.core.events import Reporter
from researcher.language.questions import names_in
from researcher.language.values import Value, find_values
from researcher.language.words import content_terms, terms
from researcher.models.encoder import Encoder
from researcher.resources import Resources

_MOST_PREMISES, _PREMISE_CHARS = 4, 500
_CONTRADICTION, _ENTAILMENT = 0, 1  # the encoder's outputs
_SUPPORTED = 0.5
_NEGATIONS = frozenset(terms("not no never neither nor cannot t without none"))


@dataclass(frozen=True, slots=True)
class Support:
    score: float
    quotes: tuple[Quote, ...]
    reason: str

    @property
    def supported(self) -> bool:
        return self.score >= _SUPPORTED


class Checker:
    def __init__(self, resources: Resources, report: Reporter) -> None:
        self._entailer: Encoder | None = None
        try:
            self._entailer = resources.encoders.entailer
        except ModelError as error:
            report.warn(f"only the words were checked, not their meaning: {error}")

    def check(self, claim: str, quotes: Sequence[Quote], given: str = "") -> Support:
        """`given` is the question: an answer may repeat its words without support."""
        wording = [set(terms(_in_context(quote))) for quote in quotes]
        claimed = set(content_terms(claim))
        chosen = _covering(claimed, wording)
        if not chosen:
            return Support(0.0, (), "the evidence shares no word with it")
        premises = tuple(quotes[n] for n in chosen)
        known = set(terms(given)).union(*(wording[n] for n in chosen))
        covered = len(claimed & known) / len(claimed)
        stated = find_values("\n".join(map(_in_context, premises))) + find_values(given)
        if wrong := [claim[v.start : v.end] for v in find_values(claim) if not _is_stated(v, stated)]:
            return Support(0.3 * covered, premises, f"the evidence doesn't give {wrong[0]}")
        anywhere = known.union(*wording)
        if wrong := [
            name[0] for name in names_in(claim) if not anywhere.intersection(content_terms(name[0]))
        ]:
            return Support(0.3 * covered, premises, f"the evidence doesn't name {wrong[0]}")
        if self._entailer is None:
            negated = bool(_NEGATIONS & set(terms(claim))) != bool(_NEGATIONS & wording[chosen[0]])
            return Support(covered**2 * (0.4 if negated else 1), premises, "only the words were checked")
        entailed, contradicted = _judge(self._entailer, claim, premises)
        score = float(np.clip(0.5 * entailed + 0.6 * covered - 0.6 * contradicted, 0, 1))
        failure = "the evidence says otherwise" if contradicted > 0.4 else "the evidence doesn't go that far"
        return Support(score, premises, "the evidence says so" if score >= _SUPPORTED else failure)


def _judge(entailer: Encoder, claim: str, premises: Sequence[Quote]) -> tuple[float, float]:
    """The chances of entailment and of contradiction, by the closest sentence alone or by all of them."""
    texts = [quote.shown[:_PREMISE_CHARS] for quote in premises]
    logits = entailer.score([(text, claim) for text in dict.fromkeys([texts[0], " ".join(texts)])])
    chances = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    return float(chances[:, _ENTAILMENT].max()), float(chances[:, _CONTRADICTION].min())


def _covering(claimed: set[str], wording: Sequence[set[str]]) -> list[int]:
    """The fewest sentences that hold the most of the claim's words, the fullest first."""
    left, chosen = set(claimed), list[int]()
    while wording and len(chosen) < _MOST_PREMISES:
        best = max(range(len(wording)), key=lambda n: (len(left & wording[n]), len(claimed & wording[n]), -len(wording[n])))  # fmt: skip
        if not left & wording[best]:
            break
        chosen.append(best)
        left -= wording[best]
    return chosen


def _is_stated(value: Value, stated: Sequence[Value]) -> bool:
    """A date may be less exact than the evidence's, and a figure may go without its unit on either side."""
    if value.kind == "date":
        digits = {"year": slice(4), "month": slice(7), "yearless": slice(5, 10)}.get(value.unit, slice(10))
        return any(str(other.value)[digits] == str(value.value)[digits] for other in stated)
    return (value.kind == "number" and value.value == 1) or any(
        other.value == value.value
        and ("number" in (value.kind, other.kind) or value.unit.split()[-1:] == other.unit.split()[-1:])
        for other in stated
    )


def _in_context(quote: Quote) -> str:
    source = quote.source
    return "\n".join(filter(None, (quote.lead, quote.text, source.title, source.section, source.file)))
