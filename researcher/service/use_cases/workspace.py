"""What every use case stands on: a workspace's settings and resources, and the calls in flight."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec, Self, TypeVar

from researcher.core.call import Call, current_call
from researcher.core.errors import ResearcherError
from researcher.core.workspace import load_settings
from researcher.net.quiet import silence_libraries
from researcher.resources import Resources
from researcher.service.arguments import (
    Names,
    names_in,
)
from researcher.service.in_flight import InFlight

if TYPE_CHECKING:
    from researcher.graph.engine import Engine
    from researcher.privacy.guard.private_spans import Guard
    from researcher.service.desk.parts import Desk
    from researcher.store.collection import Collection

P = ParamSpec("P")
T = TypeVar("T")
W = TypeVar("W", bound="Workspace")


def use_case(
    method: Callable[Concatenate[W, Call, P], T],
) -> Callable[Concatenate[W, Call, P], T]:
    """Runs it as the `current_call()`, which is how the parts that calls share know whom they serve."""

    @wraps(method)
    def served(self: W, call: Call, /, *args: P.args, **kwargs: P.kwargs) -> T:
        with self._calls.serving(call):
            return method(self, call, *args, **kwargs)

    return served


class Workspace:
    """A workspace, with its models kept loaded. Threads may share it: it keeps nothing of any one call.

    `settings` are those of researcher.toml, and beat the environment; one that is None was not given.
    """

    def __init__(self, call: Call, home: str | Path | None = None, /, **settings: object) -> None:
        self.prepare_process()
        with call.active():
            self._settings = load_settings(home and call.locate(home), call.report, **settings)
        self._resources = Resources(self._settings)
        self._calls = InFlight()
        self._built_engine: Engine | None = None
        self._engine_lock = threading.Lock()

    @staticmethod
    def prepare_process() -> None:
        """Turn off the libraries' telemetry. Most read their switches once, as they are imported."""
        silence_libraries()

    def close(self) -> None:
        """Calls that still run are cancelled first."""
        with self._calls.drained():
            self._built_engine = None
            if desk := vars(self).pop("desk", None):
                desk.close()
            self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def serving(self, call: Call) -> AbstractContextManager[None]:
        """The `desk` is used inside this."""
        return self._calls.serving(call)

    @cached_property
    def desk(self) -> Desk:
        from researcher.service.desk.parts import Desk

        return Desk(self._resources)

    def _in_play(self, names: Names | None) -> list[Collection]:
        return self._resources.library().for_question(names_in(names), current_call().report)

    def _named_or_all(self, names: Names | None) -> list[Collection]:
        library = self._resources.library()
        named = [library.open(name) for name in names_in(names)]
        return named or library.usable(library.names(), current_call().report)

    def _guard(self) -> Guard:
        from researcher.privacy.guard.private_spans import Guard

        return Guard(self._settings, self._resources.library(), self._resources.encoders)

    def _load_encoders(self) -> None:
        with suppress(ResearcherError):  # the question will say why
            self._resources.encoders.load_fetched()

    def _reach_the_team(self) -> None:
        with suppress(ResearcherError), self._calls.serving(Call()):
            self._resources.library().own()

    def _engine(self) -> Engine:
        with self._engine_lock:
            if self._built_engine is None:
                # The models load, and the team's database is reached, while LangGraph is imported.
                for start in (
                    self._load_encoders,
                    *[self._reach_the_team] * bool(self._settings.database_url),
                ):
                    threading.Thread(target=start, daemon=True).start()
                from researcher.graph.engine import Engine

                self._built_engine = Engine(self._resources)
            return self._built_engine
