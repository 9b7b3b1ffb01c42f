"""`research show`: a file as the indexer reads it."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from researcher.cli.console import out, out_json, say
from researcher.cli.options import AsJson, Home
from researcher.core.errors import UnreadableFile, UsageError
from researcher.ingest.chunking import document_text
from researcher.ingest.reading import read_document


def show(
    file: Annotated[Path, Argument(metavar="FILE", help="The file to read.", readable=False)],
    as_json: AsJson = False,
    home: Home = None,  # taken by every command, though this one needs no workspace
) -> None:
    """Print a file as the indexer reads it. It needs no index."""
    if not file.exists() or file.is_dir():
        raise UsageError(f"{file} is not a file. Give the path of one document.")
    try:
        document = read_document(file)
    except UnreadableFile as error:
        raise UnreadableFile(f"can't read {file}: {error}") from error
    for warning in document.warnings:
        say(f"warning: {file}: {warning}", "yellow")
    if not as_json:
        for note in document.notes:
            say(f"note: {file} {note}", "dim")
        out(document_text(document))
        return
    sections = [
        {"label": section.label, "title": section.title, "level": section.level, "page": section.page}
        for section in document.sections
        if section.level
    ]
    out_json(
        {
            "schema": 1,
            "file": str(file),
            "title": document.title,
            "text": document_text(document),
            "sections": sections,
            "notes": document.notes,
            "warnings": document.warnings,
            "ocr_pages": sorted(document.ocr_pages),
        }
    )
