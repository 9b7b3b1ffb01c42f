"""Tavily, which needs a key."""

import io
import json
from typing import Any

import msgspec
import requests
from requests.adapters import BaseAdapter
from tavily import TavilyClient

from researcher.core.settings import Settings
from researcher.net.deadline import Deadline
from researcher.net.faults import as_faults
from researcher.net.http import request_json
from researcher.net.keys import checked_key
from researcher.web.providers.hit import Hit, Result, hits_of

_MOST_RESULTS = 20  # more is a 400


def search(query: str, url: str, settings: Settings, deadline: Deadline) -> list[Hit]:
    key = checked_key(settings.tavily_api_key or "", "TAVILY_API_KEY")
    with as_faults(), requests.Session() as session:
        session.trust_env = False
        client = TavilyClient(key, api_base_url=url, session=session)
        session.adapters.clear()
        session.mount("", _OurHttp(deadline, session.proxies.get(url.partition(":")[0])))
        reply = client.search(query, max_results=min(settings.web_max_results, _MOST_RESULTS))
        return hits_of(msgspec.convert(reply["results"], list[Result]))


class _OurHttp(BaseAdapter):
    """The client words the request, and we send it, with the limits, proxy and certificates of any other."""

    def __init__(self, deadline: Deadline, proxy: str | None) -> None:
        self._deadline, self._proxy = deadline, proxy

    def send(self, request: requests.PreparedRequest, *_: Any, **__: Any) -> requests.Response:
        sent = {"content": request.body, "headers": dict(request.headers)}
        reply = request_json("POST", str(request.url), dict, self._deadline, self._proxy, **sent)
        response = requests.Response()
        response.status_code, response.raw = 200, io.BytesIO(json.dumps(reply).encode())
        return response

    def close(self) -> None:
        """Nothing is kept open."""
