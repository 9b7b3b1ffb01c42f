"""DuckDuckGo, which needs no set-up.

Its engine in ddgs is used directly. `DDGS.text` gives one error for "blocked" and "no hits", and may turn
to other engines that the user never chose.
"""

import math
import os

from ddgs.engines.duckduckgo import Duckduckgo

from researcher.core.settings import Settings
from researcher.net.deadline import Deadline
from researcher.net.faults import status_fault, unreadable
from researcher.net.retries import with_retries
from researcher.web.providers.hit import Hit


def search(query: str, url: str, settings: Settings, deadline: Deadline) -> list[Hit]:
    def attempt() -> list[Hit]:
        engine = Duckduckgo(proxy=os.environ.get("DDGS_PROXY"), timeout=math.ceil(deadline.left))
        form = engine.build_payload(query, region="wt-wt", safesearch="moderate", timelimit=None)
        response = engine.http_client.post(engine.search_url, data=form)
        if response.status_code != 200:
            raise status_fault(response.status_code)
        results = engine.post_extract_results(engine.extract_results(response.text))
        if not results and "<html" not in response.text.lower():
            raise unreadable()
        return [Hit(result.href, result.title, result.body) for result in results]

    return with_retries(lambda: deadline.call(attempt), deadline)
