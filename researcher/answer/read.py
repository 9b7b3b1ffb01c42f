"""Read the evidence: skim every line of it, then read the best few closely, as they stand on the day."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import inf, log
from pathlib import Path
from typing import Self

from researcher.answer.features import Passage, skim_features
from researcher.answer.matching import Matcher
from researcher.core.events import SILENT, Reporter
from researcher.core.evidence import Evidence
from researcher.language.lines import Line, close_up, heading_of, lines_of, premise, skimmed
from researcher.language.questions import Question
from researcher.language.words import is_english, is_latin
from researcher.models.catalogue import MULTILINGUAL_EMBEDDER
from researcher.models.encoders import Encoders
from researcher.models.line_model import Judgement, LineModel
from researcher.models.weights import Features, fitted, weighed
from researcher.retrieval.timeline import Timeline, nested

DECISION_FILE = Path(__file__).with_name("decision.json")
_READ_CLOSELY = 6  # lines
_HOPELESS = log(100)  # behind the best line by so much promise, a line has a hundredth of its odds


@dataclass(frozen=True, slots=True)
class Reading:
    """A line, and what the models make of it."""

    line: Line
    found: Line  # the version that the search found, where `line` is the one in force
    skim: Judgement
    close: Judgement  # the skim again, until it has been read closely
    features: Features = field(compare=False)
    promise: float  # the log-odds that it answers or leads to the answer, by those features
    affirms: float | None = None  # the checker's log-odds of a yes, where the question is yes-or-no

    @property
    def is_yes_or_no(self) -> bool:
        return self.close.yes + self.close.no + self.skim.yes + self.skim.no > 1

    @property
    def span(self) -> str:
        return self.line.plain[slice(*self.close.span)].strip(" ,;:.")


@dataclass(frozen=True, slots=True)
class Read:
    skimmed: list[Reading]  # every line, the most promising first
    best: list[Reading]  # the first few, read closely
    by: str  # the models that read it, by the name of their weights


@dataclass(frozen=True, slots=True)
class Reader:
    encoders: Encoders
    timeline: Timeline
    skimmer: LineModel | Matcher
    close_reader: LineModel | Matcher
    name: str  # of the weights that were fitted for those two
    report: Reporter = SILENT

    @classmethod
    def of(cls, encoders: Encoders, timeline: Timeline, report: Reporter = SILENT) -> Self:
        if close_reader := encoders.reader(report):
            return cls(encoders, timeline, encoders.skimmer, close_reader, "reader", report)
        return cls.skimming(encoders, timeline, report)

    @classmethod
    def skimming(cls, encoders: Encoders, timeline: Timeline, report: Reporter = SILENT) -> Self:
        return cls(encoders, timeline, encoders.skimmer, encoders.skimmer, "skimmer", report)

    @property
    def marks_words(self) -> bool:
        return isinstance(self.close_reader, LineModel)

    def matching(self, *, multilingual: bool) -> Self:
        embedder, name = (self.encoders.multilingual, "multilingual") if multilingual else (None, "letters")
        return replace(self, skimmer=Matcher(embedder), close_reader=Matcher(embedder, True), name=name)

    def by_language(
        self, question: Question, evidence: Sequence[Evidence]
    ) -> list[tuple[Self, list[Evidence]]]:
        """The English evidence and the rest, each with a reader whose scores mean something there."""
        multilingual = any(x.embedder == MULTILINGUAL_EMBEDDER.name for x in self.timeline.collections)
        prose = defaultdict(list)
        for source in (each for each in evidence if each.form == "text"):
            prose[source.path or source.url].append(source.text)
        known = {origin: is_english("\n".join(texts)) for origin, texts in prose.items()}
        groups: dict[bool, list[Evidence]] = defaultdict(list)
        for source in evidence:  # a sheet has too few words to tell by, and goes with its collection
            is_legible = known.get(source.path or source.url, not multilingual) and is_latin(question.text)
            groups[is_legible].append(source)
        return [(self if ok else self.matching(multilingual=multilingual), own) for ok, own in groups.items()]

    def read(self, asked: str, wanted: Question, evidence: Sequence[Evidence]) -> Read:
        """Along a chain, `asked` is the question and the links so far, and `wanted` what is left of it."""
        read = self.read_best(asked, self.skim(asked, wanted, evidence))
        had = {x.found for x in read.best if not x.is_yes_or_no and wanted.has_had(x.span)}
        return self.read_best(asked, [x for x in read.skimmed if x.found not in had]) if had else read

    def read_best(self, asked: str, lines: list[Reading]) -> Read:
        best: dict[str, Reading] = {}
        for reading in lines:
            if len(best) == _READ_CLOSELY or (best and reading.promise < lines[0].promise - _HOPELESS):
                break
            if line := self.in_force(reading.line):
                known = best.setdefault(line.text, replace(reading, line=line))
                if known.line.source.standing != "current" and line.source.standing == "current":
                    best[line.text] = replace(known, line=line)  # a new edition says it too
        read = self._closely(asked, list(best.values()))
        if (polar := [each for each in read if each.is_yes_or_no]) and (
            checker := self.encoders.checker(self.report)
        ):
            odds = checker.follows([(premise(each.line), asked) for each in polar])
            affirmed = dict(zip(polar, odds, strict=True))
            read = [replace(each, affirms=affirmed.get(each)) for each in read]
        return Read(lines, read, self.name)

    def in_force(self, line: Line) -> Line | None:
        """The line, or the version that has taken its place on the day."""
        source, text = self.timeline.in_force(line.source, line.text)[0]
        if source.passage_id == line.source.passage_id and nested(text, line.text):
            return replace(line, source=source)
        return next((x for x in lines_of(source) if x.quotable and nested(text, x.text)), None)

    def skim(self, asked: str, wanted: Question, evidence: Sequence[Evidence]) -> list[Reading]:
        self.timeline.fetch(evidence)
        texts = [(heading_of(each, self.timeline.parties_to(each)), self._lines(each)) for each in evidence]
        judged = self.skimmer.judge([(asked, skimmed(*pair)) for pair in texts])
        passages = [
            Passage(heading, own)
            for (heading, lines), judgements in zip(texts, judged, strict=True)
            if (
                own := [
                    (x, each) for x, each in zip(lines, judgements[1:], strict=True) if x.quotable and each
                ]
            )
        ]
        weights = fitted(DECISION_FILE)[self.name]["promise"]
        readings = [
            Reading(line, line, judgement, judgement, features, weighed(weights, features))
            for passage, known in zip(passages, skim_features(wanted, passages), strict=True)
            for (line, judgement), features in zip(passage.lines, known, strict=True)
        ]
        return sorted(readings, key=lambda reading: -reading.promise)

    def _lines(self, source: Evidence) -> list[Line]:
        # A short clause can pass for a heading, but it ends in a full stop and has no text under it.
        paragraphs = pairwise([*source.text.split("\n"), "0"])
        clauses = {text for text, following in paragraphs if text.endswith(".") and following[:1].isdigit()}
        headings = self.timeline.headings_in(source) - clauses
        return [replace(line, quotable=False) if line.text in headings else line for line in lines_of(source)]

    def _closely(self, question: str, readings: list[Reading]) -> list[Reading]:
        """An amendment may not say what it is about, so a line answers if any version of it does."""
        texts = {
            line: close_up(heading_of(line.source, self.timeline.parties_to(line.source)), line)
            for reading in readings
            for line in (reading.line, _as_found(reading))
        }
        model = self.close_reader
        judged = dict(
            zip(
                texts, (each[2] for each in model.judge([(question, x) for x in texts.values()])), strict=True
            )
        )
        read = []
        for reading in readings:
            own, found = judged[reading.line] or reading.skim, judged[_as_found(reading)]
            read.append(
                replace(
                    reading, close=replace(own, answers=max(own.answers, found.answers if found else -inf))
                )
            )
        return read


def _as_found(reading: Reading) -> Line:
    return reading.line if reading.found.text == reading.line.text else reading.found
