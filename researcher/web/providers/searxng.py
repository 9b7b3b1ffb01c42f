"""A SearXNG server of the user's choice."""

import re
from dataclasses import dataclass, field

from researcher.core.settings import Settings
from researcher.net.deadline import Deadline
from researcher.net.faults import Fault
from researcher.net.http import request_json
from researcher.web.providers.hit import Hit, Result, hits_of

# SearXNG takes a word that starts with one of these as a command, and "!!" redirects off-site.
_COMMAND_MARKS = re.compile(r"(?<!\S)[!:<]+")
# Its limiter turns away a request that lacks any of these, or that names a library as its agent.
_HEADERS = {
    "Accept": "application/json, text/html",
    "Accept-Language": "en, *;q=0.5",
    "User-Agent": "Mozilla/5.0 (compatible; researcher)",
}


@dataclass(frozen=True, slots=True)
class _Reply:
    results: list[Result]
    unresponsive_engines: list[list[str]] = field(default_factory=list)


def search(query: str, url: str, settings: Settings, deadline: Deadline) -> list[Hit]:
    params = {"q": _COMMAND_MARKS.sub("", query), "format": "json"}
    address = f"{url.removesuffix('/search')}/search"
    reply = request_json("GET", address, _Reply, deadline, params=params, headers=_HEADERS)
    if not (hits := hits_of(reply.results)) and reply.unresponsive_engines:
        failures = ", ".join(": ".join(engine) for engine in reply.unresponsive_engines[:3])
        raise Fault("refused", f"is blocked by its engines, or cannot reach them ({failures})")
    return hits
