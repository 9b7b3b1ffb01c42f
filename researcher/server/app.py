"""The routes and the page's files, as one application. `guard` stands in front of it."""

import mimetypes
from dataclasses import dataclass
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from researcher.server.dispatch import Dispatcher
from researcher.server.endpoints import Endpoint, Visit
from researcher.server.replies import failure
from researcher.server.routes import ENDPOINTS

PAGE = Path(__file__).with_name("page")
VIEWS = ("ask", "library", "review", "search", "connections", "notes", "status")


@dataclass(frozen=True)
class _Served:
    dispatcher: Dispatcher
    endpoint: Endpoint

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self.dispatcher.serve(self.endpoint, Request(scope, receive), send)


def application(visit: Visit) -> Starlette:
    mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text, which `nosniff` won't run
    dispatcher = Dispatcher(visit)
    addresses = ["/", *(f"/{view}{rest}" for view in VIEWS for rest in ("", "/{rest:path}"))]
    app = Starlette(
        routes=[
            *(Route(x.path, _Served(dispatcher, x), methods=[x.method]) for x in ENDPOINTS),
            *(Route(address, _page) for address in addresses),
            Mount("/static", StaticFiles(directory=PAGE)),
        ],
        exception_handlers={HTTPException: _no_such_route},
    )
    app.router.redirect_slashes = False
    return app


async def _page(_: Request) -> Response:
    return FileResponse(PAGE / "index.html")


async def _no_such_route(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    message = f"there is no such route for {request.method}. /api/v1/openapi.json lists them."
    return failure(error.status_code, message, error.headers)
