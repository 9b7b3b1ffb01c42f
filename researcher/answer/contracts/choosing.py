"""Which contract a question is put to, and whether its kind of clause or the general reader answers."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from researcher.answer.contracts.asking import answer_to, with_value
from researcher.answer.contracts.contract import Contract
from researcher.answer.finding import Finding
from researcher.answer.read import Reader
from researcher.clauses.documents import is_a_contract, original_of
from researcher.clauses.kinds import KINDS, RESTS_ON
from researcher.clauses.topics import Topic
from researcher.core.evidence import Evidence
from researcher.core.results import SURE
from researcher.retrieval.reranking import SURELY_NAMED
from researcher.retrieval.search import RIVAL
from researcher.store.collection import Collection

Generally = Callable[[Sequence[Evidence]], Finding]  # the general reader, given further passages


def with_its_kind(
    reader: Reader, topic: Topic, evidence: Sequence[Evidence], generally: Generally
) -> Finding:
    if contract := _contract_among(reader, evidence):
        return either(reader, topic, contract, generally)
    found = generally(())
    # No contract was named beyond doubt, but the reader has found this kind of clause in one.
    sources = [line.source for line in found.lines[:1]]
    if topic.form != "detail" and not found.is_spread and (contract := _contract_among(reader, sources)):
        own = answer_to(topic, contract, reader)
        if own.short and any(found.lines[0].text in line.text for line in own.lines):
            chance = (own.confidence or 0) * topic.chance * found.chances.get(found.lines[0].text, 0)
            if own.result or chance > (found.confidence or 0):
                return replace(own, confidence=chance, skimmed=found.skimmed, chances=found.chances)
    return found


def either(reader: Reader, topic: Topic, contract: Contract, generally: Generally) -> Finding:
    """The kind's lines are candidates for the general reader, unless they surely answer as they are."""
    clause = contract.clause(RESTS_ON.get(topic.kind, topic.kind))
    passages = [each.line.source for each in clause.read if each.line in clause.lines or not clause.lines][:3]
    if topic.form == "detail" or (KINDS[clause.kind].scarce and not clause.lines):
        return generally(passages)
    own = answer_to(topic, contract, reader)
    meant = replace(own, confidence=(own.confidence or 0) * topic.chance)
    # Where the spotter marks no value, a question for one is the general reader's too.
    is_shared = topic.form == "what" and not own.short and topic.kind in KINDS
    is_shared &= bool(own.lines) or (clause.chance < SURE and not KINDS[clause.kind].marked)
    if topic.chance >= SURE and not is_shared:
        return meant
    general = generally(passages)
    if is_shared and (valued := with_value(meant, general)).short:
        meant = valued
    elif general.lines and (general.confidence or 0) * (1 if is_shared else 1 - topic.chance) > (
        meant.confidence or 0
    ):
        return general
    return replace(meant, skimmed=general.skimmed, chances=general.chances)


def _contract_among(reader: Reader, evidence: Sequence[Evidence]) -> Contract | None:
    """The one that all the passages are from, with its amendments, or the one that is surely named."""
    timeline = reader.timeline
    named: dict[tuple[Collection, int], float] = defaultdict(float)
    bearing = set()  # a name of the question's, in their title or among their parties
    for source in evidence:
        if source.kind == "web" or not (collection := timeline.collection_of(source)):
            return None
        key = collection, original_of(collection, source.document_id or 0, timeline.day, timeline.within)
        named[key] = max(named[key], dict(source.signals).get("document", 0.0))
        bearing |= {key} if source.about else set()
    ranked = list(bearing) if len(bearing) == 1 else sorted(named, key=lambda key: -named[key])
    if not ranked or (ranked[1:] and not SURELY_NAMED < named[ranked[0]] > named[ranked[1]] / RIVAL):
        return None
    return Contract(reader.encoders, timeline, *ranked[0]) if is_a_contract(*ranked[0]) else None
