"""All that a `remove` is to take away. It is on disk until it is done, so that the next run can finish it."""

from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from researcher.core.errors import StoreError
from researcher.core.whole_files import write_whole

_VERSION = 1


@dataclass(slots=True)
class Plan:
    asked: tuple[str, str]  # the target and the collection
    whole: list[str] = field(default_factory=list)  # collections
    places: dict[str, list[str]] = field(default_factory=dict)  # files and folders, by collection
    documents: list[str] = field(default_factory=list)  # their paths, as the user is told
    # What the history knows them by: see `Traces`.
    paths: set[str] = field(default_factory=set)
    names: set[tuple[str, str]] = field(default_factory=set)
    ids: set[tuple[str, int]] = field(default_factory=set)
    version: int = _VERSION


class Journal:
    """Write to it only while the library is being arranged."""

    def __init__(self, home: Path) -> None:
        self.path = home / "collections" / ".removing.json"

    def begin(self, plan: Plan) -> None:
        try:
            write_whole(self.path, msgspec.json.encode(plan))
        except OSError as error:
            raise StoreError(
                f"cannot write {self.path}: {error.strerror}, so nothing was removed. "
                "Check the disk's free space and the folder's permissions."
            ) from None

    def unfinished(self) -> Plan | None:
        try:
            stored = msgspec.json.decode(self.path.read_bytes())
            if stored["version"] > _VERSION:
                raise StoreError(
                    f"{self.path} has format version {stored['version']}, and this release reads up to "
                    f"{_VERSION}. Upgrade researcher to finish that removal."
                )
            return msgspec.convert(stored, Plan)
        except FileNotFoundError:
            return None
        except (msgspec.DecodeError, KeyError, TypeError):
            raise StoreError(
                f"{self.path} is damaged. Delete it, and run the last `research remove` again."
            ) from None

    def end(self) -> None:
        self.path.unlink()
