"""`research insights`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from researcher.cli.console import citation, counted, out, out_json, say
from researcher.cli.opening import opened_live
from researcher.cli.options import AsJson, AsOf, Collections, Home
from researcher.core.json_forms import record_json


def insights(
    collections: Collections = None,
    calendar: Annotated[
        Path | None, Option("--out", metavar="FILE", help="Write the dates ahead as an .ics calendar.")
    ] = None,
    as_of: AsOf = None,
    as_json: AsJson = False,
    home: Home = None,
) -> None:
    """Documents that disagree, dates coming up, clauses that were replaced, and documents that
    are missing.
    """
    with opened_live(home) as (service, call):
        chosen, found = (
            service.collections_in_play(call, collections),
            service.insights(call, collections, as_of, calendar),
        )
    for insight in found:
        if as_json:
            out_json(record_json(insight))
            continue
        out(insight.summary, "bold")
        for step in insight.working:
            out(step, indent="  ")
        for source in insight.sources:
            out(source.text, indent="  ")
            out(citation(source, with_collection=len(chosen) > 1), "dim", indent="    ")
        out()
    if not found:
        say("Nothing stands out." if chosen else "Nothing is indexed yet. Run `index FOLDER`.")
    if calendar:
        say(f"Saved {counted(sum(each.kind == 'upcoming' for each in found), 'date')} to {calendar}", "dim")
