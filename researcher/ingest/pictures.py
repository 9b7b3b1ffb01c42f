"""Have a vision model read the pages that are pictures. Each reading is stored as soon as it is made."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from researcher.core.call import current_call
from researcher.core.errors import ModelError, Refused, StoreError, UnreadableFile, UsageError
from researcher.core.events import Progress, Reporter
from researcher.core.settings import Settings
from researcher.ingest.scanning import Found, is_as_recorded
from researcher.ingest.worker import Worker
from researcher.net.door import Door
from researcher.store.interface import CollectionStore
from researcher.store.library import Library
from researcher.store.records import FileRecord, PageReading, Picture, Update

if TYPE_CHECKING:
    from researcher.models.vision import VisionModel

_MOST_FAILURES = 3  # in a row, and then the fault is hardly the page's


class Pictures:
    """With no model set, pages that were read before still get their readings back."""

    def __init__(
        self, settings: Settings, store: CollectionStore, library: Library, report: Reporter
    ) -> None:
        self._settings, self._store, self._library, self._report = settings, store, library, report
        self._name = settings.vision_model and settings.vision_model.removesuffix(":latest")
        self._read = self._failures = 0

    def readings(self, pictures: Sequence[Picture]) -> dict[int, PageReading]:
        """By page: this model's, or else the latest."""
        images = [each.image for each in pictures if each.image]
        known = self._store.readings(images) if images else []
        best = {each.image: each for each in sorted(known, key=lambda each: each.model == self._name)}
        return {each.page: best[each.image] for each in pictures if each.image in best}

    def read(self, files: Mapping[str, Found]) -> Iterator[Found]:
        """Yields each file that has readings which its document lacks."""
        if not (self._name or self._store.has_readings()):
            return
        records = [record for record in self._store.files().values() if record.path in files]
        # Pages that have failed come last, so that they never keep the others waiting.
        due = [(record, sorted(self._due(record), key=_has_failed)) for record in records]
        due = sorted((each for each in due if each[1]), key=lambda each: _has_failed(each[1][0]))
        done, total = 0, sum(len(pictures) for _, pictures in due)
        with closing(Worker(self._settings)) as worker:
            for record, pictures in due:
                for picture in pictures:
                    current_call().check()
                    self._report.emit(Progress("Looking", done, total))
                    record = self._with_page(worker, files[record.path], record, picture)
                    done += 1
                held = {each.page: each.read_by for each in record.pictures}
                if any(held[page] != each.model for page, each in self.readings(record.pictures).items()):
                    yield files[record.path]
        if total:
            self._report.emit(Progress("Looking", total, total))
        if self._read:
            self._report.note(f"{self._name} read {self._read:,} page{'s' * (self._read != 1)}.")

    def _due(self, record: FileRecord) -> Iterator[Picture]:
        for each in record.pictures:
            is_read = each.read_by and self._name in (None, each.read_by)
            if not is_read and each.tried != self._attempt(each):
                yield each

    def _attempt(self, picture: Picture) -> str:
        """A page that can't be drawn waits for more time. A model's failure waits for another call, so
        that `--watch` doesn't keep paying for it.
        """
        return f"call {current_call().started}" if picture.image else f"{self._settings.read_timeout:g} s"

    def _with_page(self, worker: Worker, file: Found, record: FileRecord, picture: Picture) -> FileRecord:
        if picture.image and self._has_reading(picture.image):
            return record
        may_be_known = not picture.image and self._store.has_readings()
        if not (may_be_known or self._model):
            return record
        readings = []
        try:
            png = worker.render(file.path, picture.page, file.size)
            if not is_as_recorded(record):  # it has just changed, which the next run will see
                return record
            image = hashlib.sha256(png).hexdigest()
            picture = Picture(picture.page, image, picture.read_by)
            if not self._has_reading(image):
                readings = self._from_other_collections(image) or self._from_model(image, png)
        except (UnreadableFile, ModelError) as error:
            picture = replace(picture, problem=str(error), tried=self._attempt(picture))
            self._report.warn(f"{file.file}: page {picture.page} was not read as a picture: {error}")
            self._failures += isinstance(error, ModelError)
        pictures = tuple(picture if each.page == picture.page else each for each in record.pictures)
        self._store.apply(Update(files=[record := replace(record, pictures=pictures)], readings=readings))
        if self._failures >= _MOST_FAILURES and self._model:
            self._model = None
            self._report.warn(
                f"{self._name} failed on {_MOST_FAILURES} pages in a row, so the rest wait for the next "
                "`index`. Check that it is a model which takes images."
            )
        return record

    def _has_reading(self, image: str) -> bool:
        return any(self._name in (None, each.model) for each in self._store.readings([image]))

    def _from_other_collections(self, image: str) -> list[PageReading]:
        found = []
        for name in self._library.names():
            with suppress(StoreError):  # another's damage is no concern of this one
                found += self._library.open(name).store.readings([image])
        return [each for each in found if each.model == self._name]

    def _from_model(self, image: str, png: bytes) -> list[PageReading]:
        if not (self._name and self._model):
            return []
        reply = self._model.read(png)
        self._read, self._failures = self._read + 1, 0
        return [PageReading(image, self._name, reply.text, reply.finished)]

    @cached_property
    def _model(self) -> "VisionModel | None":
        """Looked for only once a page needs it."""
        if not self._name:
            return None
        from researcher.models.vision import VisionModel

        try:
            return VisionModel(self._name, self._settings, Door(self._settings))
        except (ModelError, Refused, UsageError) as error:
            self._report.warn(f"the pages that are pictures were not read: {error}")
            return None


def taken_in(
    pages: Sequence[int], seen: Sequence[Picture], readings: Mapping[int, PageReading]
) -> tuple[Picture, ...]:
    """A file's pictures, now that it has been read with these readings. `seen` are of the same bytes."""
    known = {each.page: each for each in seen}
    models = {page: each.model for page, each in readings.items()}
    return tuple(replace(known.get(page, Picture(page)), read_by=models.get(page)) for page in pages)


def _has_failed(picture: Picture) -> bool:
    return bool(picture.problem)
