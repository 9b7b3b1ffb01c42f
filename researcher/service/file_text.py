"""`show`: a file as the indexer reads it."""

from dataclasses import dataclass
from pathlib import Path

from researcher.core.errors import UnreadableFile, UsageError
from researcher.ingest.chunking import document_text
from researcher.ingest.readers.decoding import undeclared_as
from researcher.ingest.reading import read_document


@dataclass(frozen=True, slots=True)
class Heading:
    label: str  # the number alone, as printed: "3", "III", "12.2"
    title: str
    level: int  # from 1
    page: int | None


@dataclass(frozen=True, slots=True, kw_only=True)
class FileText:
    """A source's `spans` are offsets into `text`."""

    file: str  # as it was given
    title: str
    text: str
    sections: tuple[Heading, ...]
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    ocr_pages: tuple[int, ...]


def text_of(path: Path, given: str, encoding: str | None = None) -> FileText:
    if not path.exists() or path.is_dir():
        raise UsageError(f"{given} is not a file. Give the path of one document.")
    try:
        with undeclared_as(encoding):
            document = read_document(path)
    except UnreadableFile as error:
        raise UnreadableFile(f"can't read {given}: {error}") from error
    return FileText(
        file=given,
        title=document.title,
        text=document_text(document),
        sections=tuple(Heading(s.label, s.title, s.level, s.page) for s in document.sections if s.level),
        notes=tuple(document.notes),
        warnings=tuple(document.warnings),
        ocr_pages=tuple(sorted(document.ocr_pages)),
    )
