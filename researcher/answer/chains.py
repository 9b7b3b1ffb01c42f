"""One loop of at most three steps: read, and where what is found is only a bridge, ask again with it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest
from typing import NamedTuple

from researcher.answer.decide import Decided, decide
from researcher.answer.finding import Finding
from researcher.answer.read import Reader, Reading
from researcher.core.evidence import Evidence
from researcher.core.results import SURE
from researcher.language.lines import Line
from researcher.language.questions import Question
from researcher.language.words import content_terms, terms
from researcher.models.tagger import Tags
from researcher.retrieval.query import without

_MOST_STEPS = 3
_MOST_READS = 5  # over all the ways on that are tried
_NAMING = 4  # passages that have a name or a post word for word
Link = tuple[float, Reading]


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

    def then(self, link: Link, asked: str, wanted: Question | None = None) -> "_Step":
        links, strength = (*self.links, link[1].line), min(self.strength, link[0])
        return _Step(asked, wanted or Question.of(asked, divided=False), links, strength)


def followed(
    reader: Reader, question: Question, evidence: Sequence[Evidence], further: Further | None, in_part: bool
) -> Finding:
    found = [
        _Chain(each, further if each.marks_words else None, in_part).follow(question, own)
        for each, own in reader.by_language(question, evidence)
    ]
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
    best: Finding = field(default_factory=Finding)
    likeliest: float = 0.0  # the chance of that one's weakest line
    skimmed: list[Reading] = field(default_factory=list)
    chances: dict[str, float] = field(default_factory=dict)

    def follow(self, question: Question, evidence: Sequence[Evidence]) -> Finding:
        for step, decided in islice(self._walk(_Step(question.text, question), evidence), _MOST_READS):
            is_new = decided.quoted and all(x.text != decided.quoted[0].line.text for x in step.links)
            if is_new and (chance := min(step.strength, decided.ranked[0][0])) > self.likeliest:
                self.best, self.likeliest = self._finding(step, decided), chance
            if decided.is_spread and not step.links:
                self.best = replace(self.best, is_spread=True)
            if self.likeliest >= SURE:
                break
        return replace(self._with_holder(question, self.best), skimmed=self.skimmed, chances=self.chances)

    def _walk(self, step: _Step, evidence: Sequence[Evidence]) -> Iterator[tuple[_Step, Decided]]:
        read = self.reader.read(step.asked, step.wanted, evidence)
        decided = decide(step.wanted, read, in_part=self.in_part)
        self.skimmed = [each for row in zip_longest(read.skimmed, self.skimmed) for each in row if each]
        self.chances = {x.line.text: min(step.strength, c) for c, x in decided.ranked} | self.chances
        yield step, decided
        if self.further and len(step.links) + 1 < _MOST_STEPS:
            for onward in self._ways_on(step, decided, self.further):
                if onward.strength > self.likeliest:
                    yield from self._walk(onward, self._search(onward))

    def _ways_on(self, step: _Step, decided: Decided, further: Further) -> Iterator[_Step]:
        """By a thing that the question describes, by a line that leads on, or as a chat model proposes."""
        is_plain = step.asked == step.wanted.text
        describes = is_plain and self._tags(step.asked).choice("steps") == "chain"
        if describes:
            yield from self._by_description(step)
        if decided.link:
            yield self._by_link(step, decided.link)
        if not (describes or self.best.lines or step.links):  # it may call something by a name of its own
            yield from (x for x in self._by_description(step, is_name=True) if x.strength >= SURE)
        if not self.best.lines:
            proposed = further.propose(step.asked, [reading.line for _, reading in decided.ranked])
            if proposed and (link := self._bridge(proposed, step)):
                yield self._by_link(step, link)

    def _by_description(self, step: _Step, *, is_name: bool = False) -> Iterator[_Step]:
        text = step.asked
        start, end = next(self._tags(text).question.stretches("inner"))[1]
        words = text[start:end]
        if words and (link := self._bridge(f"Which is {words}?", step, is_name=is_name)):
            yield step.then(link, f"{text[:start]}{link[1].span}{text[end:]}")

    def _by_link(self, step: _Step, link: Link) -> _Step:
        line, name = link[1].line.plain, link[1].span
        if self._tags(step.wanted.text, name).choice("holder") != "final":
            return step.then(link, f"Who is {name}?")
        return step.then(link, f"{step.asked} {line}", what_is_left(step.wanted, line, name))

    def _bridge(self, inner: str, step: _Step, *, is_name: bool = False) -> Link | None:
        """The likeliest line that answers a smaller question with a name which the step lacks."""
        aside = _Step(inner, Question.of(inner, divided=False))
        evidence = self._naming(aside) if is_name else self._search(aside)
        leads = decide(aside.wanted, self.reader.read(inner, aside.wanted, evidence)).leads
        known = set(step.wanted.terms)
        return next((x for x in leads if set(content_terms(x[1].span)) - known), None)

    def _with_holder(self, question: Question, found: Finding) -> Finding:
        """An answer that is a post comes with whoever holds it."""
        if not (self.further and found.short) or len(found.links) + 1 >= _MOST_STEPS:
            return found
        if (wanted := self._tags(question.text, found.short).choice("holder")) == "final":
            return found
        text = f"Who is {found.short}?"
        step = _Step(text, Question.of(text), (*found.links, found.lines[0]), found.confidence or 0)
        decided = decide(step.wanted, self.reader.read(text, step.wanted, self._naming(step)))
        if not decided.quoted or self._tags(question.text, decided.short or "").choice("holder") != "final":
            return found
        if wanted == "named":
            return self._finding(step, decided)
        first, *rest = found.lines
        return replace(found, lines=list(dict.fromkeys([first, decided.quoted[0].line, *rest])))

    def _finding(self, step: _Step, decided: Decided) -> Finding:
        return Finding(
            lines=[reading.line for reading in decided.quoted],
            links=list(step.links),
            exception=self.reader.in_force(decided.exception.line) if decided.exception else None,
            short=decided.short,
            confidence=min(step.strength, decided.confidence),
        )

    def _search(self, step: _Step) -> list[Evidence]:
        return self.further.search(step.wanted) if self.further else []

    def _naming(self, step: _Step) -> list[Evidence]:
        return [x for x in self._search(step) if set(step.wanted.terms) <= set(terms(x.text))][:_NAMING]

    def _tags(self, question: str, answer: str = "") -> Tags:
        return self.reader.encoders.tagger.read(question, answer)
