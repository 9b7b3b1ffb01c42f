"""Ask each provider in turn until one has hits, and say why the others had none."""

import importlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from researcher.core.call import current_call
from researcher.core.errors import UsageError, WebError
from researcher.core.events import Reporter
from researcher.core.settings import Provider, Settings
from researcher.net.addresses import is_web_address
from researcher.net.deadline import Deadline
from researcher.net.door import Door
from researcher.net.faults import Fault
from researcher.net.keys import redacted
from researcher.web.providers.hit import Hit

_MOST_QUERY_CHARS = 400  # Tavily's limit
_BLOCKS = (202, 403, 418, 429)


@dataclass(frozen=True, slots=True)
class SearchProvider:
    name: Provider
    title: str
    url: str
    fix: str
    meanings: dict[int, tuple[str, str]] = field(default_factory=dict)  # a status: its cause, and its fix

    def search(self, query: str, settings: Settings) -> list[Hit]:
        if not is_web_address(self.url):
            raise UsageError(f"the address of {self.title} is not an http or https URL. {self.fix}")
        module = importlib.import_module(f"researcher.web.providers.{self.name}")
        hits: list[Hit] = module.search(query, self.url, settings, Deadline(settings.search_timeout))
        return [hit for hit in hits if is_web_address(hit.url)][: settings.web_max_results]

    def explained(self, fault: Fault) -> str:
        blocked = "has blocked or rate-limited the search", "Wait a few minutes, or set up another provider."
        if meaning := self.meanings.get(fault.status, blocked if fault.status in _BLOCKS else None):
            return f"{self.title} {meaning[0]} (HTTP {fault.status}). {meaning[1]}"
        return f"{self.title} {fault}. {fault.fix or self.fix}"


def providers(settings: Settings) -> list[SearchProvider]:
    """Those that are set up, in the order that they are tried."""
    bad_key = "rejected the key", "Check TAVILY_API_KEY."
    used_up = "says that the key's plan is used up", "Raise its limit, or set up another provider."
    no_json = "has blocked the search", "Add `json` to `search.formats` in its settings.yml."
    limiter = (
        "has blocked or rate-limited the search",
        "Its limiter allows scripts four searches an hour: add this machine to `pass_ip` in its "
        "limiter.toml, or turn `server.limiter` off.",
    )
    known = [
        SearchProvider(
            "tavily",
            "Tavily",
            (settings.tavily_api_url or "https://api.tavily.com").rstrip("/"),
            "Check the network, and TAVILY_API_URL if it is set.",
            {401: bad_key, 432: used_up, 433: used_up},
        ),
        SearchProvider(
            "searxng",
            "SearXNG",
            (settings.searxng_url or "").rstrip("/"),
            "Check SEARXNG_URL and that server.",
            {403: no_json, 429: limiter},
        ),
        SearchProvider(
            "duckduckgo",
            "DuckDuckGo",
            "https://html.duckduckgo.com",
            "Check the network, or set TAVILY_API_KEY or SEARXNG_URL.",
        ),
    ]
    set_up = {"tavily": settings.tavily_api_key, "searxng": settings.searxng_url, "duckduckgo": True}
    # Whoever runs a SearXNG server doesn't want queries to go to DuckDuckGo unasked.
    usual: tuple[Provider, ...] = ("tavily", "searxng" if settings.searxng_url else "duckduckgo")
    order = usual if settings.web_providers is None else dict.fromkeys(settings.web_providers)
    return [each for name in order for each in known if each.name == name and set_up[name]]


def search_web(
    queries: Sequence[str], settings: Settings, door: Door, report: Reporter
) -> dict[str, list[Hit]]:
    """The hits of each query that a provider answered. `WebError` if that is none of them."""
    working = providers(settings)
    if not working:
        raise WebError(
            "no search provider in WEB_PROVIDERS is set up. "
            "Set TAVILY_API_KEY or SEARXNG_URL, or add duckduckgo to that list."
        )
    found: dict[str, list[Hit]] = {}
    failures: list[str] = []
    for query in dict.fromkeys(queries):
        sent = query[:_MOST_QUERY_CHARS]
        for provider in list(working):
            door.permit("search", provider.url, sent)
            try:
                with report.step(provider.title, sent), replace(current_call(), report=report).active():
                    found[query] = provider.search(sent, settings)
            except (Fault, UsageError) as error:
                cause = provider.explained(error) if isinstance(error, Fault) else str(error)
                failures.append(redacted(cause, settings))
                working.remove(provider)  # the next query would only wait for the same failure
            if found.get(query):
                break
    if failures and not found:
        raise WebError(" ".join(failures))
    for failure in failures:
        report.warn(failure)
    for query in (query for query, hits in found.items() if not hits):
        report.warn(f'the web search had no hits for "{query}". Try other words.')
    return found
