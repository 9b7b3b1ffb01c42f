"""`--out`: check where a file is to go before the work is done, and put it there whole or not at all."""

import os
import tempfile
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from researcher.core.errors import StoreError, UsageError
from researcher.core.results import Answer
from researcher.export.blocks import Block
from researcher.export.review import Review
from researcher.knowledge.insights import Insight
from researcher.store.library import Library

TABLE_FORMATS, MEMO_FORMATS, CALENDAR_FORMATS = (
    (".xlsx", ".csv", ".docx", ".md"),
    (".docx", ".md", ".html"),
    (".ics",),
)


def checked_target(library: Library, file: Path, formats: Sequence[str]) -> None:
    if file.suffix.lower() not in formats:
        raise UsageError(f"--out can't be {file.name}. End its name with {' or '.join(formats)}.")
    if os.path.isdir(file):  # noqa: PTH112 - Path's own raises for a name that is too long
        raise UsageError(f"{file} is a folder. Give --out the name of a file.")
    if not os.access(file.parent, os.W_OK):
        raise UsageError(f"cannot write in {file.parent}: it is missing or read-only. Choose another folder.")
    if any(each.store.files([os.path.realpath(file)]) for each in library.own()):
        raise UsageError(f"{file.name} is one of your indexed documents. Give --out another name.")


def review_file(review: Review, suffix: str) -> bytes:
    if suffix == ".xlsx":
        from researcher.export.workbook import workbook

        return workbook(review)
    if suffix == ".csv":
        from researcher.export.delimited import review_csv

        return review_csv(review).encode("utf-8-sig", "replace")  # without the mark, Excel guesses
    return page_file(list(review.blocks()), suffix)


def memo_file(answers: Sequence[tuple[date, Answer]], suffix: str) -> bytes:
    """Each answer comes with its day."""
    from researcher.export.memo import memo

    return page_file([block for day, answer in answers for block in memo(answer, day)], suffix)


def calendar_file(insights: Sequence[Insight]) -> bytes:
    from researcher.export.calendar_file import Entry, calendar

    return calendar(
        [Entry(x.date, x.summary, x.working, x.sources) for x in insights if x.kind == "upcoming" and x.date]
    )


def page_file(blocks: Sequence[Block], suffix: str) -> bytes:
    if suffix == ".docx":
        from researcher.export.word import word_file

        return word_file(blocks)
    from researcher.export.markup import html, markdown

    return (html if suffix == ".html" else markdown)(blocks).encode(errors="replace")


def save(file: Path, data: bytes) -> None:
    try:
        with tempfile.TemporaryDirectory(dir=file.parent, prefix=".") as scratch:
            (whole := Path(scratch, "file")).touch(mode=0o600)
            whole.write_bytes(data)
            whole.replace(file)
    except OSError as error:
        raise StoreError(
            f"cannot write {file}: {error.strerror}. Close it if it is open, or choose another name."
        ) from None
