"""Read a request into a route's arguments, within the limits."""

import re
from collections.abc import AsyncIterator
from typing import Any

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request

from researcher.core.errors import UsageError
from researcher.server.endpoints import BODY_BYTES, Endpoint


async def arguments_of(request: Request, endpoint: Endpoint) -> dict[str, Any]:
    lists = {x.name for x in msgspec.structs.fields(endpoint.in_address) if "tuple" in str(x.type)}
    query = {name: request.query_params.getlist(name) for name in request.query_params}
    address = {name: values if name in lists else values[-1] for name, values in query.items()}
    body = (
        b"".join([chunk async for chunk in body_of(request, BODY_BYTES)])
        if not endpoint.upload_bytes
        else b""
    )
    try:
        parts = (
            msgspec.convert(address | request.path_params, endpoint.in_address, strict=False),
            msgspec.json.decode(body.removeprefix(b"\xef\xbb\xbf") or b"{}", type=endpoint.in_body),
        )
    except msgspec.ValidationError as error:
        cause = re.sub(r"`\$\.", "`", str(error))
        raise UsageError(f"the request is wrong: {cause}. /api/v1/openapi.json describes it.") from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise UsageError(f"the request is not JSON in UTF-8: {error}. Send one object.") from None
    return {name: value for part in parts for name, value in msgspec.structs.asdict(part).items()}


async def body_of(request: Request, limit: int) -> AsyncIterator[bytes]:
    """A length that is declared is refused before any of it is read."""
    too_large, size = HTTPException(413, f"it is over {limit >> 20} MB. Send less at a time."), 0
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    async for chunk in request.stream():
        if (size := size + len(chunk)) > limit:
            raise too_large
        yield chunk
