"""Choose how to read a follow-up, by its wording and by what each reading finds.

The weights are fitted by `python -m training.asking.fit_followups`.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from researcher.core.errors import ModelError
from researcher.core.events import Reporter
from researcher.language.questions import Question
from researcher.language.words import content_terms, words
from researcher.models.chat import ChatModel
from researcher.models.weights import Features, fitted, weighed
from researcher.privacy.guard.private_spans import Guard
from researcher.privacy.queries.outgoing import without_particulars
from researcher.question.followup.candidates import Candidate, candidates, in_last_document
from researcher.question.followup.turns import Resolved, Turn
from researcher.question.probing import Probe

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
_MOST_TRIED, _LEAST_CHANCE = 4, 0.02  # each costs a search
_INSTRUCTIONS = (
    "Rewrite the last message as one question that stands alone, using only words from this exchange. "
    "Reply with that question and nothing else."
)
_EXAMPLES = (
    (
        "Question: What does it cost to hire a canoe?\nAnswer: $20\nLast message: and how many fit in one?",
        "How many fit in a canoe?",
    ),
)


@dataclass(frozen=True, slots=True)
class Resolver:
    guard: Guard
    search: Callable[[Question, date | None], Probe]
    get_model: Callable[[], ChatModel | None]
    report: Reporter

    def resolve(self, message: str, turns: Sequence[Turn]) -> Resolved:
        if not turns:
            return Resolved(message, message)
        last, tried = turns[-1], self.worth_trying(message, turns)
        leaning = next((each for each in tried if each.kind != "alone"), None)
        if leaning and (proposed := self._proposed(message, last)) and all(x.text != proposed for x in tried):
            tried.append(replace(leaning, text=proposed))
        weights = fitted(WEIGHTS_FILE)
        chosen = tried[0]
        if len(tried) > 1:
            found = ((x, self.search(x.question, x.as_of)) for x in tried)
            open_ = (
                (x, candidate_features(x, own, last)) for x, own in found if not _is_in_vain(x, own, last)
            )
            chosen = max(open_, key=lambda pair: weighed(weights, pair[1]))[0]
        if chosen.kind == "alone":
            return Resolved(message, message)
        # The words that say a figure or a name is the user's own may have been left behind.
        own = {"s", *words(f"{without_particulars(self.guard, last.resolved.typed)} {message}")}
        typed = " ".join(token for token in chosen.text.split() if set(words(token)) <= own)
        return Resolved(chosen.text, typed, chosen.as_of, chosen.besides)

    def worth_trying(self, message: str, turns: Sequence[Turn]) -> list[Candidate]:
        found = candidates(self.guard.encoders.tagger, message, turns)
        as_typed = next(each for each in found if each.kind == "alone")
        others = *found[:_MOST_TRIED], *in_last_document(message, turns[-1], 1 - as_typed.chance)
        return list(dict.fromkeys([found[0], *(x for x in others if x.chance > _LEAST_CHANCE), as_typed]))

    def _proposed(self, message: str, last: Turn) -> str | None:
        """A chat model's reading, unless it brings words of its own or only repeats the last question."""
        if not (model := self.get_model()):
            return None
        before = last.resolved.question
        prompt = f"Question: {before}\nAnswer: {last.short}\nLast message: {message}"
        try:
            reply = model.complete(_INSTRUCTIONS, prompt, self.report, max_tokens=60, examples=_EXAMPLES)
        except ModelError:
            return None
        text = " ".join(reply.text.split())
        said, known = set(content_terms(text)), set(content_terms(f"{before} {last.short} {message}"))
        is_new = said - set(content_terms(before)) and said - set(content_terms(message))
        return text if reply.finished and is_new and said <= known else None


def _is_in_vain(candidate: Candidate, found: Probe, last: Turn) -> bool:
    """A swap asks about something else, so the last answer's very words can't answer it."""
    repeats = found.best is not None and found.best.span == last.short
    return candidate.kind == "swap" and repeats and _is_in_last_document(found, last)


def _is_in_last_document(found: Probe, last: Turn) -> bool:
    return bool(found.best and last.sources and found.best.line.source.path == last.sources[0].path)


def candidate_features(candidate: Candidate, found: Probe, last: Turn) -> Features:
    stays = float(_is_in_last_document(found, last))
    return found.features | {
        "wording": math.log(candidate.chance),
        candidate.kind: 1.0,
        "one word at most": float(len(set(content_terms(candidate.text))) < 2),
        "repeats the last answer": float(
            bool(found.best and last.short and last.short in found.best.line.plain)
        ),
        f"{'alone' if candidate.kind == 'alone' else 'leaning'}, in the same document": stays,
    }
