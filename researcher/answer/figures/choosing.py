"""Whether a table answers, by which way, or the general reader does; and how sure that is.

Its weights are fitted by `python -m training.figures.fit`, on documents that the encoders were not tuned on.
"""

import math
from collections.abc import Callable, Sequence
from collections.abc import Collection as Many
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from researcher.answer.chains import Further
from researcher.answer.figures.options import Offers, Option
from researcher.answer.figures.proposing import proposed_formula
from researcher.answer.finding import Finding
from researcher.answer.read import Reader
from researcher.core.evidence import Evidence
from researcher.core.results import SURE
from researcher.language.questions import Question
from researcher.language.words import words
from researcher.models.chat import ChatModel
from researcher.models.weights import Features, fitted, log_odds, weighed
from researcher.retrieval.figures.reports import with_owners
from researcher.tables.bands import amounts_in
from researcher.tables.formulas.measures import Measures
from researcher.tables.formulas.parsing import NoFormula, from_question
from researcher.tables.formulas.tagging import Tagged, tagger_of

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
_TELLING = ("defined", "unsolved", "its band")  # features that also count against the other options
_LEADING = 3  # lines, one of which is a table's row


@dataclass(frozen=True, slots=True)
class Offered:
    offers: Offers
    options: list[Option]
    tagged: Tagged


@dataclass(frozen=True, slots=True)
class Reckoner:
    reader: Reader
    measures: Measures
    get_model: Callable[[], ChatModel | None]
    as_of: date | None = None
    among: Many[int] | None = None  # the only documents that it may look in

    def answer(
        self,
        question: Question,
        evidence: Sequence[Evidence],
        generally: Callable[[Further | None], Finding],
        further: Further | None,
    ) -> Finding:
        if not (offered := self.offered(question, evidence)):
            return generally(further)
        chance, best = _chosen("alone", offered.options, offered.tagged)
        if chance >= SURE and best.finding.is_computed:  # no line states that, so none is read
            return replace(best.finding, confidence=chance)
        # Where a sum is likely, the reader's refusal is no reason to look for a chain.
        general = generally(None if chance > 1 / 2 and best.finding.is_computed else further)
        chance, best = _chosen("beside", with_the_reader(offered.options, general), offered.tagged)
        if is_the_readers(general, best, offered.tagged):
            return general
        if (chance < 1 / 2 or not best.finding.lines) and (proposed := self._proposed(question, offered)):
            return proposed
        if best.way == "refusal":
            return replace(
                best.finding,
                skimmed=general.skimmed,
                chances=general.chances,
                unstated_in=general.unstated_in,
            )
        if best.way == "reader":
            return replace(general, confidence=chance if general.confidence is not None else None)
        return replace(best.finding, confidence=chance, skimmed=general.skimmed, chances=general.chances)

    def sum_for(self, question: Question, evidence: Sequence[Evidence]) -> Finding | None:
        """Where all of a question that has several sides is more likely than not one sum."""
        if tagger_of(self.reader.encoders).read(question.text).kinds["other"] > 1 / 2:
            return None
        if not (offered := self.offered(question, evidence)):
            return None
        chance, best = _chosen("alone", offered.options, offered.tagged)
        is_whole = best.finding.is_computed or (
            best.way == "formula" and sum(x.role == "item" for x in offered.tagged.tokens) == 1
        )
        return replace(best.finding, confidence=chance) if chance > 1 / 2 and is_whole else None

    def offered(self, question: Question, evidence: Sequence[Evidence]) -> Offered | None:
        """None where the question wants no figure, and no table's row seems to answer it."""
        reader = self.reader
        own = [
            x for each, some in reader.by_language(question, evidence) if each.name == "reader" for x in some
        ]
        if not own:
            return None
        tagged = tagger_of(reader.encoders).read(question.text)
        is_computed, has_tables = tagged.kinds["computed"] > 1 / 2, any(x.form == "table" for x in own)
        if not is_computed and not has_tables:
            return None
        skimmed = reader.skim(question.text, question, own)
        is_dated = tagged.kinds["other"] < 1 / 2 and bool(question.years)
        is_tabular = is_computed or is_dated or any(x.line.source.form == "table" for x in skimmed[:_LEADING])
        if not (is_tabular or amounts_in(question.text)):
            return None
        promises = {x.line.source: x.promise for x in reversed(skimmed)}
        offers = Offers(
            reader, question, sorted(((x, y) for y, x in promises.items()), key=lambda x: -x[0]), self.among
        )
        if not (is_tabular or offers.has_a_band()):
            return None
        items = [each.text for each in tagged.tokens if each.role == "item" and each.part == "asked"]
        options = [*offers.picked(items), *offers.queried(self.as_of)]
        if tagged.kinds["other"] < 1 / 2 and (is_computed or is_dated or has_tables):
            with suppress(NoFormula):
                options += filter(
                    None,
                    [
                        offers.solved(
                            from_question(with_owners(tagged.tokens, self.measures, offers.allowed)),
                            self.measures,
                        )
                    ],
                )
        options = [each for each in options if not question.has_had(each.finding.short or "")]
        return Offered(offers, options, tagged) if options else None

    def _proposed(self, question: Question, offered: Offered) -> Finding | None:
        """A chat model's formula is worked out like any other, and is never sure."""
        labels = offered.offers.labels()
        if offered.tagged.kinds["computed"] < 1 / 2 or not labels or not (model := self.get_model()):
            return None
        formula = proposed_formula(model, question.text, labels, self.reader.report)
        option = formula and offered.offers.solved(
            formula, self.measures, f"{model.name} proposed the formula."
        )
        if not option or not option.finding.is_computed:
            return None
        return replace(option.finding, confidence=1 / 2 / (1 + math.exp(-option.features["chance"])))


