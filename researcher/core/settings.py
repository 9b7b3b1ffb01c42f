"""Every setting, with its default. They are read once and passed in."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from researcher.core.results import Tier

Consent = Literal["auto", "ask", "never"]
Provider = Literal["tavily", "searxng", "duckduckgo"]
Count = Annotated[int, Meta(ge=1)]
Seconds = Annotated[float, Meta(gt=0)]


@dataclass(frozen=True, slots=True)
class CollectionSettings:
    web: Consent | None = None


@dataclass(frozen=True, slots=True)
class SpecialistSettings:
    enabled: bool = True
    model: str | None = None


@dataclass(frozen=True, slots=True)
class McpServer:
    command: tuple[str, ...]
    tools: tuple[str, ...]  # only these are ever called
    description: str = ""
    local: bool = False  # nothing that it is given leaves the machine
    env: dict[str, str] = field(default_factory=dict, repr=False)


@dataclass(frozen=True, slots=True)
class Price:
    """The cost of a million tokens."""

    prompt: float = 0.0
    output: float = 0.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    home: Path
    cache: Path  # downloaded and built models
    offline: bool = False
    history: bool = True
    collection: str | None = None
    token: str | None = field(default=None, repr=False)  # what a script sends to `research serve`
    database_url: str | None = field(default=None, repr=False)  # of the team's Postgres
    database_lease: Annotated[float, Meta(ge=1)] = (
        60.0  # seconds until a silent indexer's work goes to others
    )

    embed_model: str | None = None
    chunk_size: Annotated[int, Meta(ge=100)] = 1000
    chunk_overlap: Annotated[int, Meta(ge=0)] = 200
    read_timeout: Seconds = 120.0  # for a file, and as long again for each of its megabytes
    encoding: str | None = None  # of text that declares none; otherwise it is detected
    vision_model: str | None = None  # reads the pages that are pictures
    top_k: Count = 8
    search_type: Literal["mmr", "similarity"] = "mmr"
    router: Literal["classifier", "llm"] = "classifier"

    llm_model: str | None = None
    tiers: dict[Tier, str] = field(default_factory=dict)
    prices: dict[str, Price] = field(default_factory=dict)
    ollama_host: str = "127.0.0.1:11434"
    openai_url: str | None = None  # an OpenAI-compatible server, used for chat in place of Ollama
    openai_key: str | None = field(default=None, repr=False)
    allow_remote_model: bool = False
    context_tokens: Annotated[int, Meta(ge=1024)] = 4096
    evidence_chars: Annotated[int, Meta(ge=500)] = 4000  # what a chat model is given to read
    model_timeout: Seconds = 180.0

    web: Consent = "auto"
    web_max_results: Count = 5
    web_providers: tuple[Provider, ...] | None = None
    tavily_api_key: str | None = field(default=None, repr=False)
    tavily_api_url: str | None = None
    searxng_url: str | None = None
    search_timeout: Seconds = 10.0
    page_timeout: Seconds = 8.0
    allow_page_hosts: tuple[str, ...] = ()  # hosts whose pages are fetched though they are not public
    private_terms: tuple[str, ...] = ()
    public_terms: tuple[str, ...] = ()

    collections: dict[str, CollectionSettings] = field(default_factory=dict)
    specialists: dict[str, SpecialistSettings] = field(default_factory=dict)
    specialist_timeout: Seconds = 300.0
    plugins: tuple[str, ...] = ()
    databases: tuple[str, ...] = ()  # SQLite files that the tables specialist may read
    mcp_servers: dict[str, McpServer] = field(default_factory=dict)
    deep_steps: Count = 8
    deep_seconds: Seconds = 600.0
