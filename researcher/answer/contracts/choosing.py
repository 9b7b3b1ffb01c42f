"""Which contract a question is put to, and whether its kind of clause or the general reader answers."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from researcher.answer.contracts.asking import answer_to, with_value
from researcher.answer.contracts.contract import Contract
from researcher.answer.finding import Finding
from researcher.answer.read import Reader
from researcher.clauses.documents import is_a_contract, original_of
from researcher.clauses.kinds import RESTS_ON
from researcher.clauses.topics import Topic
from researcher.core.evidence import Evidence
from researcher.core.results import SURE
from researcher.retrieval.reranking import SURELY_NAMED
from researcher.retrieval.search import RIVAL

Generally = Callable[[Sequence[Evidence]], Finding]  # the general reader, given further passages


def with_its_kind(
    reader: Reader, topic: Topic, evidence: Sequence[Evidence], generally: Generally
) -> Finding:
    if contract := _contract_among(reader, evidence):
        return either(reader, topic, contract, generally)
    found = generally(())
    # A date is worked out for whichever contract the question turned out to be about.
    sources = [each.line.source for each in found.skimmed[:1]]
    if topic.kind in RESTS_ON and not found.is_spread and (contract := _contract_among(reader, sources)):
        dated = answer_to(topic, contract, reader)
        if dated.result and dated.lines[-1].source.document_id in {x.source.document_id for x in found.lines}:
            return replace(dated, confidence=(dated.confidence or 0) * topic.chance)
    return found


def either(reader: Reader, topic: Topic, contract: Contract, generally: Generally) -> Finding:
    """The kind's lines are candidates for the general reader, unless they surely answer as they are."""
    clause = contract.clause(RESTS_ON.get(topic.kind, topic.kind))
    passages = [each.line.source for each in clause.read if each.line in clause.lines or not clause.lines][:3]
    if topic.form == "detail":
        return generally(passages)
    own = answer_to(topic, contract, reader)
    meant = replace(own, confidence=(own.confidence or 0) * topic.chance)
    lacks_value = topic.form == "what" and not own.short and bool(own.lines) and topic.kind not in RESTS_ON
    if topic.chance >= SURE and not lacks_value:
        return meant
    general = generally(passages)
    if lacks_value and (valued := with_value(meant, general)).short:
        meant = valued
    elif (general.confidence or 0) * (1 if lacks_value else 1 - topic.chance) > (
        meant.confidence or 0
    ) and general.lines:
        return general
    return replace(meant, skimmed=general.skimmed, chances=general.chances)


def _contract_among(reader: Reader, evidence: Sequence[Evidence]) -> Contract | None:
    """The one that all the passages are from, with its amendments, or the one that is surely named."""
    timeline, named = reader.timeline, defaultdict[tuple[object, int], float](float)
    for source in evidence:
        if source.kind == "web" or not (collection := timeline.collection_of(source)):
            return None
        key = collection, original_of(collection, source.document_id or 0, timeline.day, timeline.within)
        named[key] = max(named[key], dict(source.signals).get("document", 0.0))
    ranked = sorted(named, key=lambda key: -named[key])
    if not ranked or (ranked[1:] and not SURELY_NAMED < named[ranked[0]] > named[ranked[1]] / RIVAL):
        return None
    collection, id = next((each, ranked[0][1]) for each in timeline.collections if each is ranked[0][0])
    return Contract(reader.encoders, timeline, collection, id) if is_a_contract(collection, id) else None
