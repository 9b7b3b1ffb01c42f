"""The labels that lawyers gave to CUAD's contracts and ContractNLI's NDAs, as our kinds."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path

from researcher.clauses.kinds import ALIAS, KINDS
from researcher.language.dates import find_dates
from researcher.language.quantities import Quantity, find_quantities
from training.labels import flat, rows

_IN_CUAD = list(KINDS)[:41]  # in the order of its columns
_IN_NDAS = [*list(KINDS)[41:55], "staff_poaching", *list(KINDS)[55:]]  # in the order of its statements
_DAYS = {"day": 1, "week": 7, "month": 30.44, "year": 365.25}


@dataclass
class Labels:
    """Of one document. What is not among its `quotes` is unknown, and what has none is not there."""

    quotes: dict[str, list[str]] = field(default_factory=dict)
    values: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # by mark
    traits: dict[str, bool] = field(default_factory=dict)


def of_contracts(folder: Path) -> dict[str, Labels]:
    labelled = rows(folder / "labels.jsonl")
    kinds = dict(zip(dict.fromkeys(row["topic"] for row in labelled), _IN_CUAD, strict=True))
    found: dict[str, Labels] = defaultdict(Labels)
    answers: dict[str, dict[str, str]] = defaultdict(dict)
    for row in labelled:
        found[row["file"]].quotes[kinds[row["topic"]]] = [" ".join(span.split()) for span in row["spans"]]
        answers[row["file"]][kinds[row["topic"]]] = row["answer"]
    for file, labels in found.items():
        _add_values(labels, answers[file])
    return dict(found)


def of_ndas(folder: Path) -> dict[str, Labels]:
    labelled = rows(folder / "questions.jsonl")
    kinds = dict(zip(dict.fromkeys(row["topic"] for row in labelled), _IN_NDAS, strict=True))
    found: dict[str, Labels] = defaultdict(Labels)
    for row in labelled:
        labels, kind = found[row["in"]], KINDS[kinds[row["topic"]]]
        labels.quotes[kind.name] = [gold["text"] for gold in row["gold"]]
        if kind.deniable and row["gold"]:
            labels.traits[kind.denial] = row["kind"] == "no"
    return dict(found)


def _add_values(labels: Labels, answers: dict[str, str]) -> None:
    """CUAD gives a value in a normal form. These are the contract's own words for it."""
    quotes, values = labels.quotes, labels.values
    values["title"] = quotes["title"]
    named = flat(re.sub(r"\([^()]*[\"“”][^()]*\)", "", answers["parties"]))
    values[ALIAS] = re.findall(r"[\"“]([^\"“”()]{2,40}?),?[\"”]", answers["parties"])
    names = [each for each in quotes["parties"] if flat(each) in named and each not in values[ALIAS]]
    values["parties"] = [x for x in names if not any(flat(x) in flat(y) != flat(x) for y in names)]
    quotes["parties"] = values["parties"] or quotes["parties"]
    days = {kind: _day(answers[kind]) for kind in ("signed", "start", "term")}
    for kind, day in days.items():
        values[kind] = [
            text[each.start : each.end]
            for text in quotes[kind]
            for each in find_dates(text)
            if each.precision == "day" and (each.first == day or len(text) < 40)
        ] or [text for text in quotes[kind] if len(text) < 40 and day]
    for kind in ("renewal", "renewal_notice"):
        wanted = {(each.value, each.unit) for each in find_quantities(answers[kind])}
        values[kind] = [words for words, each in _lengths(quotes[kind]) if (each.value, each.unit) in wanted]
    if not values["term"]:
        start, end, lengths = days["start"] or days["signed"], days["term"], list(_lengths(quotes["term"]))
        values["term"] = [
            words
            for words, each in lengths
            if start and end and abs((end - start).days - float(each.value) * _DAYS[each.unit]) < 35
        ] or [words for words, each in lengths if len(lengths) == 1 and each.unit == "year"]
    place = re.split("[,;]", answers["law"])[0].strip()
    values["law"] = [place] if place else []
    if values["term"] and days["term"] and "amendment" not in " ".join(quotes["title"]).lower():
        labels.traits |= {"extends": False, "from_event": False}
    if renewal := " ".join(quotes["renewal"]).lower():
        labels.traits["automatic"] = "automatic" in renewal or bool(quotes["renewal_notice"])
        if answers["renewal"]:
            labels.traits["repeating"] = bool(re.search("(?i)suc+es|perpetual", answers["renewal"]))


def _day(answer: str) -> date | None:
    try:
        return datetime.strptime(answer, "%m/%d/%y").date()
    except ValueError:
        return None


def _lengths(texts: list[str]) -> Iterator[tuple[str, Quantity]]:
    for text in texts:
        yield from ((text[x.start : x.end], x) for x in find_quantities(text) if x.unit in _DAYS)
