"""The third retrieval signal: passages that a name leads to."""

from researcher.core.evidence import Evidence
from researcher.resources import Resources
from researcher.store.collection import Collection


def follow(
    resources: Resources, collection: Collection, question: str, ranked: list[Evidence]
) -> list[Evidence]:
    return ranked
