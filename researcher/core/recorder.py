"""Hears one run's events, passes them on, and keeps what the answer and the trace need."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace

from researcher.core.events import Event, ModelUsed, StepEnded, StepStarted, Warned
from researcher.core.results import Usage
from researcher.core.runs import Step


class Recorder:
    def __init__(self, listener: Callable[[Event], None] | None = None) -> None:
        self.steps: dict[str, Step] = {}
        self.model_calls: list[ModelUsed] = []
        self.warnings: list[str] = []
        self._listener = listener
        self._started = time.monotonic()
        self._lock = threading.RLock()  # branches report at once, but a listener hears one event at a time

    def __call__(self, event: Event) -> None:
        with self._lock:
            match event:
                case Warned(message) if message in self.warnings:
                    return
                case Warned(message):
                    self.warnings.append(message)
                case StepStarted(id, parent, name, detail, is_specialist):
                    self.steps[id] = Step(id, parent, name, detail, is_specialist)
                case StepEnded(id, seconds, ok):
                    self.steps[id] = replace(self.steps[id], seconds=seconds, ok=ok)
                case ModelUsed():
                    self.model_calls.append(event)
            if self._listener:
                self._listener(event)

    @property
    def usage(self) -> Usage:
        return Usage(
            seconds=round(time.monotonic() - self._started, 3),
            model_calls=len(self.model_calls),
            prompt_tokens=sum(call.prompt_tokens for call in self.model_calls),
            output_tokens=sum(call.output_tokens for call in self.model_calls),
        )
