"""What a use case may be given, as a user would write it, and the checked form that it then takes."""

from collections.abc import Sequence
from datetime import date
from typing import TypedDict, Unpack

from researcher.core.requests import Options, checked_choice, checked_date, listed
from researcher.core.results import Route
from researcher.core.settings import Consent

Names = str | Sequence[str]
Day = str | date | None


class Where(TypedDict, total=False):
    """Which documents, and as they stood when."""

    collections: Names | None
    within: Names | None
    as_of: Day


class Writing(Where, total=False):
    model: str | None
    quotes: bool


class Asking(Writing, total=False):
    route: str | None
    web: str | None
    refresh: bool
    dry_run: bool
    supported_only: bool
    thread: str | None
    deep: bool
    review: bool


def checked_options(**asked: Unpack[Asking]) -> Options:
    return Options(
        collections=names_in(asked.get("collections")),
        within=names_in(asked.get("within")),
        route=checked_choice("route", asked.get("route"), Route),
        model=asked.get("model"),
        quotes=asked.get("quotes", False),
        web=checked_choice("web", asked.get("web"), Consent),
        refresh=asked.get("refresh", False),
        dry_run=asked.get("dry_run", False),
        as_of=checked_date(asked.get("as_of")),
        supported_only=asked.get("supported_only", False),
        thread=asked.get("thread"),
        deep=asked.get("deep", False) or asked.get("review", False),
        review=asked.get("review", False),
    )


def names_in(names: Names | None) -> tuple[str, ...]:
    return () if names is None else listed(names)


def first_day(since: Day) -> str:
    """As the stores compare it: the empty text comes before every date."""
    return str(checked_date(since) or "")
