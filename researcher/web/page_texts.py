"""The text of each hit: its page's article where that can be had, and else what the provider gave."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from researcher.core.events import Reporter
from researcher.core.settings import Settings
from researcher.ingest.readers.html import article_text
from researcher.net.addresses import shown
from researcher.net.deadline import Deadline, Pending
from researcher.net.door import Door
from researcher.net.faults import Fault
from researcher.net.page_fetching import Fetched, fetch_page
from researcher.web.providers.hit import Hit


@dataclass(frozen=True, slots=True)
class Page:
    url: str
    title: str
    text: str
    note: str | None = None  # why the text is only the provider's


def read_pages(hits: Sequence[Hit], settings: Settings, door: Door, report: Reporter) -> dict[str, Page]:
    """By the hit's URL, all fetched at once. A hit with no text of either kind is left out."""
    with report.step("pages", f"{len(hits)} to fetch"):
        deadline = Deadline(settings.page_timeout)
        fetches = [deadline.start(partial(fetch_page, hit.url, settings, door, deadline)) for hit in hits]
        pages = {hit.url: _page(hit, fetch) for hit, fetch in zip(hits, fetches, strict=True)}
    return {url: page for url, page in pages.items() if page.text}


def _page(hit: Hit, fetch: Pending[Fetched]) -> Page:
    url = "%20".join(shown(hit.url).split())
    title, excerpt = " ".join((hit.title or "").split())[:200] or url, (hit.content or "").strip()
    try:
        text = _text(fetch.result()).strip()
        # Less than the excerpt means a consent wall, or a page that scripts fill in.
        if len(text) >= len(excerpt):
            return Page(url, title, text)
        cause = "has little text"
    except Fault as fault:
        cause = str(fault)
    return Page(url, title, excerpt, f"the search engine's excerpt, as the page {cause}")


def _text(fetched: Fetched) -> str:
    if fetched.is_html:
        return article_text(fetched.data, fetched.charset)
    try:
        return fetched.data.decode(fetched.charset or "utf-8", "replace")
    except (LookupError, ValueError):
        return fetched.data.decode("utf-8", "replace")
