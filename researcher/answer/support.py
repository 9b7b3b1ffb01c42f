"""Whether evidence supports a claim: its figures and names must agree, and the evidence must entail it."""

import re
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
from researcher.models.encoders import Encoders

_MOST_PREMISES, _PREMISE_CHARS = 4, 500
_CONTRADICTION, _ENTAILMENT = 0, 1  # the encoder's outputs
_SUPPORTED, _CERTAIN = 0.5, 0.85
_WORDS = 0.6
_STEM = 5
_NEGATIONS = frozenset(terms("not no never neither nor cannot t without none"))
_MODAL = re.compile(r"\b(?:(must|shall)|may) (?!not\b)(?:be )?(\w+)")


@dataclass(frozen=True, slots=True)
class Support:
    score: float
    quotes: tuple[Quote, ...]
    reason: str

    @property
    def supported(self) -> bool:
        return self.score >= _SUPPORTED


class Checker:
    def __init__(self, encoders: Encoders, report: Reporter) -> None:
        self._entailer: Encoder | None = None
        try:
            self._entailer = encoders.entailer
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
        anywhere = known.union(*wording)
        # A word in another sentence, or in another form, is half of the way there.
        beginnings = {term[:_STEM] for term in anywhere}
        covered = sum(1 if term in known else 0.5 * (term[:_STEM] in beginnings) for term in claimed) / len(
            claimed
        )
        if wrong := _unstated(claim, premises, quotes, given):
            return Support(0.3 * covered, premises, f"the evidence doesn't give {wrong}")
        if swapped := _other_force(claim, premises):
            return Support(0.3 * covered, premises, f'the evidence says "{swapped}"')
        unnamed = [
            n.text for n in names_in(claim) if not any(t[:_STEM] in beginnings for t in content_terms(n.text))
        ]
        entailed, contradicted = _judge(self._entailer, claim, premises) if self._entailer else (0, 0)
        # Only the encoder can vouch for a name in other words, such as "the UK" for "Britain".
        if unnamed and entailed < _CERTAIN:
            return Support(0.3 * covered, premises, f"the evidence doesn't name {unnamed[0]}")
        if self._entailer is None:
            negated = bool(_NEGATIONS & set(terms(claim))) != bool(_NEGATIONS & wording[chosen[0]])
            return Support(covered**2 * (0.4 if negated else 1), premises, "only the words were checked")
        score = float(np.clip(0.5 * entailed + _WORDS * covered - 0.6 * contradicted, 0, 1))
        failure = "the evidence says otherwise" if contradicted > 0.4 else "the evidence doesn't go that far"
        return Support(score, premises, "the evidence says so" if score >= _SUPPORTED else failure)


def _unstated(claim: str, premises: Sequence[Quote], quotes: Sequence[Quote], given: str) -> str | None:
    """A figure must stand in the sentences that support the claim. A date may be the whole document's."""
    stated = find_values("\n".join(map(_in_context, premises))) + find_values(given)
    doubtful = [value for value in find_values(claim) if not _is_stated(value, stated)]
    if any(value.kind == "date" for value in doubtful):
        dates = [value for quote in quotes for value in find_values(quote.text) if value.kind == "date"]
        doubtful = [value for value in doubtful if value.kind != "date" or not _is_stated(value, dates)]
    return claim[doubtful[0].start : doubtful[0].end] if doubtful else None


def _other_force(claim: str, premises: Sequence[Quote]) -> str | None:
    """The evidence's words, where the claim makes a duty of what it only allows. The encoder misses that."""
    said = [match for quote in premises for match in _MODAL.finditer(quote.shown)]
    duties = {match[2] for match in _MODAL.finditer(claim) if match[1]} - {m[2] for m in said if m[1]}
    return next((match[0] for match in said if match[2] in duties), None)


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
        best = max(
            range(len(wording)),
            key=lambda n: (len(left & wording[n]), len(claimed & wording[n]), -len(wording[n])),
        )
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
