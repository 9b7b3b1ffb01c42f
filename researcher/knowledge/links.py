"""What one document adds to the entity graph."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from researcher.core.document import Document, Passage
from researcher.knowledge.entity_keys import key_of, title_key
from researcher.store import entities
from researcher.store.collection import Collection

if TYPE_CHECKING:
    from researcher.knowledge.mentions import Mention

_VALUES = frozenset({"amount", "email", "phone", "account", "address"})


@dataclass(frozen=True, slots=True)
class Extracted:
    """Each row starts with the position of its passage in the document."""

    mentions: list[tuple[int, str, str, str]]  # key, name, kind
    links: list[tuple[int, str, str, str]]  # subject, relation, object


def extract(
    document: Document, passages: list[Passage], file: str, mentions: Sequence["Mention"]
) -> Extracted:
    rows = [(m.passage, key_of(m.text), m.text, m.kind) for m in mentions if m.kind not in _VALUES]
    if passages:
        rows.append((0, title_key(document.title), document.title, "document"))
    return Extracted(rows, [])


def save(collection: Collection, document_id: int, passage_ids: list[int], extracted: Extracted) -> None:
    entities.add(
        collection,
        [(passage_ids[position], *rest) for position, *rest in extracted.mentions],
        [(passage_ids[position], *rest) for position, *rest in extracted.links],
    )
