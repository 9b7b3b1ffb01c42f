"""`research changes`."""

from itertools import groupby

from researcher.cli.console import out, out_json, say
from researcher.cli.opening import opened
from researcher.cli.options import AsJson, Collections, Home, Since
from researcher.core.json_forms import record_json


def changes(
    since: Since = None, collections: Collections = None, as_json: AsJson = False, home: Home = None
) -> None:
    """What each indexing run added, changed or removed, with the dated facts that came with it."""
    with opened(home) as (service, call):
        log = service.changes(call, since, collections)
    for (name, episode), entries in groupby(log, lambda change: (change.collection, change.episode)):
        if not as_json:
            out(f"{episode[:16].replace('T', ' ')}  {name}", "bold")
        for change in entries:
            if as_json:
                out_json(record_json(change))
                continue
            out(f"{change.action:8}{change.file}", indent="  ", hang=" " * 8)
            if change.facts:
                out("; ".join(change.facts), "dim", indent=" " * 10)
    if not log:
        say("No changes are on record. `index` adds them.")
