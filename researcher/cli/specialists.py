"""`research specialists`."""

from researcher.cli.console import out_json, out_table
from researcher.cli.opening import opened
from researcher.cli.options import AsJson, Home
from researcher.core.json_forms import record_json


def specialists(as_json: AsJson = False, home: Home = None) -> None:
    """The agents that gather evidence. Settings switch each one off, or pin its model."""
    with opened(home) as (service, call):
        found = service.specialists(call)
    if as_json:
        for specialist in found:
            out_json(record_json(specialist))
        return
    rows = [
        (
            s.name,
            "off" if not s.enabled else "outside" if s.outside else "local",
            s.model or s.tier,
            s.description,
        )
        for s in found
    ]
    out_table(("name", "works", "model", "what it does"), rows)
