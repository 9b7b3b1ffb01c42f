"""Which chat model a call goes to, if there is one at all."""

import threading

from researcher.core.call import current_call
from researcher.core.errors import Refused
from researcher.core.results import Tier
from researcher.core.settings import Settings
from researcher.models.chat import ChatModel
from researcher.models.ollama import USUAL_MODEL, Ollama
from researcher.models.openai_compatible import OpenAiCompatible
from researcher.net.door import Door
from researcher.net.faults import Fault

_QUOTING = "Answers are quoted from their sources, since"


def chat_server(settings: Settings, door: Door) -> Ollama | OpenAiCompatible:
    if settings.openai_url:
        return OpenAiCompatible(settings.openai_url, settings, door)
    return Ollama(settings, door)


class ChatModels:
    def __init__(self, settings: Settings, door: Door) -> None:
        self._settings = settings
        self._server = chat_server(settings, door)
        self._chosen: dict[str | None, ChatModel | None] = {}
        self._lock = threading.Lock()

    def get(self, tier: Tier = "standard", name: str | None = None) -> ChatModel | None:
        return self.choose(name or self._settings.tiers.get(tier) or self._settings.llm_model)

    def choose(self, name: str | None) -> ChatModel | None:
        """None when no model is named and none can be had. A named one that can't be had is an error."""
        with self._lock:
            if name not in self._chosen:
                self._chosen[name] = self._named(name) if name else self._unnamed()
            return self._chosen[name]

    def offered(self) -> list[str]:
        """The next choice is made afresh, since the server may have started or gained a model."""
        with self._lock:
            self._chosen.clear()
        try:
            return self._server.offered()
        except (Fault, Refused):  # `doctor` says why
            return []

    def _named(self, name: str) -> ChatModel | None:
        try:
            return self._built(name)
        except Fault as fault:
            raise self._server.explained(fault, None) from fault

    def _unnamed(self) -> ChatModel | None:
        report = current_call().report
        try:
            model = self._built(None)
        except Refused as refusal:
            report.warn(f"{_QUOTING.lower()} {refusal}")
        except Fault as fault:
            if fault.kind == "unreachable" and not (fault.fix or self._settings.openai_url):
                report.note(
                    f"{_QUOTING} {self._server} is not running. For written answers, start it "
                    f"(ollama.com) and run `ollama pull {USUAL_MODEL}`."
                )
            else:
                report.warn(f"{_QUOTING.lower()} {self._server.explained(fault, None)}")
        else:
            if not model:
                fix = "load one there" if self._settings.openai_url else f"run `ollama pull {USUAL_MODEL}`"
                report.note(f"{_QUOTING} {self._server} has no chat model. For written answers, {fix}.")
            elif model.name != USUAL_MODEL:
                report.note(f"Using the model {model.name}. Name another with --model or RAG_LLM_MODEL.")
            return model
        return None

    def _built(self, name: str | None) -> ChatModel | None:
        chosen = self._server.choose(name)
        return ChatModel(*chosen, self._server, self._settings) if chosen else None
