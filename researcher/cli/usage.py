"""`research trace` and `research usage`."""

from dataclasses import asdict

from researcher.api.usage import summarise
from researcher.cli.console import counted, out, out_json, out_table
from researcher.cli.history import RunId
from researcher.cli.live import tree_lines
from researcher.cli.options import AsJson, Home, Since, open_resources
from researcher.core.json_forms import SCHEMA
from researcher.core.requests import checked_date


def trace(run: RunId = "last", as_json: AsJson = False, home: Home = None) -> None:
    """Draw the steps of a run, each under its parent, with its time."""
    with open_resources(home) as resources:
        stored = resources.history.get(run)
    answer = stored.answer
    if as_json:
        out_json({"schema": SCHEMA, "run": answer.run, "steps": [asdict(step) for step in stored.steps]})
        return
    out(f"{answer.question}  ({answer.route}, {answer.status}, {answer.usage.seconds:.2f} s)", "bold")
    print("\n".join(tree_lines(stored.steps)))


def usage(since: Since = None, as_json: AsJson = False, home: Home = None) -> None:
    """Calls, tokens, time and cost by model and specialist, and the share of refusals and
    supported sentences.
    """
    with open_resources(home) as resources:
        summary = summarise(
            resources.history.runs(since=str(checked_date(since) or "")), resources.settings.prices
        )
    if as_json:
        out_json({"schema": SCHEMA, **asdict(summary)})
        return
    shares = {"found nothing": summary.refused, "of written sentences were supported": summary.supported}
    out(
        "; ".join(
            [
                counted(summary.runs, "run"),
                *(f"{x:.0%} {what}" for what, x in shares.items() if x is not None),
            ]
        )
        + "."
    )
    for name, totals in (("model", summary.models), ("specialist or step", summary.specialists)):
        rows = [
            (
                key,
                t.calls,
                t.prompt_tokens,
                t.output_tokens,
                f"{t.seconds:.1f}",
                "" if t.cost is None else f"{t.cost:.4f}",
            )
            for key, t in totals.items()
        ]
        if rows:
            out()
            out_table((name, "calls", "tokens in", "tokens out", "seconds", "cost"), rows)
