"""The files inside another, each as a section: attachments, a mailbox's messages, an archive's members."""

import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from researcher.core.document import Document, Section
from researcher.core.errors import UnreadableFile
from researcher.ingest import limits, reading
from researcher.ingest.chunking import document_text
from researcher.ingest.formats import PICTURES
from researcher.ingest.structure.tree import tidy

_NAMED = 5  # of the files that one warning is about
_MOST_WARNINGS = 20
_MOST_PICTURES = 20  # each costs seconds of OCR


@dataclass(frozen=True, slots=True)
class Enclosure:
    name: str
    load: Callable[[], bytes | Document]  # it may raise `UnreadableFile`


@dataclass(slots=True)
class _Spent:
    """By all that the outermost file holds, so that nesting does not multiply the limits."""

    unpacked: int = 0
    text: int = 0
    files: int = 0
    pictures: int = 0


@dataclass(frozen=True, slots=True)
class _Level:
    depth: int = 0
    spent: _Spent = field(default_factory=_Spent)


_LEVEL: ContextVar[_Level | None] = ContextVar("level of enclosures", default=None)


def enclose(document: Document, kind: str, enclosures: Iterable[Enclosure]) -> None:
    """`kind` is what they are called, such as "attachment"."""
    outer = _LEVEL.get() or _Level()
    level = replace(outer, depth=outer.depth + 1)
    skipped: dict[str, list[str]] = defaultdict(list)
    warnings: list[str] = []
    token = _LEVEL.set(level)
    try:
        for enclosure in enclosures:
            name = tidy(enclosure.name)
            try:
                inner = _read(enclosure, level)
            except UnreadableFile as error:
                skipped[str(error)].append(name)
                continue
            name = f"{PurePath(name).stem} ({inner.title})" if kind == "message" else name
            if inner.sections:
                _append(document, f"{kind.title()}: {name}", inner)
                document.notes += [f"{note} in {name}" for note in inner.notes]
                warnings += [f"in the {kind} {name}, {warning}" for warning in inner.warnings]
    finally:
        _LEVEL.reset(token)
    warnings[:0] = [_skipping(kind, names, reason) for reason, names in skipped.items()]
    document.warnings += warnings[:_MOST_WARNINGS]
    if more := len(warnings[_MOST_WARNINGS:]):
        document.warnings.append(f"there are {more:,} more such warnings. Save each {kind} as a file.")


def _read(enclosure: Enclosure, level: _Level) -> Document:
    spent, suffix = level.spent, PurePath(enclosure.name).suffix.lower()
    if suffix not in reading.SUFFIXES:
        raise UnreadableFile("that format is not read. Save it as PDF, DOCX or text.")
    if level.depth > limits.ATTACHMENT_DEPTH:
        raise UnreadableFile(
            f"it has more than {limits.ATTACHMENT_DEPTH} levels of attachments above it. "
            "Save it as a file of its own."
        )
    spent.files += 1
    spent.pictures += suffix in PICTURES
    if suffix in PICTURES and spent.pictures > _MOST_PICTURES:
        raise UnreadableFile(f"only {_MOST_PICTURES} pictures in a file are read. Save the rest as files.")
    _check(spent)
    if isinstance(content := enclosure.load(), bytes):
        spent.unpacked += max(len(content), _unpacked_size(content) if suffix != ".zip" else 0)
        _check(spent)
        before, content = spent.text, reading.read_bytes(content, enclosure.name)
        spent.text = before + len(document_text(content))
    # A photograph has no text to lose.
    is_photograph = suffix in PICTURES and content.ocr_pages
    if not content.sections and not is_photograph:
        raise UnreadableFile(" ".join(content.warnings) or "it holds no text.")
    return content


def _check(spent: _Spent) -> None:
    if (
        spent.unpacked > limits.UNPACKED_BYTES
        or spent.text > limits.TEXT_BYTES
        or spent.files > limits.MEMBERS
    ):
        raise UnreadableFile("the file holds more in all than can be read. Split it into smaller files.")


def _unpacked_size(data: bytes) -> int:
    with suppress(zipfile.BadZipFile, ValueError, NotImplementedError):
        return sum(member.file_size for member in limits.open_archive(data).infolist())
    return 0


def _append(document: Document, heading: str, inner: Document) -> None:
    holder = Section("", heading, heading, 1)
    document.sections.append(holder)
    for section in inner.sections:
        if section.level:
            document.sections.append(replace(section, level=section.level + 1))
        else:
            holder.blocks += section.blocks
    document.ocr_pages |= inner.ocr_pages


def _skipping(kind: str, names: list[str], reason: str) -> str:
    if len(names) == 1:
        return f"the {kind} {names[0]} was skipped: {reason}"
    more = f" and {len(names) - _NAMED:,} more" * (len(names) > _NAMED)
    return f"the {kind}s {', '.join(names[:_NAMED])}{more} were skipped: {reason}"
