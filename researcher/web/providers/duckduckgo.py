"""DuckDuckGo, which needs no set-up.

Its engine in ddgs is used directly. `DDGS.text` gives one error for "blocked" and "no hits", and may turn
to other engines that the user never chose.
"""

import math
import os

from ddgs.engines.duckduckgo import Duckduckgo

from researcher.core.settings import Settings
from researcher.net.bodies import limited
from researcher.net.certificates import certificates, named_roots
from researcher.net.deadline import Deadline
from researcher.net.faults import Fault, as_faults, status_fault, unreadable
from researcher.net.proxies import proxy_for
from researcher.net.retries import with_retries
from researcher.web.providers.hit import Hit

_FIX = "Wait a few minutes, or set TAVILY_API_KEY or SEARXNG_URL for a steadier provider."


def search(query: str, url: str, settings: Settings, deadline: Deadline) -> list[Hit]:
    proxy = proxy_for(Duckduckgo.search_url, os.environ.get("DDGS_PROXY"))
    certificates(Duckduckgo.search_url)  # which says so if the file of roots is wrong
    roots = named_roots()

    def attempt() -> list[Hit]:
        with as_faults(proxy):
            engine = Duckduckgo(proxy, math.ceil(deadline.left), verify=roots[1] if roots else True)
            form = engine.build_payload(query, region="wt-wt", safesearch="moderate", timelimit=None)
            with engine.http_client.client.post(engine.search_url, data=form, stream=True) as response:
                if response.status_code not in (200, 202):
                    raise status_fault(response.status_code)
                page = b"".join(limited(response.iter_bytes())).decode(errors="replace")
        if page.strip() and engine.extract_tree(page).xpath("//*[@id='challenge-form']"):
            raise Fault("refused", "has blocked the search with a CAPTCHA", fix=_FIX)
        if response.status_code != 200:
            raise status_fault(response.status_code)
        results = engine.post_extract_results(engine.extract_results(page))
        if not results and "<html" not in page.lower():
            raise unreadable()
        return [Hit(result.href, result.title, result.body) for result in results]

    return with_retries(lambda: deadline.call(attempt), deadline)
