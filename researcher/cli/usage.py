"""`research trace` and `research usage`."""

from researcher.cli.console import counted, out, out_json, out_table
from researcher.cli.live import tree_lines
from researcher.cli.opening import opened
from researcher.cli.options import AsJson, Home, RunId, Since
from researcher.core.json_forms import record_json, trace_json


def trace(run: RunId = "last", as_json: AsJson = False, home: Home = None) -> None:
    """Draw the steps of a run, each under its parent, with its time."""
    with opened(home) as (service, call):
        stored = service.past_run(call, run)
    answer = stored.answer
    if as_json:
        out_json(trace_json(stored))
        return
    out(f"{answer.question}  ({answer.route}, {answer.status}, {answer.usage.seconds:.2f} s)", "bold")
    print("\n".join(tree_lines(stored.steps)))


def usage(since: Since = None, as_json: AsJson = False, home: Home = None) -> None:
    """Calls, tokens, time and cost by model and specialist, and the share of refusals and
    supported sentences.
    """
    with opened(home) as (service, call):
        summary = service.usage(call, since)
    if as_json:
        out_json(record_json(summary))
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
