"""What a collection is made from."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Origins:
    """Enough to make it again, and to know meanwhile which folders are its own."""

    roots: dict[Path, list[str]] = field(default_factory=dict)  # each with the globs that it excludes
    apart: bool = False
