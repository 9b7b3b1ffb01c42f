"""`research insights`."""

from researcher.cli.console import citation, out, out_json, say
from researcher.cli.opening import opened
from researcher.cli.options import AsJson, AsOf, Collections, Home
from researcher.core.json_forms import record_json


def insights(
    collections: Collections = None, as_of: AsOf = None, as_json: AsJson = False, home: Home = None
) -> None:
    """Documents that disagree, dates coming up, clauses that were replaced, and documents that
    are missing.
    """
    with opened(home) as (service, call):
        chosen, found = (
            service.collections_in_play(call, collections),
            service.insights(call, collections, as_of),
        )
    for insight in found:
        if as_json:
            out_json(record_json(insight))
            continue
        out(insight.summary, "bold")
        for source in insight.sources:
            out(source.text, indent="  ")
            out(citation(source, with_collection=len(chosen) > 1), "dim", indent="    ")
        out()
    if not found:
        say("Nothing stands out." if chosen else "Nothing is indexed yet. Run `index FOLDER`.")
