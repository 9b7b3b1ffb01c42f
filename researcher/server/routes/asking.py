"""Ask and Search. A question itself goes through the public API."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal

from msgspec import Meta

from researcher.core.results import Answer
from researcher.core.runs import StoredRun
from researcher.core.settings import Consent
from researcher.server.endpoints import Routes, Visit, Words
from researcher.server.replies import Download
from researcher.service.desk.conversations import Titled
from researcher.service.desk.matches import Match, marked
from researcher.service.desk.uploading import SUFFIXES, UPLOAD_BYTES

route = Routes("/page")


@dataclass(frozen=True, slots=True)
class SetUp:
    offline: bool
    web: Consent
    history: bool
    in_play: list[str]  # the collections that a question goes to unless some are chosen
    suffixes: list[str]
    upload_bytes: int


@route("GET /set-up")
def set_up(on: Visit) -> SetUp:
    settings, in_play = on.desk.settings, on.desk.shelves.in_play()
    return SetUp(settings.offline, settings.web, settings.history, in_play, sorted(SUFFIXES), UPLOAD_BYTES)


@route("GET /models")
def chat_models(on: Visit) -> list[str]:
    return on.desk.conversations.models()


@route("GET /threads")
def list_threads(on: Visit, q: Words = "") -> list[Titled]:
    return on.desk.conversations.threads(q)


@route("GET /turns")
def turns_of_a_thread(on: Visit, thread: Words) -> list[StoredRun]:
    return on.desk.conversations.turns(thread)


@route("DELETE /turns")
def delete_a_thread(on: Visit, thread: Words) -> None:
    on.desk.conversations.delete(thread)


@route("POST /memo")
def export_answers(
    on: Visit,
    answers: Annotated[list[tuple[date, Answer]], Meta(min_length=1)],
    format: Literal["docx", "md", "html"],
) -> Download:
    return Download(answers[0][1].question, f".{format}", on.desk.conversations.memo(answers, f".{format}"))


@route("POST /matches", works=True)
def search_with_marks(
    on: Visit,
    query: str,
    k: Annotated[int, Meta(ge=1, le=100)],
    collections: tuple[str, ...] = (),
    within: tuple[str, ...] = (),
    as_of: date | None = None,
) -> list[Match]:
    found = on.service.search(on.call, query, k, collections=collections, within=within, as_of=as_of)
    return [marked(query, source) for source in found]