def is_the_readers(general: Finding, best: Option, tagged: Tagged) -> bool:
    """The reader is the better judge of a sentence or a chain, unless there is something to compute."""
    is_its_own = bool(general.lines and (general.links or general.lines[0].source.form != "table"))
    is_computed = best.finding.is_computed or "its band" in best.features
    return is_its_own and tagged.kinds["computed"] < 1 / 2 and not is_computed


def with_the_reader(options: Sequence[Option], general: Finding) -> list[Option]:
    if not general.lines:
        refusals = [x for x in options if x.way == "refusal"] or [Option("refusal", Finding())]
        others = [x for x in options if x.way != "refusal"]
        return [replace(x, features=x.features | {"reader refuses": 1.0}) for x in (*others, *refusals)]
    first, confidence = general.lines[0], 1 / 2 if general.confidence is None else general.confidence
    features = {
        "chance": log_odds(confidence),
        "line": log_odds(general.chances.get(first.text, confidence)),
        "row": float(first.source.form == "table"),
        "yes or no": float(general.short in ("Yes", "No")),
        "clause": float(general.is_clause or general.is_whole),
        "chain": float(bool(general.links)),
    }
    return [*options, Option("reader", general, "", features)]


def features_of(option: Option, options: Sequence[Option], tagged: Tagged) -> Features:
    """Its own, what the question seems to want, and what the other ways make of it."""
    own = option.features | {"": 1.0} | {kind: math.log(x + 1e-3) for kind, x in tagged.kinds.items()}
    if option.way == "formula" or option.features.get("unsolved"):
        own["tags"] = math.log(tagged.chance + 1e-3)
    if option.finding.is_computed:
        own |= {"is computed": 1.0, "computed as asked": own["computed"]}
        lead = option.finding.result
        own["remarks"] = float(bool(lead and lead.text != f"{option.finding.short}."))
    for other in (each for each in options if each.way != option.way and "chance" in each.features):
        name = f"{'as' if _agree(option, other) else 'against'} {other.way}"
        own[name] = max(own.get(name, 0.0), 1 / (1 + math.exp(-other.features["chance"])))
    for other in (each for each in options if each is not option and not _is_alike(each, option)):
        own |= {f"against {other.way}'s {x}": 1.0 for x in _TELLING if other.features.get(x)}
    return {f"{option.way}: {name}": value for name, value in own.items()}


def _agree(one: Option, other: Option) -> bool:
    if one.key and one.key == other.key:
        return True
    short, long = sorted((words(each.finding.short or "") for each in (one, other)), key=len)
    return bool(short) and f" {' '.join(short)} " in f" {' '.join(long)} "


def _chosen(stage: str, options: Sequence[Option], tagged: Tagged) -> tuple[float, Option]:
    return likeliest(fitted(WEIGHTS_FILE)[stage], options, tagged)


def likeliest(weights: Features, options: Sequence[Option], tagged: Tagged) -> tuple[float, Option]:
    """With the chance that it is right, which it shares with the options that say the same."""
    odds = [math.exp(weighed(weights, features_of(each, options, tagged))) for each in options]
    shared = [
        sum(x for x, other in zip(odds, options, strict=True) if other is each or _is_alike(each, other))
        / (1 + sum(odds))
        for each in options
    ]
    # A table's own answer names its row, column and unit, so it goes before the reader's.
    best = max(range(len(options)), key=lambda n: (round(shared[n], 9), options[n].way != "reader", odds[n]))
    return shared[best], options[best]


def _is_alike(one: Option, other: Option) -> bool:
    return one.way == other.way == "refusal" or _agree(one, other)
