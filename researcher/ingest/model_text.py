"""A vision model's words, as a part of a document. They follow its own text, whose offsets thus stand."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from researcher.core.document import Document, Paragraph, Passage, Section, Table
from researcher.ingest.structure.flat_text import heading_line, table_text
from researcher.store.records import PageReading

Readings = Mapping[int, PageReading]  # by page


def with_readings(document: Document, readings: Readings) -> Document:
    """Each page is one more section, without the sentences and tables that the page has anyway."""
    if not readings:
        return document
    known = defaultdict[int | None, set[str]](set)
    for section in document.sections:
        for block in _blocks(section):
            if isinstance(block, Table) or block.text.endswith(
                "."
            ):  # a title or a label gives the rest its sense
                known[block.page].add(_text(block))
    sections, warnings = list(document.sections), list(document.warnings)
    for page in sorted(document.pictured_pages.intersection(readings)):
        reading = readings[page]
        blocks = [replace(x, page=page) for x in _parsed(reading.text) if _text(x) not in known[page]]
        if blocks:
            sections.append(Section(level=1, page=page, blocks=blocks))
        if not reading.whole:
            warnings.append(f"the reading of page {page} by {reading.model} was cut short. Check that page.")
    return replace(document, sections=sections, warnings=warnings)


def marked(passage: Passage, document: Document, readings: Readings) -> Passage:
    """Its words are not in the file, so they have no place in its text or on its page."""
    page = document.sections[passage.section].page or 0
    return replace(passage, page=page, ocr=False, runs=(), layout=b"", read_by=readings[page].model)


def _parsed(text: str) -> list[Paragraph | Table]:
    """Its headings are plain lines, so that a model can't make up a clause of the document."""
    from researcher.ingest.readers.markdown import parse_markdown

    unfenced = "\n".join(line for line in text.splitlines() if not line.startswith("```"))
    return [block for section in parse_markdown(unfenced, "").sections for block in _blocks(section)]


def _blocks(section: Section) -> Iterator[Paragraph | Table]:
    if heading := heading_line(section):
        yield Paragraph(heading, section.page)
    yield from section.blocks


def _text(block: Paragraph | Table) -> str:
    return table_text(block) if isinstance(block, Table) else block.text
