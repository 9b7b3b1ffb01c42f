"""The checks behind `research doctor`. "note" is something optional that is absent; "fail" is broken."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from researcher.core.call import current_call
from researcher.core.errors import Cancelled, LeftOut, ResearcherError, StoreError
from researcher.core.events import Event, Noted, Reporter, Warned
from researcher.models import catalogue
from researcher.models.chat_models import ChatModels
from researcher.models.ollama import Ollama
from researcher.models.vision import VisionModel
from researcher.net.addresses import shown
from researcher.net.certificates import certificates, named_roots
from researcher.net.faults import Fault
from researcher.net.proxies import proxy_for
from researcher.resources import Resources
from researcher.store.mounts import is_elsewhere
from researcher.web.provider_chain import providers

State = Literal["ok", "note", "fail"]
Finding = tuple[State, str, str]
_EXTRAS = {
    "postgres": ("psycopg", "shared collections"),
    "ocr": ("rapidocr", "scanned pages"),
    "mcp": ("mcp", "`research mcp` and MCP servers"),
}


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    state: State
    detail: str
    fix: str = ""


@dataclass(frozen=True, slots=True)
class Diagnosis:
    ok: bool
    checks: tuple[Check, ...]


class Doctor:
    def __init__(self, resources: Resources) -> None:
        self._settings, self._library, self._store = resources.settings, resources.library(), resources.store
        self._encoders, self._door = resources.encoders, resources.door

    def fetch_encoders(self) -> None:
        for model in self._needed():
            self._encoders.fetch(model)

    def examine(self) -> Diagnosis:
        settings = self._settings
        checks: dict[str, Callable[[], Finding]] = {"workspace": self._workspace}
        checks |= {f"collection {name}": partial(self._collection, name) for name in self._library.names()}
        if len(checks) == 1:
            checks["collections"] = lambda: ("note", "none yet", "Make one with `index FOLDER`.")
        checks |= {model.purpose: partial(self._encoder, model) for model in self._needed()}
        if catalogue.embedder_name(settings.embed_model) not in catalogue.EMBEDDERS:
            checks["Ollama embedder"] = self._ollama_embedder
        checks["chat model"] = partial(self._chat_model, settings.llm_model)
        checks |= {f"{tier} model": partial(self._chat_model, name) for tier, name in settings.tiers.items()}
        checks["vision model"] = self._vision_model
        checks["web search"] = self._web
        if not settings.offline:
            checks["network"] = _network
        checks |= {f"database {path}": partial(self._database, path) for path in settings.databases}
        checks |= {f"MCP server {name}": partial(self._mcp_server, name) for name in settings.mcp_servers}
        checks |= {f"{extra} extra": partial(_extra, extra) for extra in _EXTRAS}
        done = tuple(_checked(name, check) for name, check in checks.items())
        done += tuple(Check(name, *finding) for name, finding in self._team().items())
        return Diagnosis(all(check.state != "fail" for check in done), done)

    def _team(self) -> dict[str, Finding]:
        try:
            return self._store.team().examine() if self._settings.database_url else {}
        except StoreError as error:
            return {"team database": _told("note" if isinstance(error, LeftOut) else "fail", str(error))}

    def _needed(self) -> list[catalogue.EncoderModel]:
        chosen = catalogue.EMBEDDERS.get(catalogue.embedder_name(self._settings.embed_model))
        models = [catalogue.EMBEDDER, chosen, catalogue.RERANKER, catalogue.READER, catalogue.ENTAILER]
        for name in self._library.names():
            with suppress(ResearcherError):  # that collection's own check says what is wrong
                models.append(catalogue.EMBEDDERS.get(self._library.open(name).embedder or ""))
        return list(dict.fromkeys(filter(None, models)))

    def _workspace(self) -> Finding:
        home = self._settings.home
        if not os.access(next(folder for folder in (home, *home.parents) if folder.exists()), os.W_OK):
            return (
                "fail",
                f"{home} cannot be written to",
                "Change its permissions, or choose another with --home.",
            )
        return "ok", str(home), ""

    def _collection(self, name: str) -> Finding:
        collection = self._library.open(name)
        catalogue.agreed_embedder(self._settings.embed_model, name, collection.embedder)
        if gone := [root for root in collection.roots if not (root.exists() or is_elsewhere(root))]:
            return (
                "note",
                f"{gone[0]} is no longer there",
                "Index it where it is now, or use `research remove`.",
            )
        count = len(collection.documents)
        right = f", shared, and you are its {sharing.right}" if (sharing := collection.store.sharing) else ""
        return "ok", f"{count:,} document{'s' * (count != 1)}{right}", ""

    def _encoder(self, model: catalogue.EncoderModel) -> Finding:
        if self._encoders.is_ready(model):
            return "ok", model.name, ""
        detail = f"{model.name} is fetched on first use ({model.download_megabytes} MB)"
        return "note", detail, "To work offline, run `research doctor --fetch` first."

    def _ollama_embedder(self) -> Finding:
        server, name = Ollama(self._settings, self._door), self._settings.embed_model or ""
        try:
            server.card(name, "embedding")
        except Fault as fault:
            raise server.explained(fault, None) from fault
        return "ok", f"{name}, in {server}", ""

    def _chat_model(self, name: str | None) -> Finding:
        said: list[Event] = []
        with replace(current_call(), report=Reporter(said.append)).active():
            model = ChatModels(self._settings, self._door).choose(name)
        if model:
            return "ok", f"{model.name}, with a window of {model.context_tokens:,} tokens", ""
        why = next(event for event in said if isinstance(event, Noted | Warned))
        return _told("note" if isinstance(why, Noted) else "fail", why.message[0].lower() + why.message[1:])

    def _vision_model(self) -> Finding:
        if not (name := self._settings.vision_model):
            return "note", "none is set", "For charts, diagrams and poor scans, set RESEARCHER_VISION_MODEL."
        server = VisionModel(name, self._settings, self._door).server
        doubt = "" if isinstance(server, Ollama) else "That server doesn't say whether it takes images."
        return "ok", f"{name}, in {server}", doubt

    def _web(self) -> Finding:
        settings = self._settings
        if settings.offline or settings.web == "never":
            return "ok", "turned off by the settings", ""
        if not (chain := providers(settings)):
            return "note", "no provider in WEB_PROVIDERS is set up", "Set TAVILY_API_KEY or SEARXNG_URL."
        order = ", then ".join(provider.title for provider in chain)
        if order == "DuckDuckGo":
            return (
                "ok",
                order,
                "It blocks busy users. TAVILY_API_KEY or SEARXNG_URL gives a steadier provider.",
            )
        return "ok", order, ""

    def _database(self, path: str) -> Finding:
        if (self._settings.home / Path(path).expanduser()).is_file():
            return "ok", "found", ""
        return "fail", "there is no such file", "Correct `databases` in the settings."

    def _mcp_server(self, name: str) -> Finding:
        server = self._settings.mcp_servers[name]
        if not (server.command and shutil.which(server.command[0])):
            return (
                "fail",
                "its command was not found",
                f"Correct `mcp_servers.{name}.command` in the settings.",
            )
        return "ok", f"may call {', '.join(server.tools) or 'no tool'}", ""


def _checked(name: str, check: Callable[[], Finding]) -> Check:
    try:
        return Check(name, *check())
    except Cancelled:
        raise
    except ResearcherError as error:
        return Check(name, *_told("note" if isinstance(error, LeftOut) else "fail", str(error)))


def _told(state: State, message: str) -> Finding:
    """Each of our messages is a cause, then a fix."""
    cause, _, fix = message.partition(". ")
    return state, cause, fix


def _network() -> Finding:
    """How the internet would be reached. Nothing is sent."""
    hub = "https://huggingface.co"
    try:
        proxy, _ = proxy_for(hub), certificates(hub)
    except Fault as fault:
        return "fail", f"servers on the internet {fault}", fault.fix
    way = f"through the proxy at {shown(proxy)}" if proxy else "no proxy"
    roots = named_roots()
    return "ok", f"{way}; trusts the system's certificates{f' and {roots[1]}' if roots else ''}", ""


def _extra(extra: str) -> Finding:
    module, purpose = _EXTRAS[extra]
    if find_spec(module):
        return "ok", "installed", ""
    return "note", "not installed", f"For {purpose}, run `pip install 'researcher[{extra}]'`."
