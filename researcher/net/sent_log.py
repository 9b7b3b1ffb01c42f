"""The log of what left this machine: one JSON object a line, each with its format's version."""

import json
import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path

from researcher.core.errors import StoreError

_VERSION = 1


@dataclass(frozen=True, slots=True)
class Sent:
    at: str
    purpose: str
    destination: str
    detail: str


class SentLog:
    def __init__(self, home: Path) -> None:
        self.path = home / "history" / "sent.jsonl"

    def add(self, purpose: str, destination: str, detail: str) -> None:
        sent = Sent(datetime.now(UTC).isoformat(timespec="seconds"), purpose, destination, detail)
        line = json.dumps({"version": _VERSION, **asdict(sent)}).encode() + b"\n"
        try:
            for folder in reversed([folder for folder in self.path.parents if not folder.exists()]):
                folder.mkdir(mode=0o700, exist_ok=True)
            # One unbuffered append, so that lines from several processes never mix.
            with open(self.path, "a+b", 0, opener=lambda path, flags: os.open(path, flags, 0o600)) as log:
                log.seek(max(0, log.seek(0, os.SEEK_END) - 16384))
                tail = log.read()
                for earlier in tail.splitlines()[-1:]:
                    self._parsed(earlier)
                log.write(line if tail[-1:] in (b"", b"\n") else b"\n" + line)
        except OSError as error:
            raise StoreError(
                f"cannot write {self.path} ({error.strerror}), and nothing leaves without being logged. "
                "Check the disk's free space and the folder's permissions."
            ) from None

    def __iter__(self) -> Iterator[Sent]:
        """Oldest first."""
        try:
            with self.path.open("rb") as log:
                yield from filter(None, map(self._parsed, log))
        except FileNotFoundError:
            return
        except OSError as error:
            raise StoreError(f"cannot read {self.path}: {error.strerror}. Check its permissions.") from None

    def _parsed(self, line: bytes) -> Sent | None:
        try:
            record = json.loads(line)
            if (version := record["version"]) > _VERSION:
                raise StoreError(
                    f"{self.path} has format version {version}, and this release reads up to {_VERSION}. "
                    "Upgrade researcher to use it."
                )
            return Sent(record["at"], record["purpose"], record["destination"], record["detail"])
        except (ValueError, KeyError, TypeError):
            return None  # cut short by a crash or a full disk
