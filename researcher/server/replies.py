"""What a handler returns, or raises, as a response or as an event of a stream."""

import re
import sys
import traceback
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import quote

import msgspec
from starlette.exceptions import HTTPException
from starlette.responses import Response

from researcher.core.errors import (
    Cancelled,
    Forbidden,
    Missing,
    Refused,
    ResearcherError,
    UnreadableFile,
    UsageError,
)
from researcher.core.json_forms import SCHEMA, Json

_STATUSES = {Missing: 404, UsageError: 400, Refused: 403, Forbidden: 403, UnreadableFile: 422, Cancelled: 504}
_NAME_CHARS = 80


@dataclass(frozen=True, slots=True)
class Download:
    name: str
    suffix: str
    data: bytes


@dataclass(frozen=True, slots=True)
class Jpeg:
    data: bytes


def encoded(value: object) -> bytes:
    return msgspec.json.encode(value, enc_hook=str)


def response_of(result: object) -> Response:
    if isinstance(result, Jpeg):
        return Response(result.data, media_type="image/jpeg")
    if isinstance(result, Download):
        name = " ".join(re.findall(r"[\w&+-]+", result.name))[:_NAME_CHARS].strip() or "researcher"
        headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name + result.suffix)}"}
        return Response(result.data, headers=headers, media_type="application/octet-stream")
    return Response(encoded(result), media_type="application/json")


def error_json(message: str) -> Json:
    return {"schema": SCHEMA, "status": "error", "error": message.encode(errors="replace").decode()}


def failure(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return Response(encoded(error_json(message)), status, headers, "application/json")


def explained(error: BaseException) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, ResearcherError):
        return next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), 503), str(error)
    if isinstance(error, OSError):
        return 503, f"{error}. Check the path, its permissions and the disk's free space."
    where = traceback.extract_tb(error.__traceback__)[-1]
    print(f"error: a fault in researcher: {error!r}, at {where.filename}:{where.lineno}", file=sys.stderr)
    return 500, "a fault in researcher. Its terminal says where; please report that."


def event(name: str, value: object) -> bytes:
    return b"event: %s\ndata: %s\n\n" % (name.encode(), encoded(value))


def name_of(value: object) -> str:
    """`StepStarted` is "step_started"."""
    return re.sub(r"(?<=.)(?=[A-Z])", "_", type(value).__name__).lower()
