"""One question's answer from one whole document. It is stored, and given again while nothing has changed."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache, cached_property

import msgspec

from researcher.answer.contracts.choosing import either
from researcher.answer.contracts.contract import Contract
from researcher.answer.find import find, joined_by
from researcher.answer.finding import Finding
from researcher.answer.read import Reader
from researcher.answer.synthesis import Answerer
from researcher.clauses.documents import is_a_contract
from researcher.clauses.kinds import RESTS_ON
from researcher.clauses.topics import Topic, topic_of
from researcher.core.errors import StoreError
from researcher.core.events import Reporter
from researcher.core.evidence import Evidence
from researcher.core.playbook import Column
from researcher.core.recorder import Recorder
from researcher.core.release import release_stamp
from researcher.core.results import Draft
from researcher.language.questions import Question
from researcher.models.encoders import Encoders
from researcher.retrieval.in_force import standing_of
from researcher.retrieval.per_document import all_of, evidence_in
from researcher.retrieval.query import Query
from researcher.store.collection import Collection
from researcher.store.records import StoredCell, StoredDocument


@dataclass(frozen=True, slots=True)
class Asked:
    query: Query
    topic: Topic | None

    @classmethod
    def of(cls, encoders: Encoders, column: Column, as_of: date | None) -> "Asked":
        question = Question.of(column.question, divided=False)
        topic = None if question.references or column.kind else topic_of(encoders, column.question)
        return cls(
            Query(question, as_of=as_of), Topic(column.kind) if column.kind else topic and topic.of_one()
        )


class Row:
    """One document's cells. They share its reading, so that each further one costs little."""

    def __init__(self, answerer: Answerer, collection: Collection, document: StoredDocument) -> None:
        self._answerer, self._collection, self._document = answerer, collection, document
        self._stored = {cell.question: cell for cell in collection.store.cells([document.id])}
        self._contract = Contract(answerer.encoders, answerer.timeline, collection, document.id)
        self._is_contract = is_a_contract(collection, document.id)

    def cell(self, asked: Asked, report: Reporter) -> Draft:
        topic = asked.topic if self._is_contract else None
        model = self._answerer.get_model()
        # Two wordings that surely mean the same share a cell.
        wording = asked.query.text if model or not topic or topic.chance < 1 else ""
        key = _digest(wording, topic, model and model.name)
        state = _digest(self._state, topic and topic.kind in RESTS_ON and self._answerer.timeline.day)
        if (known := self._stored.get(key)) and known.state == state:
            return msgspec.json.decode(known.content, type=Draft)
        draft = self._answer(asked.query, topic, Reporter(recorder := Recorder(report.listener)))
        if not recorder.warnings:  # a model was missing or failed, and next time may not
            drawn = {x.passage_id or 0 for x in (*draft.sources, *draft.closest)} | self._related
            try:
                content = msgspec.json.encode(draft).decode()
                self._collection.store.keep_cell(
                    StoredCell(self._document.id, key, state, content), sorted(drawn)
                )
            except StoreError as error:
                report.warn(f"the cells are not kept for the next run: {error}")
        return draft

    def _answer(self, query: Query, topic: Topic | None, report: Reporter) -> Draft:
        answerer, question = self._answerer, query.question
        reader = Reader.of(answerer.encoders, answerer.timeline, report)
        ids = {self._document.id, *self._contract.amendments}
        reckoner = replace(answerer.reckoner(reader), among=ids)

        @cache
        def nearest() -> list[Evidence]:
            return evidence_in(answerer.encoders, self._collection, ids, query)

        def generally(also: Sequence[Evidence]) -> Finding:
            for evidence in self._widening(nearest(), also, ids, query):
                found = next(iter(find(reader, question, evidence, None, reckoner, by_kind=False)), Finding())
                if found.lines:
                    return found
            chance = max(0.0, 1 - sum(found.chances.values()))
            if not all(each.marks_words for each, _ in reader.by_language(question, nearest())):
                chance /= 2  # in another language, a paraphrase is missed about as often as it is found
            return replace(found, confidence=chance, unstated_in=self._document.file)

        found = either(reader, topic, self._contract, generally) if topic else generally(())
        made = answerer.from_findings(
            question, reader, [found], nearest() if answerer.get_model() else [], report
        )
        draft = answerer.checked(question, made, report, supported_only=True)
        return draft if draft.sources else replace(draft, text="")

    def _widening(
        self, nearest: list[Evidence], also: Sequence[Evidence], ids: set[int], query: Query
    ) -> Iterator[list[Evidence]]:
        """The likeliest passages, and before it is said that the document is silent, all of them."""
        yield (likeliest := joined_by(nearest, also))
        if sum(len(self._collection.documents[id].passage_ids) for id in ids) > len(likeliest):
            yield all_of(self._answerer.encoders, self._collection, ids, query)

    @cached_property
    def _relatives(self) -> list[StoredDocument]:
        collection, own = self._collection, self._document
        versions = [v for each in collection.clauses_in(own.passage_ids).values() for v in each]
        ids = {p.document_id for p in collection.passages(v.passage_id for v in versions).values()}
        ids |= {
            id
            for x in collection.catalogue.lineage
            if own.id in (x.later, x.earlier)
            for id in (x.later, x.earlier)
        }
        return [collection.documents[id] for id in sorted(ids | {own.id})]

    @property
    def _related(self) -> set[int]:
        return {id for each in self._relatives for id in each.passage_ids[:1]}

    @cached_property
    def _state(self) -> str:
        """The models, the documents that bear on this one, and what of them is in force."""
        timeline, collection, relatives = self._answerer.timeline, self._collection, self._relatives
        ids = {each.id for each in relatives}
        clauses = collection.clauses_in(id for each in relatives for id in each.passage_ids).values()
        return _digest(
            release_stamp(),
            collection.name,
            collection.embedder,
            collection.store.is_settled(),
            relatives,
            timeline.within if relatives[1:] else None,
            [
                (x, (x.effective or "") <= timeline.day)
                for x in collection.catalogue.lineage
                if x.later in ids
            ],
            sorted((v.passage_id, v.text, standing_of(v, own, timeline.day)) for own in clauses for v in own),
        )


def _digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(errors="replace"), digest_size=16).hexdigest()
