"""Read files in other processes, so that one which hangs or crashes a native parser costs that file alone."""

import os
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TypeVar

import msgspec

from researcher.core.errors import UnreadableFile
from researcher.core.machine import collect_seldom
from researcher.core.settings import Settings
from researcher.store.records import PageReading, Prepared

# -P keeps the current folder, which may be anyone's, off the import path.
_START = "import sys; sys.path[:] = sys.argv[1:]; from researcher.ingest.worker import serve; serve()"

_WITH_OCR = 5  # a small scan may have many pages, at several seconds each

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class _Sheet:
    page: int
    pixels: int | None


@dataclass(frozen=True, slots=True)
class _Rendered:
    image: bytes


_Job = _Sheet | tuple[str, int, int, Mapping[int, PageReading]]  # or `prepare`'s arguments


class TooSlow(UnreadableFile):
    """The deadline passed, and the process was killed."""


class Worker:
    """One process, started on first use and again after a failure."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._process: subprocess.Popen[bytes] | None = None

    def read(
        self, path: Path, file: str, size: int, *, may_need_ocr: bool, readings: Mapping[int, PageReading]
    ) -> Prepared:
        job = (file, self._settings.chunk_size, self._settings.chunk_overlap, readings)
        return self._ask(path, job, Prepared, (1 + size / 1e6) * (_WITH_OCR if may_need_ocr else 1))

    def render(self, path: Path, page: int, size: int) -> bytes:
        return self._ask(path, _Sheet(page, None), _Rendered, 1 + size / 1e6).image

    def draw(self, path: Path, page: int, pixels: int) -> bytes:
        """For a screen, within one `read_timeout`."""
        return self._ask(path, _Sheet(page, pixels), _Rendered, 1).image

    def start(self) -> "subprocess.Popen[bytes]":
        self._process = self._process or subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *filter(None, sys.path), str(Path(__file__).parents[2])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        return self._process

    def _ask(self, path: Path, job: _Job, shape: type[T], timeouts: float) -> T:
        process = self.start()
        assert process.stdin and process.stdout
        seconds = self._settings.read_timeout * timeouts
        watchdog = threading.Timer(seconds, process.kill)
        watchdog.start()
        try:
            _send(process.stdin, (str(path), self._settings.encoding, job))
            reply: T | str = msgspec.json.decode(process.stdout.readline(), type=shape | str)
        except (OSError, ValueError, msgspec.DecodeError):
            watchdog.join(0.1)
            self.close()
            reply = "it crashed the reader. Open it, and save it again under a new name."
            if not watchdog.is_alive():
                raise TooSlow(
                    f"reading it took over {seconds:.0f} s. Split it, or raise RESEARCHER_READ_TIMEOUT."
                ) from None
        finally:
            watchdog.cancel()
        if isinstance(reply, str):
            raise UnreadableFile(reply)
        return reply

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            with suppress(OSError), process:  # closes the pipes and waits
                pass


def serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must stay out of the replies
    collect_seldom()
    from researcher.ingest.preparing import prepare
    from researcher.ingest.readers.decoding import undeclared_as
    from researcher.ingest.reading import read_document, render_page

    for line in sys.stdin.buffer:
        path, encoding, job = msgspec.json.decode(line, type=tuple[str, str | None, _Job])
        try:
            with undeclared_as(encoding):
                if isinstance(job, _Sheet):
                    _send(replies, _Rendered(render_page(Path(path), job.page, job.pixels)))
                else:
                    _send(replies, prepare(read_document(Path(path), or_pictures=True), *job))
        except UnreadableFile as error:
            _send(replies, str(error))


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(msgspec.json.encode(message) + b"\n")
    pipe.flush()
