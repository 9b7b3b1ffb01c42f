"""`research changes`."""

from dataclasses import asdict
from itertools import groupby

from researcher.cli.console import out, out_json, say
from researcher.cli.options import AsJson, Collections, Home, Since, open_resources
from researcher.core.json_forms import SCHEMA
from researcher.core.requests import checked_date


def changes(
    since: Since = None, collections: Collections = None, as_json: AsJson = False, home: Home = None
) -> None:
    """What each indexing run added, changed or removed, with the dated facts that came with it."""
    with open_resources(home) as resources:
        log = [
            (collection.name, change)
            for collection in resources.library().for_question(collections or ())
            for change in collection.store.changes(str(checked_date(since) or ""))
        ]
    for (name, episode), entries in groupby(log, lambda entry: (entry[0], entry[1].episode)):
        if not as_json:
            out(f"{episode[:16].replace('T', ' ')}  {name}", "bold")
        for _, change in entries:
            if as_json:
                out_json({"schema": SCHEMA, "collection": name, **asdict(change)})
                continue
            out(f"{change.action:8}{change.file}", indent="  ", hang=" " * 8)
            if change.facts:
                out("; ".join(change.facts), "dim", indent=" " * 10)
    if not log:
        say("No changes are on record. `index` adds them.")
