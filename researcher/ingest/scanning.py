"""Find the files under a folder, and tell which have changed."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from researcher.core.globs import matches
from researcher.ingest.reading import SUFFIXES
from researcher.store.records import FileRecord


@dataclass(frozen=True, slots=True)
class Found:
    path: Path
    file: str
    size: int
    modified: int


@dataclass(slots=True)
class Scan:
    files: dict[str, Found] = field(default_factory=dict)  # by path
    skipped: dict[Path, tuple[str, str]] = field(default_factory=dict)  # each one's name, and why
    unreachable: list[Path] = field(default_factory=list)  # what was indexed under these is kept


def stamp(status: os.stat_result) -> int:
    """The later time also moves when a file is swapped for an older one, or its permissions are mended."""
    return max(status.st_mtime_ns, status.st_ctime_ns)


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_as_recorded(record: FileRecord) -> bool:
    path = Path(record.path)
    try:
        status = path.stat()
        return (status.st_size, stamp(status)) == (record.size, record.modified) or digest(
            path
        ) == record.digest
    except OSError:
        return False


def scan(start: Path, root: Path, exclude: Sequence[str], barred: Iterable[Path], found: Scan) -> None:
    """Add what is at or under `start`, which lies in `root`, to `found`. `barred` folders are left out."""
    base = root if root.is_dir() else root.parent
    seen = {path.resolve() for path in barred} - {root}
    waiting, linked = [start], list[Path]()
    while waiting or linked:
        # Links come last, so that a file is known by its real place where it has one here.
        path = (waiting or linked).pop()
        file = path.relative_to(base).as_posix()
        if path != start and matches(file, exclude):
            continue
        try:
            path.stat()  # a link to a drive that isn't mounted is unreachable, not deleted
            if path.is_dir():
                if (real := path.resolve()) not in seen and not (
                    real != start and start.is_relative_to(real)
                ):
                    seen.add(real)
                    for entry in sorted(os.scandir(path), key=lambda entry: entry.name, reverse=True):
                        if not entry.name.startswith((".", "~$")):
                            (linked if entry.is_symlink() else waiting).append(path / entry.name)
            elif problem := _problem(path):
                found.skipped[path] = file, problem
            elif not path.is_symlink() or str(path.resolve()) not in found.files:
                status = path.stat()
                found.files[str(path)] = Found(path, file, status.st_size, stamp(status))
        except OSError as error:
            found.skipped[path] = file, f"{error.strerror}. Check that it is there, and its permissions."
            found.unreachable.append(path)


def _problem(path: Path) -> str | None:
    if str(path).encode(errors="replace").decode() != str(path):
        return "its name is not in the UTF-8 encoding. Rename it."
    if path.suffix.lower() not in SUFFIXES:
        return "not a format that can be read. Save it as PDF, DOCX or text, or leave it out with --exclude."
    if path.exists() and not path.is_file():
        return "not a regular file."
    return None
