"""Status: what works, the specialists, usage, the private terms, and what left."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from researcher.server.endpoints import Id, Routes, Visit, Words
from researcher.server.jobs import Job
from researcher.service.accounting import Totals
from researcher.service.desk.conversations import Day
from researcher.service.desk.listing import AT_ONCE, Listing, listing
from researcher.service.diagnosis import Diagnosis
from researcher.service.roster import SpecialistInfo
from researcher.service.use_cases.privacy import TermCheck

route = Routes("/page")


@dataclass(frozen=True, slots=True)
class UsageOverTime:
    totals: Totals
    days: list[Day]


@route("GET /checks")
def what_works(on: Visit) -> Diagnosis:
    return on.service.doctor(on.call)


@route("POST /encoders")
def fetch_the_encoders(on: Visit) -> Job:
    running = on.jobs.running("", "fetch")
    return (
        running[0]
        if running
        else on.jobs.start("fetch", "", lambda call, _: on.service.doctor(call, fetch=True))
    )


@route("GET /specialists")
def list_specialists(on: Visit) -> list[SpecialistInfo]:
    return on.service.specialists(on.call)


@route("GET /usage")
def usage_over_time(on: Visit, days: Annotated[int, Meta(ge=1, le=366)] = 30) -> UsageOverTime:
    by_day = on.desk.conversations.by_day(days)
    return UsageOverTime(on.service.usage(on.call, by_day[0].day), by_day)


@route("GET /terms", shape=Listing[dict[str, str]])
def list_private_terms(on: Visit, q: Words = "", offset: Id = 0) -> object:
    found = on.service.terms(on.call, None, q, most := offset + AT_ONCE + 1)
    return Listing(found[offset : most - 1], len(found), goes_on=len(found) == most)


@route("POST /terms")
def change_private_terms(
    on: Visit, add: Words | None = None, exempt: Words | None = None, forget: Words | None = None
) -> None:
    on.service.change_terms(on.call, add=add, exempt=exempt, forget=forget)


@route("POST /terms/check")
def check_a_text(on: Visit, text: str) -> TermCheck:
    return on.service.check_terms(on.call, text)


@route("GET /sent", shape=Listing[dict[str, str]])
def what_left(on: Visit, q: Words = "", offset: Id = 0) -> object:
    sent = reversed(on.service.sent(on.call))
    return listing(sent, offset, q, lambda each: f"{each.purpose} {each.destination} {each.detail}")
