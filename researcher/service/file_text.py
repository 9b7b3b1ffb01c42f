"""`show`: a file as the indexer reads it."""

from dataclasses import dataclass
from pathlib import Path

from researcher.core.errors import UnreadableFile, UsageError
from researcher.ingest.chunking import document_text
from researcher.ingest.readers.decoding import undeclared_as
from researcher.ingest.reading import read_document
from researcher.store.library import Library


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


def shared_text_of(library: Library, given: str) -> FileText | None:
    """Of a file that this machine lacks, by its path or its name, from what was indexed."""
    from researcher.service.desk.reading_room import LaidOut

    shared = (each for each in library.own() if each.is_shared)
    found = [(c, d) for c in shared for d in c.documents.values() if given in (d.path, d.file)]
    if len(found) > 1:
        raise UsageError(f"several shared files are named {given}. Give the `path` from `--json`.")
    for collection, document in found:
        passages = [stored.passage for stored in collection.passages_of(document.id)]
        sections = collection.sections([document.id]).get(document.id, [])
        lines = LaidOut(passages, sections).lines
        ends = [0, *(line.end for line in lines)]
        return FileText(
            file=given,
            title=document.title,
            text="".join(
                "\n" * (line.start - end) + line.text for line, end in zip(lines, ends, strict=False)
            ),
            sections=tuple(Heading(s.label, s.title, s.level, s.page) for s in sections if s.level),
            notes=document.notes,
            warnings=tuple(each.text for each in document.warnings),
            ocr_pages=tuple(sorted({each.page for each in passages if each.ocr and each.page})),
        )
    return None
