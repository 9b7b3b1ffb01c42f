"""The kinds of clause that the models know, and the order of the models' outputs."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Kind:
    """kinds.toml explains the fields."""

    name: str
    means: str
    value: str = ""
    marked: Sequence[str] = ()
    figure: str = ""
    deniable: bool = False
    scarce: bool = False
    unless: str = ""

    @property
    def denial(self) -> str:
        return f"{self.name} denied"


KINDS = {
    name: Kind(name, **fields)
    for name, fields in tomllib.loads(Path(__file__).with_name("kinds.toml").read_text("utf-8")).items()
}
# A document's own particulars. They are no clause to quote whole, and an amendment's change nothing.
PARTICULARS = ("title", "parties", "signed", "start")
END_DATE, NOTICE_DEADLINE = "end_date", "notice_deadline"
COMPUTED = {
    END_DATE: "the day on which the term ends",
    NOTICE_DEADLINE: "the last day to stop it from renewing",
}
RESTS_ON = {END_DATE: "term", NOTICE_DEADLINE: "renewal_notice"}  # the clause to quote where there is no date
# What else is judged of a line, given that it is of some kind.
TRAITS = {kind.denial: name for name, kind in KINDS.items() if kind.deniable} | {
    "automatic": "renewal",  # it renews unless it is stopped
    "repeating": "renewal",
    "extends": "term",  # its length is added to the term, and is not the whole
    "from_event": "term",  # it runs from something that has no known date
}
DELETES = "deletes"  # an amendment's line that takes a clause out, and puts nothing in its place
LABELS = {name: n for n, name in enumerate([*KINDS, *TRAITS, DELETES])}
ALIAS = "alias"  # what the contract calls a party
MARKS = {name: len(LABELS) + n for n, name in enumerate([*(k for k in KINDS if KINDS[k].marked), ALIAS])}
