"""Reading a document. It is named by its id, and never by a path."""

from datetime import date
from typing import Annotated

from msgspec import Meta

from researcher.core.evidence import Evidence
from researcher.server.endpoints import Id, Routes, Visit
from researcher.server.replies import Jpeg
from researcher.service.desk.drawing import MOST_PIXELS
from researcher.service.desk.reading_room import Line
from researcher.service.desk.viewing import Opened

route = Routes("/page")
_DOCUMENT = "/collections/{name}/documents/{id}"
Page = Annotated[int, Meta(ge=1, le=1_000_000)]


@route(f"GET {_DOCUMENT}")
def open_a_document(on: Visit, name: str, id: Id) -> Opened:
    return on.desk.viewer.open(name, id)


@route(f"GET {_DOCUMENT}/text/{{sheet}}")
def text_of_a_page(on: Visit, name: str, id: Id, sheet: Page) -> list[Line]:
    return on.desk.viewer.lines(name, id, sheet)


@route(f"GET {_DOCUMENT}/pages/{{page}}")
def picture_of_a_page(
    on: Visit, name: str, id: Id, page: Page, pixels: Annotated[int, Meta(ge=100, le=MOST_PIXELS)] = 1600
) -> Jpeg:
    return Jpeg(on.desk.easel.draw(name, id, page, pixels))


@route("POST /places")
def place_a_source(on: Visit, source: Evidence, as_of: date | None = None) -> Opened:
    return on.desk.viewer.place(source, as_of)
