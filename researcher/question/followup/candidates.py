"""The ways in which a message might lean on the turn before it, each as a question that stands alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import islice, product

from researcher.language.questions import Question
from researcher.language.words import STOP_WORDS, content_terms
from researcher.models.tagger import Span, Tagger, Tags, turn_context
from researcher.question.followup.turns import Turn

_CUTS = 2  # tried in each text
_MOST_CHARS = 400  # of the question before


@dataclass(frozen=True, slots=True)
class Candidate:
    text: str
    kind: str  # one of the tagger's leanings, or "titled"
    chance: float  # by the wording alone
    as_of: date | None = None
    besides: str = ""

    @property
    def question(self) -> Question:
        return Question.of(self.text, besides=self.besides)


def candidates(tagger: Tagger, message: str, turns: Sequence[Turn]) -> list[Candidate]:
    """The likeliest first."""
    last = turns[-1]
    before, as_of = last.resolved.question[:_MOST_CHARS], last.resolved.as_of
    tags = tagger.read(message, turn_context(before, last.short))
    leaning = tags.chances("leaning")
    found = [Candidate(message, "alone", leaning["alone"])]
    for kind, text, chance in _pasted(tags, before, _named_earlier(turns)):
        found.append(Candidate(text, kind, leaning[kind] * chance, None if Question.of(text).day else as_of))
    joined = leaning["join"]
    for kind in ("earlier", "later"):
        if day := _day_of_change(last, kind):
            found.append(Candidate(Question.of(before).timeless, kind, leaning[kind], day))
        else:
            joined += leaning[kind]
    both = _as_sentence(f"{_as_sentence(before)} {_as_sentence(message)}")
    found.append(Candidate(both, "join", joined, as_of, besides=last.short))
    best: dict[tuple[str, date | None], Candidate] = {}
    for each in sorted(found, key=lambda each: (each.kind != "alone", -each.chance)):
        best.setdefault((each.text, each.as_of), each)
    return sorted(best.values(), key=lambda each: -each.chance)


def in_last_document(message: str, last: Turn, chance: float) -> list[Candidate]:
    """The message, put to the document that gave the last answer."""
    titles = [each.title for each in last.sources[:1] if each.path and content_terms(each.title)]
    texts = (f"{message.rstrip('?. ')}, in the {title.removeprefix('The ')}" for title in titles)
    return [Candidate(_as_sentence(text), "titled", chance, last.resolved.as_of) for text in texts]


def _pasted(tags: Tags, before: str, other: str | None) -> Iterator[tuple[str, str, float]]:
    context, message = tags.context.text, tags.question.text
    cuts = (islice(each.stretches("cut"), _CUTS) for each in (tags.context, tags.question))
    joiner = tags.choice("joiner")
    for (old_chance, old), (new_chance, new) in product(*cuts):
        chance, part, fragment = old_chance * new_chance, context[slice(*old)], message[slice(*new)]
        if old[1] <= len(before) and fragment and part != fragment:
            yield "swap", _with(before, old, fragment), chance
            if other:
                yield "other", _with(before, old, other), chance
        # A fill takes the place of "that" or "the contract", and leaves what is asked about it.
        is_gap = 2 * len(content_terms(fragment)) <= len(content_terms(message))
        if content_terms(part) and is_gap and not old[0] <= len(before) < old[1]:
            joined = f"{part}{joiner}" if joiner == "'s" else f"{joiner} {_mid_sentence(part)}".strip()
            yield "fill", _with(message, new, joined), chance


def _with(text: str, cut: Span, pasted: str) -> str:
    head, tail = text[: cut[0]].rstrip(), text[cut[1] :]
    pasted = _mid_sentence(pasted) if head else pasted
    return _as_sentence(f"{head} {pasted}{' ' * tail[:1].isalnum()}{tail}".strip())


def _mid_sentence(words: str) -> str:
    first = words.partition(" ")[0]
    return (
        words[0].lower() + words[1:]
        if first.istitle() and first != "I" and first.lower() in STOP_WORDS
        else words
    )


def _as_sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + "?" * text[-1:].isalnum()


def _named_earlier(turns: Sequence[Turn]) -> str | None:
    """The latest name of the thread that its last question lacks."""
    names = (name.text for turn in reversed(turns) for name in Question.of(turn.resolved.question).names)
    return next((name for name in names if name not in turns[-1].resolved.question), None)


def _day_of_change(last: Turn, kind: str) -> date | None:
    """The day before the last answer took effect, or the day when it will change."""
    standing = "current" if kind == "earlier" else "upcoming"
    since = next(
        (each.effective for each in last.sources if each.standing == standing and each.effective), None
    )
    return date.fromisoformat(since) - timedelta(kind == "earlier") if since else None
