"""One answer as a page: the question, the answer, the quotations and their sources."""

from collections.abc import Iterator
from datetime import date

from researcher.core.evidence import Evidence
from researcher.core.results import Answer
from researcher.export.blocks import Block, Heading, Quotation, Text, percent, place_of


def memo(answer: Answer, day: date) -> Iterator[Block]:
    yield Heading(answer.resolved_question or answer.question, 0)
    how = (
        "in the sources' own words"
        if answer.mode == "quoted"
        else "by a chat model, and checked against the sources"
    )
    likely = f" It is {percent(answer.confidence)} likely to be right." * (answer.confidence is not None)
    yield Text(f"Answered on {day}{f', {how}' * bool(answer.sources)}.{likely}", is_aside=True)
    yield Heading("Answer")
    if answer.headline:
        yield Text(answer.headline, is_strong=True)
    for line in filter(None, answer.answer.split("\n")):
        yield Heading(line.removeprefix("## "), 2) if line.startswith("## ") else Text(line)
    if answer.warnings:
        yield Heading("Warnings")
        yield from (Text(each[0].upper() + each[1:]) for each in answer.warnings)
    if answer.sources:
        yield Heading("Sources")
        yield from (_source(f"[{n}] ", source) for n, source in enumerate(answer.sources, 1))
    elif answer.closest:
        yield Heading("Nearest passages")
        yield from (_source("", source) for source in answer.closest)


def _source(mark: str, source: Evidence) -> Quotation:
    return Quotation(source.text, mark + place_of(source))
