"""A specialist that tells the day of the week. Install it with `pip install ./examples/plugin`."""

import re
from contextlib import suppress
from datetime import date

from researcher import Evidence, Specialist, Task


def weekdays(task: Task) -> list[Evidence]:
    found = []
    for written in re.findall(r"\d{4}-\d\d-\d\d", task.question):
        with suppress(ValueError):
            text = f"{written} is a {date.fromisoformat(written):%A}."
            # The role "result" says that this is already the answer, not a passage to choose from.
            found.append(Evidence(kind="calendar", title="Calendar", text=text, role="result", score=1))
    return found


WEEKDAY = Specialist(
    name="weekday",
    description="Tells on which day of the week a date falls",
    examples=("What day of the week is 2030-01-15?",),
    build=lambda: weekdays,
)
