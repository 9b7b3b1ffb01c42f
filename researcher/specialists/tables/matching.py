"""Match a question's words to a table: its names, its cells' values, and the grammar of a sum."""

import re
from dataclasses import dataclass, replace
from datetime import date

from researcher.language.dates import YEAR
from researcher.language.words import terms
from researcher.specialists.tables import cues
from researcher.specialists.tables.cell_filters import Values
from researcher.specialists.tables.unexplained import Word, Wording, name_terms, spaced
from researcher.tables.records.ranges import cut_bounds, cut_periods
from researcher.tables.records.sql import Filter
from researcher.tables.records.telling import label
from researcher.tables.records.workbook import Column, Sheet

FILLER = set(terms(cues.FILLER))
_LABELS = set(terms("id number nr code year month quarter week zip postcode phone"))  # not for adding up
_ROW_WORDS = set(terms("row record entry item line people time"))


class Vocabulary:
    """A table's own words. `title` is its file's name, which may say what a row is."""

    def __init__(self, sheet: Sheet, title: str) -> None:
        self.sheet = sheet
        self.values = Values(sheet)
        self.subjects = set(name_terms(f"{title} {sheet.name}"))
        self.names = {column.name: name_terms(column.name) for column in sheet.columns}
        self.numbers = [column for column in sheet.columns if column.kind == "number"]
        self.measures = [c for c in self.numbers if not _LABELS.intersection(self.names[c.name][-1:])]

    def best_named(self, columns: list[Column], text: str) -> Column | None:
        """The one column whose name shares most with `text`."""
        wanted = set(terms(text))
        shared = [len(wanted.intersection(self.names[column.name])) for column in columns]
        best = max(shared, default=0)
        return columns[shared.index(best)] if best and shared.count(best) == 1 else None


@dataclass(frozen=True, slots=True)
class Mention:
    column: Column
    words: list[Word]
    whole: bool  # all of the column's name, not a part


class Reading:
    """One question against one table. The longest and surest matches are struck off first."""

    def __init__(self, table: Vocabulary, question: str, as_of: date | None) -> None:
        self.table = table
        self.dated: Column | None = None
        self.mentions: list[Mention] = []
        rest, self.bounds = cut_bounds(question)
        rest, self.filters = self._cut_periods(rest, as_of)
        wording = self.wording = Wording(rest)
        named = table.subjects.union(*table.names.values())

        self.picks = table.values.take_whole(wording, lambda run: len(run) > 1)
        self._take_whole_names(shortest=2)
        self._grammar = {cue: wording.take(cue) for cue in cues.GRAMMAR}
        self.picks += table.values.take_whole(wording, lambda run: run[0].term not in named)
        self._take_whole_names(shortest=1)
        self.subjects = wording.use(word for word in wording.left if word.term in table.subjects)
        self._take_parts_of_names()
        self._take_numbered_labels()
        self.picks += table.values.take_partial(wording, FILLER)
        grammar = self.said(*cues.GRAMMAR)
        self.explained = sum(w.used and w.is_content and w not in grammar for w in wording.words)

    def said(self, *cue_patterns: str) -> list[Word]:
        return [word for cue in cue_patterns for word in self._grammar[cue]]

    @property
    def unexplained(self) -> list[Word]:
        return [word for word in self.wording.left if word.term not in FILLER]

    @property
    def on_subject(self) -> bool:
        """Whether what is counted or measured is something that the table names."""
        if counting := self.said(cues.COUNT):
            return bool(self.nouns_after(counting))
        if any(word.text.startswith(("max", "min")) for word in self.said(cues.HIGHEST, cues.LOWEST)):
            return bool(self.subjects)  # with no noun for the rows, "the maximum cost" is a policy's limit
        return bool(self.subjects or self.mentions)

    def nouns_after(self, cue: list[Word]) -> list[Word]:
        """The table's own nouns in the phrase that follows, as after "how many"."""
        known = [*self.subjects, *(word for mention in self.mentions for word in mention.words)]
        phrase = []
        for word in self.wording.words[cue[-1].position + 1 :] if cue else ():
            if not word.is_content and word.text not in ("of", "the", "our", "all"):
                break
            phrase.append(word)
        return [word for word in phrase if word in known or word.term in _ROW_WORDS]

    def measures_in(self, among: list[Word]) -> list[Column]:
        found = (m.column for m in self.mentions if any(word in among for word in m.words))
        return [column for column in dict.fromkeys(found) if column in self.table.measures]

    def _cut_periods(self, question: str, as_of: date | None) -> tuple[str, list[Filter]]:
        if not (dates := [column for column in self.table.sheet.columns if column.kind == "date"]):
            return question, []
        self.dated = self.table.best_named(dates, question) or dates[0]
        name = self.dated.name
        rest, filters = cut_periods(question, name, as_of or date.today()) or (question, [])
        if as_of:
            filters.append(Filter(name, "<=", (f"{as_of}~",), f"up to {as_of}"))
        return rest, [replace(f, said=f"{label(name)} {f.said}") if dates[1:] else f for f in filters]

    def _take_whole_names(self, shortest: int) -> None:
        spellings = [(column, terms(spaced(column.name))) for column in self.table.sheet.columns]
        for column, spelling in sorted(spellings, key=lambda pair: -len(pair[1])):
            run = self.wording.run_of(spelling)
            if len(run) >= shortest and any(word.is_content for word in run):
                self.mentions.append(Mention(column, self.wording.use(run), whole=True))

    def _take_parts_of_names(self) -> None:
        question = " ".join(word.text for word in self.wording.words)
        for word in self.wording.left:
            owners = [c for c in self.table.sheet.columns if word.term in self.table.names[c.name]]
            if owner := self.table.best_named(owners, question):
                self.mentions.append(Mention(owner, self.wording.use([word]), whole=False))

    def _take_numbered_labels(self) -> None:
        """A number that stands for a thing: the year in a column of years, or "customer 17"."""
        labels = [column for column in self.table.numbers if column not in self.table.measures]
        found: dict[str, list[str]] = {}
        for word in self.wording.left:
            context = "year" if YEAR.fullmatch(word.text) else self.wording.before(word, 2)
            if re.fullmatch(r"\d{1,15}", word.text) and (column := self.table.best_named(labels, context)):
                found.setdefault(column.name, []).append(self.wording.use([word])[0].text)
        self.filters += [
            Filter(name, "is", tuple(map(float, texts)), f"{label(name)} {' or '.join(texts)}")
            for name, texts in found.items()
        ]
