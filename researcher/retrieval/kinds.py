"""A signal for a question about a known kind of clause: which passages of the leading contracts hold one."""

from collections.abc import Sequence
from dataclasses import replace

from researcher.clauses.documents import is_a_contract
from researcher.clauses.finder import Finder
from researcher.clauses.kinds import RESTS_ON
from researcher.clauses.spotter import Spotter
from researcher.clauses.topics import topic_of
from researcher.language.lines import lines_in
from researcher.language.questions import Question
from researcher.models.encoders import Encoders
from researcher.retrieval.hits import Hit, best_first
from researcher.store.collection import Collection

_CONTRACTS = 3  # that are read whole


def with_clauses(
    encoders: Encoders, collection: Collection, question: Question, ranked: Sequence[Hit]
) -> list[Hit]:
    """By the chance that it is the clause, a passage moves one signal ahead of its document's best."""
    leaders = {hit.document_id: hit for hit in reversed(ranked[:_CONTRACTS])}
    contracts = [id for id in leaders if is_a_contract(collection, id)]
    if not contracts or question.references or not (topic := topic_of(encoders, question.text)):
        return list(ranked)
    found = {hit.id: hit for hit in ranked}
    for id in contracts:
        lines = lines_in(collection.evidence(collection.documents[id].passage_ids))
        clause = Finder(Spotter(encoders.tuned("spotter")), lines).find(RESTS_ON.get(topic.kind, topic.kind))
        best = {each.line.source: each.chance for each in reversed(clause.candidates)}
        for source, chance in best.items():
            hit = found.get(source.passage_id or 0) or replace(
                leaders[id], source=source, score=0, signals=()
            )
            gain = chance * topic.chance * (leaders[id].score + 1 - hit.score)
            found[hit.id] = hit.plus("clause", gain)
    return best_first(found.values())
