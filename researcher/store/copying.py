"""Copy a collection from one store to another, with its vectors and ids, so that it answers the same."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from researcher.core.call import current_call
from researcher.core.document import Outline
from researcher.core.events import Progress, Reporter
from researcher.store.interface import CollectionReader, CollectionStore
from researcher.store.records import Catalogue, Prepared, StoredDocument, Update

_PASSAGES_AT_ONCE = 1000
_OWN_META = ("id", "settled", "new", "copy_of", "source")  # about one store's copy alone


def copy(source: CollectionStore, target: CollectionStore, report: Reporter) -> None:
    """Run again, it sends only what the target lacks. It goes round until the source has stood still."""
    while True:
        catalogue = source.catalogue()
        meta = {key: value for key, value in catalogue.meta.items() if key not in _OWN_META}
        if target.catalogue().meta.get("embedder") != (embedder := meta.get("embedder")) and embedder:
            target.use_embedder(embedder)
        target.apply(Update(meta=meta, roots=dict.fromkeys(target.catalogue().roots) | dict(catalogue.roots)))
        held = {each.id: each for each in target.catalogue().documents.values()}
        target.apply(Update(dropped=[x.path for x in held.values() if x != catalogue.documents.get(x.id)]))
        wanted = sorted((x for x in catalogue.documents.values() if x != held.get(x.id)), key=lambda x: x.id)
        done = len(catalogue.documents) - len(wanted)
        for batch in _batches(wanted):
            current_call().check()
            _copy_documents(source, catalogue, batch, target)
            report.emit(Progress("Copying", done := done + len(batch), len(catalogue.documents)))
        files, changes, skipped = source.files(), source.changes(), source.skipped()
        is_settled = source.is_settled()
        if source.catalogue().documents == catalogue.documents:
            break
    changes = [each for each in changes if each.path in files]  # nothing is told of a file that has gone
    images = [each.image for file in files.values() for each in file.pictures if each.image]
    update = Update(
        dropped=list(target.files().keys() - files.keys()),
        files=list(files.values()),
        skipped=skipped,
        readings=source.readings(images),
    )
    target.apply(update if target.changes() else replace(update, changes=changes))
    target.set_timeline(catalogue.lineage, [each for own in catalogue.clauses.values() for each in own])
    if is_settled:
        target.settle()


def _batches(documents: Sequence[StoredDocument]) -> Iterator[list[StoredDocument]]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        if (size := size + len(document.passage_ids)) >= _PASSAGES_AT_ONCE or document is documents[-1]:
            yield batch
            batch, size = [], 0


def _copy_documents(
    source: CollectionReader, catalogue: Catalogue, batch: list[StoredDocument], target: CollectionStore
) -> None:
    ids, passage_ids = [each.id for each in batch], [id for each in batch for id in each.passage_ids]
    sections, tables, cards = source.sections(ids), source.tables(ids), source.cards(ids)
    extracted, entities = source.extracted(ids), source.entities(passage_ids=passage_ids)
    stored = source.passages(passage_ids)  # last: if these are still there, the rest is of the same text
    documents, vectors = [], dict[bytes, bytes]()
    for each in (x for x in batch if all(id in stored for id in x.passage_ids) and x.id in cards):
        own, first = extracted[each.id], each.passage_ids.start
        tree = [(s.label, s.title, s.heading, s.level, s.page) for s in sections.get(each.id, [])]
        prepared = Prepared(
            outline=Outline(each.title, tree, list(each.notes), [], each.url, each.retrieved_at),
            passages=[stored[id].passage for id in each.passage_ids],
            tables=tables.get(each.id, []),
            vector_keys=own.vector_keys,
            keywords=own.keywords,
            card=cards[each.id],
            mentions=own.mentions,
            entities=[
                x._replace(passage_id=x.passage_id - first)
                for x in entities
                if x.passage_id in each.passage_ids
            ],
            links=[x._replace(passage_id=x.passage_id - first) for x in own.links],
            edition=catalogue.editions[each.id],
            warnings=each.warnings,
        )
        documents.append((each.path, each.file, prepared))
        keyed = zip(own.vector_keys, each.passage_ids, strict=True)
        vectors |= {key: vector for key, id in keyed if (vector := stored[id].vector)}
    target.add_vectors(vectors)  # first, so that a document which has arrived is whole
    target.apply(Update(documents=documents, ids={x.path: (x.id, x.passage_ids.start) for x in batch}))
