"""The text of each hit: its page's article where that can be had, and else what the provider gave."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from researcher.core.document import Paragraph, Table
from researcher.core.events import Reporter
from researcher.core.settings import Settings
from researcher.ingest.readers.grids.tables import make_table
from researcher.ingest.readers.html import article_blocks
from researcher.ingest.structure.flat_text import table_text
from researcher.net.addresses import shown
from researcher.net.deadline import Deadline, Pending
from researcher.net.door import Door
from researcher.net.faults import Fault
from researcher.net.page_fetching import MOST_BYTES, Fetched, fetch_page
from researcher.net.surrogates import mended
from researcher.web.providers.hit import Hit


@dataclass(frozen=True, slots=True)
class Page:
    url: str
    title: str
    blocks: Sequence[Paragraph | Table]
    note: str | None = None  # why the text is not the whole page's

    @property
    def text(self) -> str:
        return "\n\n".join(table_text(b) if isinstance(b, Table) else b.text for b in self.blocks)


def read_pages(hits: Sequence[Hit], settings: Settings, door: Door, report: Reporter) -> dict[str, Page]:
    """By the hit's URL, all fetched at once. A hit with no text of either kind is left out."""
    with report.step("pages", f"{len(hits)} to fetch"):
        deadline = Deadline(settings.page_timeout)
        fetches = [deadline.start(partial(fetch_page, hit.url, settings, door, deadline)) for hit in hits]
        pages = {hit.url: _page(hit, fetch) for hit, fetch in zip(hits, fetches, strict=True)}
    return {url: page for url, page in pages.items() if page.blocks}


def _page(hit: Hit, fetch: Pending[Fetched]) -> Page:
    url = "%20".join(shown(hit.url).split())
    title = " ".join((hit.title or "").split())[:200] or url
    excerpt = Page(url, title, list(_plain_blocks(hit.content or "")))
    try:
        fetched = fetch.result()
        cut = f"only the first {MOST_BYTES // 10**6} MB of the page were read"
        page = Page(url, title, _blocks(fetched), cut if len(fetched.data) == MOST_BYTES else None)
        # Less than the excerpt means a consent wall, or a page that scripts fill in.
        if len(page.text) >= len(excerpt.text):
            return page
        cause = "has little text"
    except Fault as fault:
        cause = f"{fault}. {fault.fix[:-1]}" if fault.fix else str(fault)
    return Page(url, title, excerpt.blocks, f"the search engine's excerpt, as the page {cause}")


def _blocks(fetched: Fetched) -> list[Paragraph | Table]:
    if fetched.is_html:
        return article_blocks(fetched.data, fetched.charset)
    try:
        text = fetched.data.decode(fetched.charset or "utf-8", "replace")
    except (LookupError, ValueError):
        text = fetched.data.decode("utf-8", "replace")
    return list(_plain_blocks(mended(text)))


def _plain_blocks(text: str) -> Iterator[Paragraph | Table]:
    """A paragraph to a line, but for Markdown's tables, which is how providers give a page's."""
    stripped = map(str.strip, text.splitlines())
    for are_rows, lines in groupby(stripped, lambda line: line[:1] == line[-1:] == "|"):
        if are_rows:
            rows = make_table(line[1:-1].split("|") for line in lines if line.strip("|-: "))
            yield from (block if isinstance(block, Table) else Paragraph(block.text) for block in rows)
        else:
            yield from map(Paragraph, filter(None, lines))
