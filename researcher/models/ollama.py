"""An Ollama server: where it is, what it has installed, and which of those run on it."""

import re
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from researcher.core.errors import ModelError, UsageError
from researcher.core.settings import Settings
from researcher.models.chat import ChatRequest, Ending
from researcher.models.chat_server import ModelServer
from researcher.net.addresses import is_web_address
from researcher.net.deadline import Deadline
from researcher.net.door import Door

USUAL_MODEL = "llama3.2"
_PORTS = {"": 11434, "http": 80, "https": 443}
_BARE_IPV6 = re.compile(r"^(?:[\da-fA-F]*:){2,}[\da-fA-F.]*(?=/|$)")
_BEST_SIZE = 3e9  # parameters: smaller models follow instructions badly, and larger ones are slow on a CPU


@dataclass(frozen=True, slots=True)
class _Details:
    parameter_size: str = ""


@dataclass(frozen=True, slots=True)
class _Installed:
    name: str
    remote_host: str | None = None
    details: _Details = _Details()


@dataclass(frozen=True, slots=True)
class _Tags:
    models: list[_Installed] | None


@dataclass(frozen=True, slots=True)
class Card:
    capabilities: list[str] = field(default_factory=lambda: ["completion", "embedding"])  # old servers
    remote_host: str | None = None
    model_info: dict[str, Any] | None = None

    @property
    def window(self) -> int | None:
        facts = (self.model_info or {}).items()
        return next((n for key, n in facts if key.endswith(".context_length") and isinstance(n, int)), None)


class Ollama(ModelServer):
    title = "Ollama"
    how_to_start = "Start it with `ollama serve`, or set OLLAMA_HOST if it runs elsewhere."

    def __init__(self, settings: Settings, door: Door) -> None:
        super().__init__(ollama_url(settings.ollama_host), settings, door)
        self._cards: dict[str, Card] = {}

    def can_think(self, model: str) -> bool:
        return "thinking" in self._cards[model].capabilities

    def how_to_install(self, model: str) -> str:
        return f"Install it with `ollama pull {model}`; `ollama list` shows what is there."

    def card(self, model: str, capability: str) -> Card:
        """Raise unless it is installed, runs on this server itself, and has the capability."""
        if has_cloud_tag(model):  # first, since Ollama forwards even a look-up of such a name
            raise cloud_error(model)
        wanted = full_name(model)
        found = next((each for each in self._installed() if full_name(each.name) == wanted), None)
        if not found:
            raise self.missing(model)
        if found.remote_host or (card := self._show(model)).remote_host:
            raise cloud_error(model)
        if capability not in card.capabilities:
            kind = {"embedding": "an embedding", "vision": "a vision"}.get(capability, "a chat")
            raise ModelError(f"{model} is not {kind} model. Name one that is; `ollama list` shows them all.")
        return card

    def choose(self, name: str | None) -> tuple[str, int] | None:
        if name:
            return self._chosen(name, self.card(name, "completion"))
        return next((self._chosen(*each) for each in self._for_chat()), None)

    def offered(self) -> list[str]:
        return [name for name, _ in self._for_chat()]

    def reply(self, request: ChatRequest, deadline: Deadline) -> Generator[str | Ending]:
        from researcher.models.ollama_chat import reply

        self._door.permit("model", self.url, request.described)
        card = self._cards[request.model]
        # gpt-oss can't be told not to think, only how hard.
        think = "low" if (card.model_info or {}).get("general.architecture") == "gptoss" else False
        return reply(self.url, request, self._window(card, request.thinking_tokens), think, deadline)

    def _for_chat(self) -> Iterator[tuple[str, Card]]:
        """The most suitable first."""
        local = [each for each in self._installed() if not (each.remote_host or has_cloud_tag(each.name))]
        for each in sorted(local, key=_unsuitability):
            if not (card := self._show(each.name)).remote_host and "completion" in card.capabilities:
                yield each.name.removesuffix(":latest"), card

    def _chosen(self, name: str, card: Card) -> tuple[str, int]:
        self._cards[name] = card
        return name, self._window(card)

    def _window(self, card: Card, thinking_tokens: int = 0) -> int:
        """The same for each call to a model, since a change makes Ollama load it again."""
        return min(filter(None, (self._settings.context_tokens + thinking_tokens, card.window)))

    def _installed(self) -> list[_Installed]:
        return self._look_up("/api/tags", _Tags).models or []

    def _show(self, model: str) -> Card:
        return self._look_up("/api/show", Card, json={"model": model})


def ollama_url(host: str) -> str:
    """OLLAMA_HOST as Ollama reads it: `host`, `:port`, `host:port/path`, `::1` or a URL, quoted or not."""
    scheme, _, rest = host.strip().strip("\"'").strip().rpartition("://")
    scheme, rest = scheme.lower(), _BARE_IPV6.sub(r"[\g<0>]", rest)
    try:
        parts = urlsplit(f"//{rest}")
        # The variable also tells the server where to listen, and "everywhere" includes this machine.
        name = {None: "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(parts.hostname, parts.hostname)
        user = "".join(parts.netloc.rpartition("@")[:2])
        name = f"[{name}]" if ":" in str(name) else name
        url = f"{scheme or 'http'}://{user}{name}:{parts.port or _PORTS[scheme]}{parts.path.rstrip('/')}"
    except (ValueError, KeyError):
        url = ""
    if not is_web_address(url):
        raise UsageError("OLLAMA_HOST is not an address. Write it like 127.0.0.1:11434.")
    return url


def full_name(model: str) -> str:
    return model.lower() if ":" in model.rpartition("/")[2] else f"{model.lower()}:latest"


def has_cloud_tag(model: str) -> bool:
    tag = full_name(model.strip()).rpartition(":")[2]
    return tag == "cloud" or tag.endswith("-cloud")


def cloud_error(model: str) -> ModelError:
    return ModelError(
        f"{model} is a cloud model: Ollama would send your documents' text on to another machine. "
        f"Use a local one, such as {USUAL_MODEL}."
    )


def _unsuitability(model: _Installed) -> tuple[bool, bool, bool, float]:
    name, _, tag = full_name(model.name).rpartition(":")
    size = re.fullmatch(r"(\d+(?:\.\d+)?)([MB])", model.details.parameter_size)
    ratio = (float(size[1]) * {"M": 1e6, "B": 1e9}[size[2]] if size else 1e6) / _BEST_SIZE or 1e-9
    usual = name == USUAL_MODEL
    return not (usual and tag == "latest"), not usual, "code" in name, max(ratio, 1 / ratio**2)
