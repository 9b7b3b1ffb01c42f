"""Dates ahead as an iCalendar file."""

import hashlib
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from icalendar import Calendar, Event

from researcher.core.evidence import Evidence
from researcher.core.plain_text import plain
from researcher.export.blocks import place_of


class Entry(NamedTuple):
    day: str
    summary: str
    working: Sequence[str]
    sources: Sequence[Evidence]


def calendar(entries: Sequence[Entry]) -> bytes:
    """An entry keeps its id from one export to the next, so that importing it again makes no twin."""
    whole = Calendar()
    whole.add("prodid", "-//researcher//dates ahead//EN")
    whole.add("version", "2.0")
    for entry in entries:
        day, event, file = date.fromisoformat(entry.day), Event(), entry.sources[0].file or ""
        quoted = [f"{source.text}\n({place_of(source)})" for source in entry.sources]
        identity = repr((entry.day, entry.sources[0].path, [source.text for source in entry.sources]))
        for name, value in {
            "uid": hashlib.blake2b(identity.encode(errors="replace"), digest_size=16).hexdigest(),
            "dtstamp": datetime.now(UTC),
            "dtstart": day,
            "dtend": day + timedelta(1),
            "summary": plain(entry.summary if file in entry.summary else f"{file}: {entry.summary}"),
            "description": plain("\n\n".join([*entry.working, *quoted])),
            "class": "PRIVATE",
            "transp": "TRANSPARENT",
        }.items():
            event.add(name, value)
        whole.add_component(event)
    return bytes(whole.to_ical())
