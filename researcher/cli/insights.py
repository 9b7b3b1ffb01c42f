"""`research insights`."""

from datetime import date

from researcher.cli.console import citation, out, out_json, say
from researcher.cli.options import AsJson, AsOf, Collections, Home, open_resources
from researcher.core.json_forms import SCHEMA, source_json
from researcher.core.requests import checked_date
from researcher.knowledge.insights import find_insights


def insights(
    collections: Collections = None, as_of: AsOf = None, as_json: AsJson = False, home: Home = None
) -> None:
    """Documents that disagree, dates coming up, clauses that were replaced, and documents that
    are missing.
    """
    with open_resources(home) as resources:
        chosen, today = (
            resources.library().for_question(collections or ()),
            checked_date(as_of) or date.today(),
        )
        found = [insight for collection in chosen for insight in find_insights(collection, today)]
    for insight in found:
        if as_json:
            fields = {"kind": insight.kind, "summary": insight.summary, "date": insight.date}
            out_json(
                {"schema": SCHEMA, **fields, "sources": [source_json(source) for source in insight.sources]}
            )
            continue
        out(insight.summary, "bold")
        for source in insight.sources:
            out(source.text, indent="  ")
            out(citation(source, with_collection=len(chosen) > 1), "dim", indent="    ")
        out()
    if not found:
        say("Nothing stands out." if chosen else "Nothing is indexed yet. Run `index FOLDER`.")
