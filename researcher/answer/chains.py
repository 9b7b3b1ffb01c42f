"""One loop of at most three steps: read, and where what is found is only a bridge, ask again with it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import NamedTuple

from researcher.answer.decide import Decided, decide, span_of
from researcher.answer.finding import Finding
from researcher.answer.lines import Line
from researcher.answer.read import Reader, Reading
from researcher.core.evidence import Evidence
from researcher.core.results import SURE
from researcher.language.questions import Question
from researcher.language.words import content_terms, terms
from researcher.retrieval.query import without

_MOST_STEPS = 3


class Further(NamedTuple):
    """The means to go on from a step."""

    search: Callable[[Question], list[Evidence]]
    # From a question and the lines read for it, a chat model's idea of what must be looked up first.
    propose: Callable[[str, Sequence[Line]], str | None] = lambda *_: None


class _Step(NamedTuple):
    asked: str  # what the models read
    wanted: Question  # what is searched for
    links: tuple[Line, ...] = ()
    strength: float = 1.0  # of the weakest of those


def followed(
    reader: Reader, question: Question, evidence: Sequence[Evidence], further: Further | None, in_part: bool
) -> Finding:
    chains = [_Chain(each, further, in_part) for each, _ in reader.by_language(question, evidence)]
    groups = (own for _, own in reader.by_language(question, evidence))
    found = [chain.follow(question, own) for chain, own in zip(chains, groups, strict=True)]
    skimmed = [each for row in zip_longest(*(x.skimmed for x in found)) for each in row if each]
    return replace(max(found, key=lambda each: each.confidence or 0, default=Finding()), skimmed=skimmed)


def what_is_left(question: Question, link: str, name: str) -> Question:
    """The name that a link gives, in place of the words that led to it."""
    return Question.of(f"{name} {without(question.text, set(terms(link)))}", divided=False)


@dataclass
class _Chain:
    reader: Reader
    further: Further | None
    in_part: bool
    skimmed: list[Reading] = field(default_factory=list)
    chances: dict[str, float] = field(default_factory=dict)

    def follow(self, question: Question, evidence: Sequence[Evidence]) -> Finding:
        best, likeliest = Finding(), 0.0
        step: _Step | None = _Step(question.text, question)
        while step:
            decided = self._read(step, evidence)
            if decided.quoted and (chance := min(step.strength, decided.ranked[0][0])) > likeliest:
                best, likeliest = self._finding(step, decided), chance
            may_go_on = self.further and likeliest < SURE and len(step.links) + 1 < _MOST_STEPS
            step = self._next(step, decided) if may_go_on else None
            evidence = self._search(step) if step else []
        return replace(self._with_holder(question, best), skimmed=self.skimmed, chances=self.chances)

    def _read(self, step: _Step, evidence: Sequence[Evidence]) -> Decided:
        read = self.reader.read(step.asked, step.wanted, evidence)
        decided = decide(step.wanted, read, in_part=self.in_part)
        self.skimmed = [each for row in zip_longest(read.skimmed, self.skimmed) for each in row if each]
        self.chances = {
            x.line.text: min(step.strength, chance) for chance, x in decided.ranked
        } | self.chances
        return decided

    def _search(self, step: _Step) -> list[Evidence]:
        return self.further.search(step.wanted) if self.further else []

    def _aside(self, text: str) -> Decided:
        """A smaller question, whose lines are no answers to the one that was asked."""
        step = _Step(text, Question.of(text, divided=False))
        return decide(step.wanted, self.reader.read(text, step.wanted, self._search(step)))

    def _next(self, step: _Step, decided: Decided) -> _Step | None:
        """By a thing that the question describes, a line that leads on, or a chat model's proposal."""
        tags = self.reader.encoders.tagger.read(step.wanted.text)
        if self.reader.marks_words and step.asked == step.wanted.text and tags.choice("steps") == "chain":
            start, end = next(tags.question.stretches("inner"))[1]
            if start < end and (link := self._bridge(INNER.format(step.asked[start:end]), step)):
                text = f"{step.asked[:start]}{span_of(link[1])}{step.asked[end:]}"
                return _after(step, link, text, Question.of(text, divided=False))
        link = decided.link
        if not link and not decided.quoted and self.further and self.reader.marks_words:
            proposed = self.further.propose(step.asked, [reading.line for _, reading in decided.ranked])
            link = self._bridge(proposed, step) if proposed else None
        if not link:
            return None
        line, name = link[1].line.plain, span_of(link[1])
        if self.reader.encoders.tagger.read(step.wanted.text, name).choice("holder") != "final":
            return _after(step, link, f"Who is {name}?", Question.of(f"Who is {name}?"))
        return _after(step, link, f"{step.asked} {line}", what_is_left(step.wanted, line, name))

    def _bridge(self, inner: str, step: _Step) -> tuple[float, Reading] | None:
        """The likeliest line that answers it with a name which the question lacks."""
        decided = self._aside(inner)
        found = [x for x in decided.leads if set(content_terms(span_of(x[1]))) - set(step.wanted.terms)]
        return next(iter(found), None)

    def _with_holder(self, question: Question, found: Finding) -> Finding:
        """An answer that is a post comes with whoever holds it."""
        if not (self.further and found.short) or len(found.links) + 1 >= _MOST_STEPS:
            return found
        wanted = self.reader.encoders.tagger.read(question.text, found.short).choice("holder")
        if wanted == "final":
            return found
        step = _Step(
            text := f"Who is {found.short}?",
            Question.of(text),
            (*found.links, found.lines[0]),
            found.confidence or 0,
        )
        holding = [x for x in self._search(step) if set(step.wanted.terms) <= set(terms(x.text))][:_HOLDING]
        decided = decide(step.wanted, self.reader.read(text, step.wanted, holding))
        if (
            not decided.quoted
            or self.reader.encoders.tagger.read(question.text, decided.short or "").choice("holder")
            != "final"
        ):
            return found
        if wanted == "named":
            return self._finding(step, decided)
        return replace(
            found, lines=list(dict.fromkeys([found.lines[0], decided.quoted[0].line, *found.lines[1:]]))
        )

    def _finding(self, step: _Step, decided: Decided) -> Finding:
        return Finding(
            lines=[reading.line for reading in decided.quoted],
            links=list(step.links),
            exception=self.reader.in_force(decided.exception.line) if decided.exception else None,
            short=decided.short,
            confidence=min(step.strength, decided.confidence),
        )


def _after(step: _Step, link: tuple[float, Reading], asked: str, wanted: Question) -> _Step:
    return _Step(asked, wanted, (*step.links, link[1].line), min(step.strength, link[0]))


INNER = "Who is {}?"
_HOLDING = 4
