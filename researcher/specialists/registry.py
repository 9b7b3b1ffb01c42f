"""The enabled specialists, and which of them suit a question."""

import re
import threading
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from researcher.core.call import current_call
from researcher.core.errors import UsageError
from researcher.core.settings import Settings
from researcher.specialists import builtin
from researcher.specialists.contract import Specialist, Worker
from researcher.specialists.tables import TABLES

if TYPE_CHECKING:
    from researcher.models.encoder import Vectors
    from researcher.models.encoders import Encoders

ENTRY_POINTS = "researcher.specialists"
MOST_PICKED = 3
_NEAR = 0.45  # the cosine of a question and a description or example
_NAME = re.compile(r"[A-Za-z][\w-]{0,39}")


class Registry:
    def __init__(self, settings: Settings, encoders: "Encoders") -> None:
        self._settings, self._encoders = settings, encoders
        self._workers: dict[str, Worker] = {}
        self._lock = threading.Lock()
        self.known: dict[str, Specialist] = {}
        for specialist in self._found():
            if specialist.name in self.known or not _NAME.fullmatch(specialist.name):
                current_call().report.warn(
                    f"ignoring the specialist {specialist.name!r}: its name is taken, or not a word."
                )
            else:
                self.known[specialist.name] = specialist
        own = settings.specialists
        self.enabled = {n: s for n, s in self.known.items() if n not in own or own[n].enabled}

    def worker(self, name: str) -> Worker:
        with self._lock:
            if name not in self._workers:
                self._workers[name] = self.enabled[name].build()
            return self._workers[name]

    def suited_to(self, question: str) -> list[Specialist]:
        """No model is asked, so the number of specialists adds nothing to any prompt."""
        fit = {
            n: 1.0 for n, s in self.enabled.items() if s.cues and re.search(s.cues, question, re.IGNORECASE)
        }
        if builtin.EVERY.name in self.enabled and self._wants_many(question):
            fit[builtin.EVERY.name] = 1.0
        if names := self._described[0]:
            cosines = self._described[1] @ self._encoders.general.embed_query(question)
            fit |= {n: c for c, n in sorted(zip(cosines.tolist(), names, strict=True)) if c >= _NEAR}
        return [self.enabled[name] for name in sorted(fit, key=lambda name: -fit[name])[:MOST_PICKED]]

    def _wants_many(self, question: str) -> bool:
        from researcher.clauses.topics import topic_across
        from researcher.language.questions import Question

        is_across = topic_across(self._encoders, Question.of(question, divided=False))
        return bool(is_across) or self._encoders.tagger.read(question).choice("count") == "many"

    @cached_property
    def _described(self) -> tuple[list[str], "Vectors"]:
        routed = (builtin.RAG, builtin.WEB, builtin.EVERY)
        texts = [
            (s.name, text)
            for s in self.enabled.values()
            if not s.cues and s not in routed
            for text in (s.description, *s.examples)
        ]
        return [name for name, _ in texts], self._encoders.general.embed_passages([t for _, t in texts])

    def _found(self) -> Iterator[Specialist]:
        from importlib.metadata import EntryPoint, entry_points

        settings = self._settings
        yield from (
            builtin.RAG,
            builtin.WEB,
            TABLES,
            builtin.READER,
            builtin.EVERY,
            builtin.GRAPH,
            builtin.MEMORY,
        )
        if settings.mcp_servers:
            from researcher.specialists.mcp.servers import mcp_specialists

            yield from mcp_specialists(settings)
        named = [EntryPoint(target, target, ENTRY_POINTS) for target in settings.plugins]
        for entry in [*entry_points(group=ENTRY_POINTS), *named]:
            if entry.name in settings.specialists and not settings.specialists[entry.name].enabled:
                continue
            try:
                loaded = entry.load()
                for specialist in loaded if isinstance(loaded, list | tuple) else [loaded]:
                    if not isinstance(specialist, Specialist):
                        raise UsageError("it is not a researcher.Specialist")
                    re.compile(specialist.cues or "")
                    yield specialist
            except Exception as error:  # someone else's code
                current_call().report.warn(
                    f"cannot load the plug-in {entry.name}: {error}. Mend or uninstall it."
                )
