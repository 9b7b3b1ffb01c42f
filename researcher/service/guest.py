"""What an MCP client may do. It may be a cloud model, so it reads the collections named, and nothing else."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from importlib.metadata import entry_points
from pathlib import Path

from researcher.core.call import Call
from researcher.core.errors import UsageError
from researcher.core.evidence import Evidence
from researcher.core.results import Answer, Verdict
from researcher.core.workspace import load_settings
from researcher.service.arguments import Where
from researcher.service.inventory import ListedFile
from researcher.service.use_cases import Service
from researcher.specialists.builtin import MEMORY
from researcher.specialists.mcp.servers import require_sdk
from researcher.specialists.registry import ENTRY_POINTS

_MOST_RESULTS = 50
_FILES_A_PAGE = 200


@dataclass(frozen=True, slots=True)
class FilePage:
    total: int
    files: tuple[ListedFile, ...]


class Guest:
    """An empty `within` or `as_of` was not given."""

    def __init__(self, service: Service, collections: Sequence[str], quotes: bool) -> None:
        self._service, self._collections, self._quotes = service, tuple(collections), quotes

    def search(self, call: Call, query: str, k: int, within: str, as_of: str) -> list[Evidence]:
        return self._service.search(call, query, min(max(k, 1), _MOST_RESULTS), **self._where(within, as_of))

    def ask(self, call: Call, question: str, within: str, as_of: str) -> Answer:
        return self._service.ask(
            call, question, route="rag", quotes=self._quotes, **self._where(within, as_of)
        )

    def verify(self, call: Call, claim: str, within: str, as_of: str) -> Verdict:
        return self._service.verify(call, claim, **self._where(within, as_of))

    def files(self, call: Call, offset: int) -> FilePage:
        files = self._service.files(call, self._collections)
        return FilePage(len(files), tuple(files[max(offset, 0) :][:_FILES_A_PAGE]))

    def _where(self, within: str, as_of: str) -> Where:
        return Where(collections=self._collections, within=within or None, as_of=as_of or None)


@contextmanager
def admit_guest(
    call: Call,
    home: Path | None,
    collections: Sequence[str],
    *,
    model: str | None = None,
    quotes: bool = False,
    offline: bool = False,
) -> Iterator[Guest]:
    if not collections:
        raise UsageError(
            "name each collection to serve, since the client may be a cloud model: `research mcp -c NAME`. "
            "`research list` shows them."
        )
    require_sdk()
    with call.active():
        own = load_settings(home and call.locate(home)).specialists
    unwanted = [MEMORY.name, *entry_points(group=ENTRY_POINTS).names]
    # Earlier runs, databases, plug-ins and other servers would all reach past the collections named.
    with Service(
        call,
        home,
        offline=offline or None,
        llm_model=model,
        tiers={} if model else None,
        history=False,
        web="never",
        specialists={n: asdict(each) for n, each in own.items()} | {n: {"enabled": False} for n in unwanted},
        databases=(),
        plugins=(),
        mcp_servers={},
    ) as service:
        service.collections_in_play(call, collections)  # a wrong name fails now, in plain sight
        yield Guest(service, collections, quotes)
