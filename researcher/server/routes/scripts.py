"""The public API. It takes the Python API's arguments, and gives the command line's JSON."""

from collections.abc import Iterator
from dataclasses import replace
from importlib.metadata import version
from typing import Annotated

from msgspec import Meta

from researcher.core.call import Call
from researcher.core.errors import UsageError
from researcher.core.json_forms import Json, answer_json, record_json, search_json, verdict_json
from researcher.core.requests import checked_question
from researcher.server.endpoints import Routes, Visit
from researcher.server.openapi import PUBLIC, described
from researcher.server.routes.shapes import AnswerJson, SearchJson, VerdictJson
from researcher.service.inventory import CollectionInfo
from researcher.service.playbooks import ours

route = Routes(PUBLIC)
Names = str | tuple[str, ...] | None
Seconds = Annotated[float, Meta(gt=0)] | None


@route("POST /ask", works=True, shape=AnswerJson)
def ask(
    on: Visit,
    question: str,
    collections: Names = None,
    within: Names = None,
    route: str | None = None,
    model: str | None = None,
    quotes: bool = False,
    web: str | None = None,
    refresh: bool = False,
    dry_run: bool = False,
    as_of: str | None = None,
    supported_only: bool = False,
    thread: Annotated[str, Meta(max_length=200)] | None = None,
    deep: bool = False,
    review: bool = False,
    confirm: bool = False,
    timeout: Seconds = None,
) -> Json:
    """Answer a question. With `confirm`, a web query that needs consent comes as a `consent` event."""
    answer = on.service.ask(
        _asking(on, confirm, timeout),
        question,
        collections=collections,
        within=within,
        route=route,
        model=model,
        quotes=quotes,
        web=web,
        refresh=refresh,
        dry_run=dry_run,
        as_of=as_of,
        supported_only=supported_only,
        thread=thread,
        deep=deep,
        review=review,
    )
    return answer_json(answer)


@route("POST /resume", works=True, shape=AnswerJson)
def resume(on: Visit, run: str, confirm: bool = False, timeout: Seconds = None) -> Json:
    """Go on with deep research that was paused or cut off."""
    return answer_json(on.service.resume(_asking(on, confirm, timeout), run))


@route("POST /consents/{id}")
def consent(on: Visit, id: str, query: str | None) -> None:
    """Reply to a `consent` event with the query to send, or null to send nothing."""
    on.consents.reply(id, checked_question(query, "query") if query else None)


@route("POST /search", works=True, shape=SearchJson)
def search(
    on: Visit,
    query: str,
    k: Annotated[int, Meta(ge=1, le=1000)] | None = None,
    collections: Names = None,
    within: Names = None,
    as_of: str | None = None,
    timeout: Seconds = None,
) -> Json:
    """The best passages, with no answer."""
    found = on.service.search(
        on.within(timeout), query, k, collections=collections, within=within, as_of=as_of
    )
    return search_json(query, found)


@route("POST /verify", works=True, shape=VerdictJson)
def verify(
    on: Visit,
    claim: str,
    evidence: Names = None,
    collections: Names = None,
    within: Names = None,
    as_of: str | None = None,
    timeout: Seconds = None,
) -> Json:
    """Whether `evidence`, or else what is in force in the collections, supports the claim."""
    call = on.within(timeout)
    return verdict_json(
        on.service.verify(call, claim, evidence, collections=collections, within=within, as_of=as_of)
    )


@route("POST /each", works=True, shape=list[AnswerJson])
def each(
    on: Visit,
    question: str | None = None,
    questions: tuple[str, ...] | None = None,
    playbook: str | None = None,
    collections: Names = None,
    within: Names = None,
    model: str | None = None,
    quotes: bool = False,
    as_of: str | None = None,
    timeout: Seconds = None,
) -> Iterator[Json]:
    """An answer for each document and question. No file is named: `playbook` is one of ours."""
    if playbook is not None:
        ours(playbook)
    answers = on.service.each(
        on.within(timeout),
        question,
        questions=questions,
        playbook=playbook,
        collections=collections,
        within=within,
        model=model,
        quotes=quotes,
        as_of=as_of,
    )
    return map(answer_json, answers)


@route("GET /collections", shape=list[CollectionInfo])
def collections(on: Visit) -> list[Json]:
    """The collections, with their files."""
    return list(map(record_json, on.service.collections(on.call)))


@route("GET /openapi.json")
def openapi(on: Visit) -> Json:
    """This description."""
    from researcher.server.routes import ENDPOINTS

    return described(ENDPOINTS, version("researcher"))


def _asking(on: Visit, confirm: bool, timeout: float | None) -> Call:
    if confirm and not on.is_streamed:
        raise UsageError("`confirm` asks through the events. Send `Accept: text/event-stream` with it.")
    call = on.within(timeout)
    return replace(call, confirm=on.consents.asker(call) if confirm else None)
