"""Which stored documents are contracts, and which contract an amendment is part of."""

from collections.abc import Sequence

from researcher.clauses.wording import OPENINGS_FILE, load, opening_features
from researcher.core.document import Passage
from researcher.core.globs import matches
from researcher.language.words import has_english_small_words, is_english
from researcher.store.collection import Collection
from researcher.store.records import StoredDocument

OPENING_PASSAGES = 6  # enough for the first words even where each clause is a passage


def opens_a_contract(title: str, passages: Sequence[Passage]) -> bool:
    """In English. An amendment counts as one."""
    if all(passage.kind == "table" for passage in passages):
        return False
    opening = "\n".join([title, *(passage.text for passage in passages)])
    return load(OPENINGS_FILE).log_odds([opening_features(opening)])[0, 0] > 0 and has_english_small_words(
        opening
    )


def is_a_contract(collection: Collection, id: int) -> bool:
    known, document = collection.cached(_judged), collection.documents[id]
    if id not in known:
        own = [each.passage for each in collection.passages(document.passage_ids[:OPENING_PASSAGES]).values()]
        known[id] = bool(own) and not document.url and opens_a_contract(document.title, own)
    return known[id]


def is_in_english(collection: Collection, id: int) -> bool:
    if is_a_contract(collection, id):
        return True
    own = collection.passages(collection.documents[id].passage_ids[:OPENING_PASSAGES]).values()
    return is_english("\n".join(each.passage.text for each in own if each.passage.kind == "text"))


def contracts_in(collection: Collection, day: str, within: Sequence[str] = ()) -> list[StoredDocument]:
    """Less drafts, amendments of one that is here, and those that another has replaced."""
    return [
        each
        for id, each in collection.documents.items()
        if (not within or matches(each.path, within)) and not collection.catalogue.editions[id].draft
        if original_of(collection, id, day, within) == id and is_a_contract(collection, id)
    ]


def original_of(collection: Collection, id: int, day: str, within: Sequence[str] = ()) -> int:
    """What it amends, or else itself; and then whatever has replaced that by the day."""
    documents, lineage = collection.documents, collection.catalogue.lineage
    if within:
        lineage = [
            x for x in lineage if all(matches(documents[n].path, within) for n in (x.later, x.earlier))
        ]
    id = next((each.earlier for each in lineage if (each.later, each.relation) == (id, "amends")), id)
    replacing = [each for each in lineage if each.relation == "replaces"]
    onward = {x.earlier: x.later for x in replacing if (x.effective or "") <= day}
    onward |= {x.later: x.earlier for x in replacing if (x.effective or "") > day}
    while id in onward:
        id = onward.pop(id)
    return id


def _judged(collection: Collection) -> dict[int, bool]:
    return {}
