"""Run a route in a thread, pass its events on, and cancel it if its client goes away."""

import asyncio
import threading
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Send

from researcher.core.call import Call
from researcher.core.errors import Cancelled
from researcher.core.events import Reporter
from researcher.server.arguments import arguments_of, body_of
from researcher.server.endpoints import Endpoint, Visit
from researcher.server.replies import error_json, event, explained, failure, name_of, response_of

MOST_AT_WORK = 16
_STREAM = "text/event-stream"


class _Failed(NamedTuple):
    status: int
    message: str


_Message = bytes | _Failed | Response | None  # an event, a failure, the whole response, or a stream's end


class Dispatcher:
    def __init__(self, visit: Visit) -> None:
        self._visit, self._at_work = visit, 0
        # Apart, so that the page never waits behind the models.
        self._workers, self._clerks = ThreadPoolExecutor(MOST_AT_WORK), ThreadPoolExecutor(MOST_AT_WORK)

    async def serve(self, endpoint: Endpoint, request: Request, send: Send) -> None:
        scope, receive = request.scope, request.receive
        try:
            arguments = await arguments_of(request, endpoint)
        except ClientDisconnect:
            return None
        except Exception as error:
            return await failure(*explained(error))(scope, receive, send)
        if endpoint.works and self._at_work >= MOST_AT_WORK:
            busy = f"{MOST_AT_WORK} questions are being worked on. Ask again when one has ended."
            return await failure(429, busy, {"Retry-After": "1"})(scope, receive, send)
        exchange = _Exchange(self._visit, endpoint, request)
        pool = self._workers if endpoint.works else self._clerks
        self._at_work += endpoint.works
        watching = None if endpoint.upload_bytes else asyncio.create_task(exchange.watch(receive))
        work = asyncio.get_running_loop().run_in_executor(pool, exchange.run, arguments)
        try:
            return await exchange.answer(request, send)
        finally:
            exchange.gone.set()
            if watching:
                watching.cancel()
            try:
                await work
            finally:
                self._at_work -= endpoint.works


class _Exchange:
    """One request, between its thread and the event loop."""

    def __init__(self, visit: Visit, endpoint: Endpoint, request: Request) -> None:
        self.gone = threading.Event()
        self._endpoint, self._loop = endpoint, asyncio.get_running_loop()
        self._messages = asyncio.Queue[_Message]()
        is_streamed = endpoint.works and _STREAM in request.headers.get("accept", "")
        call = Call(report=Reporter(self._tell if is_streamed else None), cancels=(self.gone,))
        body = self._pulled(body_of(request, endpoint.upload_bytes)) if endpoint.upload_bytes else iter(())
        self._visit = replace(visit, call=call, is_streamed=is_streamed, body=body)

    async def watch(self, receive: Receive) -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        self.gone.set()

    def run(self, arguments: dict[str, Any]) -> None:
        visit = self._visit
        try:
            with visit.service.serving(visit.call):
                result = self._endpoint.handler(visit, **arguments)
                if visit.is_streamed:
                    for each in result if isinstance(result, Iterator) else [result]:
                        self._put(event("result", each))
                    self._put(None)
                else:
                    self._put(response_of(list(result) if isinstance(result, Iterator) else result))
        except Exception as error:
            self._put(_Failed(*explained(error)))

    async def answer(self, request: Request, send: Send) -> None:
        """A stream begins with its first event, so that a request which is wrong still gets its status."""
        message = await self._messages.get()
        if isinstance(message, _Failed):
            message = failure(*message)
        if isinstance(message, Response):
            return await message(request.scope, request.receive, send)
        with suppress(OSError):
            headers = [(b"content-type", f"{_STREAM}; charset=utf-8".encode())]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            while isinstance(message, bytes):
                await send({"type": "http.response.body", "body": message, "more_body": True})
                message = await self._messages.get()
            last = event("error", error_json(message.message)) if isinstance(message, _Failed) else b""
            await send({"type": "http.response.body", "body": last})
        return None

    def _tell(self, told: object) -> None:
        self._put(event(name_of(told), told))

    def _put(self, message: _Message) -> None:
        self._loop.call_soon_threadsafe(self._messages.put_nowait, message)

    def _pulled(self, chunks: AsyncIterator[bytes]) -> Iterator[bytes]:
        async def following() -> bytes | None:
            return await anext(chunks, None)

        try:
            while (chunk := asyncio.run_coroutine_threadsafe(following(), self._loop).result()) is not None:
                yield chunk
        except ClientDisconnect:
            raise Cancelled("the upload was cut off.") from None
