"""Tavily, which needs a key."""

from typing import Any

import msgspec
import requests
from tavily import TavilyClient

from researcher.core.settings import Settings
from researcher.net.addresses import is_loopback
from researcher.net.deadline import Deadline
from researcher.net.faults import status_fault
from researcher.net.http import error_text
from researcher.net.keys import checked_key
from researcher.net.retries import with_retries
from researcher.web.providers.hit import Hit

_MOST_RESULTS = 20  # more is a 400


def search(query: str, url: str, settings: Settings, deadline: Deadline) -> list[Hit]:
    key = checked_key(settings.tavily_api_key or "", "TAVILY_API_KEY")

    def attempt() -> list[Hit]:
        with requests.Session() as session:
            client = TavilyClient(key, api_base_url=url, session=session)
            session.hooks["response"].append(_check_status)
            if is_loopback(url):
                session.trust_env, session.proxies = False, {}
            count = min(settings.web_max_results, _MOST_RESULTS)
            reply = client.search(query, max_results=count, timeout=deadline.left)
            return msgspec.convert(reply["results"], list[Hit])

    return with_retries(lambda: deadline.call(attempt), deadline)


def _check_status(response: requests.Response, **_: Any) -> None:
    """Ahead of the client, whose errors lose the status, and which would follow a redirect."""
    if response.status_code != 200:
        raise status_fault(response.status_code, error_text(response.content), response.headers)
