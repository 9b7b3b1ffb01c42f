"""A signal for a question about figures: which passages hold the cells that it is worked out from."""

from collections.abc import Collection as Many
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from researcher.core.evidence import Evidence
from researcher.models.encoders import Encoders
from researcher.retrieval.figures.operands import Operands
from researcher.retrieval.figures.reports import with_owners
from researcher.retrieval.hits import Hit, best_first
from researcher.retrieval.query import Query
from researcher.store.collection import Collection
from researcher.tables.arithmetic import NoValue
from researcher.tables.formulas.measures import measures_for
from researcher.tables.formulas.parsing import NoFormula, from_question
from researcher.tables.formulas.solving import Solver
from researcher.tables.formulas.tagging import tagger_of


def with_operands(
    encoders: Encoders, collection: Collection, query: Query, ranked: Sequence[Hit], allowed: Many[int] | None
) -> list[Hit]:
    """By the chance that it is needed, a passage moves one signal ahead of the best."""
    if not query.question.years or all(each.source.form != "table" for each in ranked):
        return list(ranked)
    tagged, measures = tagger_of(encoders).read(query.text), measures_for(query.home)
    if (wanted := 1 - tagged.kinds["other"]) < 1 / 2:
        return list(ranked)
    sources = [hit.source for hit in ranked]
    operands = Operands(encoders, measures, {collection: allowed}, sources, max(query.question.years))
    try:
        solver = Solver(
            from_question(with_owners(tagged.tokens, measures, {collection: allowed})), measures, operands
        )
    except NoFormula:
        return list(ranked)
    with suppress(NoValue):  # those that were found are still of use
        solver.solved()
    found, chances = {hit.id: hit for hit in ranked}, dict[Evidence, float]()
    for cell in solver.cells:
        source = operands.origins[cell][1].passage_with(collection, cell.line)
        chances[source] = max(chances.get(source, 0.0), wanted * solver.chance_of(cell))
    for source, chance in chances.items():
        hit = found.get(source.passage_id or 0) or replace(
            ranked[0], source=source, score=0, signals=(), role="match", via=None
        )
        found[hit.id] = hit.plus("operand", chance * (ranked[0].score + 1 - hit.score))
    return best_first(found.values())
