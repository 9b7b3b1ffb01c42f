"""A signal for a question about figures: which passages hold the cells that it is worked out from."""

from collections.abc import Collection as Many
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from researcher.core.evidence import Evidence
from researcher.language.dates import years_in
from researcher.models.encoders import Encoders
from researcher.retrieval.figures.operands import Operands
from researcher.retrieval.figures.reports import with_owners
from researcher.retrieval.hits import Hit, best_first
from researcher.retrieval.query import Query
from researcher.store.collection import Collection
from researcher.tables.arithmetic import NoValue
from researcher.tables.formulas.measures import Measures, measures_for
from researcher.tables.formulas.parsing import Formula, Item, NoFormula, Within, from_question
from researcher.tables.formulas.solving import Solver
from researcher.tables.formulas.tagging import Token, tagger_of

_MEASURES = 2


def with_operands(
    encoders: Encoders, collection: Collection, query: Query, ranked: Sequence[Hit], allowed: Many[int] | None
) -> list[Hit]:
    """By the chance that it is needed, a passage moves one signal ahead of the best."""
    if not query.question.years or all(each.source.form != "table" for each in ranked):
        return list(ranked)
    tagged, measures = tagger_of(encoders).read(query.text), measures_for(query.home)
    tokens = with_owners(tagged.tokens, measures, {collection: allowed})
    sources = [hit.source for hit in ranked]
    operands = Operands(encoders, measures, {collection: allowed}, sources, max(query.question.years))
    found, chances = {hit.id: hit for hit in ranked}, dict[Evidence, float]()
    for formula in _formulas(tokens, measures, is_for_a_figure=tagged.kinds["other"] < 1 / 2):
        solver = Solver(formula, measures, operands)
        with suppress(NoValue):  # those that were found are still of use
            solver.solved()
        for cell, place in ((x, y) for x in solver.cells for y in operands.repeats.get(x) or [x]):
            source = operands.origins[place][1].passage_with(collection, place.line)
            chances[source] = max(chances.get(source, 0.0), solver.chance_of(cell))
    for source, chance in chances.items():
        hit = found.get(source.passage_id or 0) or replace(
            ranked[0], source=source, score=0, signals=(), role="match", via=None
        )
        found[hit.id] = hit.plus("operand", chance * (ranked[0].score + 1 - hit.score))
    return best_first(found.values())


def _formulas(tokens: Sequence[Token], measures: Measures, *, is_for_a_figure: bool) -> list[Formula]:
    """One that asks why a known measure moved, or whether it did, needs its figures too."""
    if is_for_a_figure:
        with suppress(NoFormula):
            return [from_question(tokens)]
    owner = next((x.text for x in tokens if x.role == "owner"), "")
    period = max((x.text for x in tokens if x.role == "period"), key=years_in, default="")
    known = (called[0].names[0] for x in tokens if x.role == "item" and (called := measures.called(x.text)))
    return [Formula(Within(Item(name), period, owner), {}) for name in list(dict.fromkeys(known))[:_MEASURES]]
