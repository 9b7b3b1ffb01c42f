"""What the files that are being removed are known by, in whatever has quoted them."""

from collections.abc import Set
from dataclasses import dataclass

from researcher.core.evidence import Evidence
from researcher.core.results import Answer


@dataclass(frozen=True, slots=True)
class Traces:
    paths: Set[str]
    names: Set[tuple[str, str]]  # each a collection and a file
    ids: Set[tuple[str, int]]  # each a collection and a document
    spared: Set[str] = frozenset()  # the paths of those that another collection still has

    def are_of(self, source: Evidence) -> bool:
        return (
            source.path in self.paths
            or (source.collection, source.file) in self.names
            or (source.collection, source.document_id) in self.ids
        )

    def are_in(self, answer: Answer) -> bool:
        return any(map(self.are_of, (*answer.sources, *answer.closest))) or any(
            f" {file}" in f" {warning}" for warning in answer.warnings for _, file in self.names
        )
