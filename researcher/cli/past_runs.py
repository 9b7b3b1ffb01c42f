"""`research history`, `research recheck` and `research threads`."""

from typing import Annotated

from typer import Argument, Exit, Option

from researcher.cli.answers import show_answer
from researcher.cli.commands import NOTHING_FOUND
from researcher.cli.console import citation, out, out_json, out_table, say
from researcher.cli.opening import opened, opened_live
from researcher.cli.options import AsJson, Home, Offline, Quotes, RunId, Since
from researcher.core.json_forms import recheck_json, record_json, run_json
from researcher.core.runs import StoredRun


def history(
    wanted: Annotated[list[str] | None, Argument(metavar="[RUN|WORDS]")] = None,
    limit: Annotated[int, Option("-n", metavar="N", min=1, help="How many to list.")] = 20,
    since: Since = None,
    as_json: AsJson = False,
    home: Home = None,
) -> None:
    """List past runs, search them by words, or reopen one with its evidence.

    \b
      research history notice period
      research history last
    """
    text = " ".join(wanted or [])
    with opened(home) as (service, call):
        recalled = service.history(call, text, limit, since)
    runs = recalled.runs
    if as_json:
        for run in runs:
            out_json(run_json(run))
    elif recalled.by_name:
        _reopen(runs[0])
    elif runs:
        rows = [
            (r.answer.run, r.at[:16].replace("T", " "), r.answer.status, r.answer.question[:200])
            for r in runs
        ]
        out_table(("run", "when", "status", "question"), rows)
    if not runs:
        say("No past run fits." if text else "There are no runs yet. Ask a question first.")
        raise Exit(NOTHING_FOUND if text else 0)


def recheck(
    run: RunId, quotes: Quotes = False, as_json: AsJson = False, offline: Offline = False, home: Home = None
) -> None:
    """Say whether the text that a run cited has changed since, and answer its question again."""
    with opened_live(home, offline=offline) as (service, call):
        rechecked = service.recheck(call, run, quotes=quotes)
    if as_json:
        out_json(recheck_json(rechecked))
        return
    then, states, now = rechecked.then, rechecked.states, rechecked.now
    out(f"Cited on {then.at[:10]}:" if states else f"Nothing was cited on {then.at[:10]}.", "bold")
    for source, state in zip(then.answer.sources, states, strict=True):
        out(
            f"{state}: {citation(source)}", None if state == "unchanged" else "yellow", indent="  ", hang="  "
        )
    out(f"\nThe answer now{' is the same' if now.answer == then.answer.answer else ''}:", "bold")
    show_answer(now)


def threads(
    delete: Annotated[str | None, Option(metavar="NAME", help="Delete this one, with its runs.")] = None,
    as_json: AsJson = False,
    home: Home = None,
) -> None:
    """List the conversations, or delete one. --thread NAME goes on with one."""
    with opened(home) as (service, call):
        if delete is not None:
            service.delete_thread(call, delete)
            out(f"Deleted {delete}.")
            return
        known = service.threads(call)
    if as_json:
        for thread in known:
            out_json(record_json(thread))
    elif known:
        rows = [(t.name, t.at[:16].replace("T", " "), t.turns, t.question) for t in known]
        out_table(("thread", "last used", "turns", "last question"), rows)
    else:
        say("There are no conversations yet. Start one with `research ask`.")


def _reopen(run: StoredRun) -> None:
    out(f"{run.answer.question}  ({run.at[:10]}, {run.answer.route}, {run.answer.status})", "bold")
    show_answer(run.answer)
    for n, source in enumerate(run.answer.sources, 1):
        out(f"\n[{n}] {source.text}", hang="    ")
    if run.answer.status == "paused":
        say(f"To go on, run `research resume {run.answer.run}`.")
