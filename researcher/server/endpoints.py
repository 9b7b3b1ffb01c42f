"""A route is a plain function. Its signature says what a request may hold, and describes it to OpenAPI."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, get_type_hints

import msgspec

from researcher.core.call import Call
from researcher.server.consents import Consents
from researcher.server.jobs import Jobs
from researcher.service.use_cases import Service

if TYPE_CHECKING:
    from researcher.service.desk.parts import Desk

F = TypeVar("F", bound=Callable[..., object])
BODY_BYTES = 4 << 20
Id = Annotated[int, msgspec.Meta(ge=0, le=2**53)]
Words = Annotated[str, msgspec.Meta(max_length=4000)]
Remark = Annotated[str, msgspec.Meta(max_length=20_000)]


@dataclass(frozen=True, slots=True)
class Visit:
    """The first argument of every route."""

    service: Service
    jobs: Jobs
    consents: Consents
    call: Call = field(default_factory=Call)
    is_streamed: bool = False
    body: Iterator[bytes] = field(default_factory=lambda: iter(()))  # of an upload

    @property
    def desk(self) -> "Desk":
        return self.service.desk

    def within(self, timeout: float | None) -> Call:
        return replace(self.call, timeout=timeout)


@dataclass(frozen=True)
class Endpoint:
    method: str
    path: str
    handler: Callable[..., object]
    works: bool = False  # with the models: it can stream its events, and only so many run at once
    upload_bytes: int = 0  # the limit, where the body is a file
    shape: object = None  # of its result, where its annotation can't say

    @property
    def takes_json(self) -> bool:
        return self.method in ("POST", "PUT") and not self.upload_bytes

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.handler, include_extras=True)

    @cached_property
    def in_address(self) -> type[msgspec.Struct]:
        return self._struct("address", lambda name: f"{{{name}}}" in self.path or not self.takes_json)

    @cached_property
    def in_body(self) -> type[msgspec.Struct]:
        return self._struct("request", lambda name: name not in self.in_address.__struct_fields__)

    def _struct(self, kind: str, belongs: Callable[[str], bool]) -> type[msgspec.Struct]:
        _, *parameters = inspect.signature(self.handler).parameters.values()
        fields = [
            (x.name, self.hints[x.name], msgspec.NODEFAULT if x.default is x.empty else x.default)
            for x in parameters
            if belongs(x.name)
        ]
        name = f"{self.handler.__name__}_{kind}".title().replace("_", "")
        return msgspec.defstruct(name, fields, kw_only=True, forbid_unknown_fields=True)


class Routes(list[Endpoint]):
    def __init__(self, prefix: str) -> None:
        self._prefix = prefix

    def __call__(self, route: str, **options: Any) -> Callable[[F], F]:
        """A decorator: `@route("GET /notes")`."""
        method, path = route.split()

        def added(handler: F) -> F:
            self.append(Endpoint(method, self._prefix + path, handler, **options))
            return handler

        return added
