"""`research history` and `research recheck`."""

import re
from dataclasses import asdict
from itertools import islice
from typing import Annotated, Any

from typer import Argument, Exit, Option

from researcher.api.recheck import state_of
from researcher.api.researcher import resources_of
from researcher.cli.answers import show_answer
from researcher.cli.commands import NOTHING_FOUND
from researcher.cli.console import citation, out, out_json, out_table, say
from researcher.cli.options import AsJson, Home, Offline, Quotes, Since, open_researcher, open_resources
from researcher.core.json_forms import answer_json, source_json
from researcher.core.requests import checked_date
from researcher.core.runs import StoredRun
from researcher.language.words import content_terms

RunId = Annotated[str, Argument(metavar="RUN", help="Its id, the start of it, or last.")]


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
    with open_resources(home) as resources:
        if reopened := bool(re.fullmatch(r"last|[0-9a-f]{6,10}", text)):
            runs = [resources.history.get(text)]
        else:
            runs = list(
                islice(resources.history.runs(content_terms(text), str(checked_date(since) or "")), limit)
            )
    if as_json:
        for run in runs:
            out_json(answer_json(run.answer) | {"at": run.at, "thread": run.options.thread})
    elif reopened:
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
    with open_researcher(home, offline=offline) as researcher:
        resources = resources_of(researcher)
        then = resources.history.get(run)
        for name in {source.collection for source in then.answer.sources} & set(researcher.collections()):
            researcher.index(collection=name)
        states = [state_of(resources, source) for source in then.answer.sources]
        again: dict[str, Any] = asdict(then.options) | {
            "thread": None,
            "review": False,
            "quotes": quotes or then.options.quotes,
        }
        if then.answer.resolved_question:  # it may hold words of an earlier answer, which never leave
            again["web"] = "never"
        now = researcher.ask(then.answer.resolved_question or then.answer.question, **again)
    if as_json:
        cited = [
            source_json(s) | {"state": state} for s, state in zip(then.answer.sources, states, strict=True)
        ]
        changed = bool({"changed", "gone"} & set(states))
        out_json(
            answer_json(now) | {"earlier_run": then.answer.run, "earlier_sources": cited, "changed": changed}
        )
        return
    out(f"Cited on {then.at[:10]}:" if states else f"Nothing was cited on {then.at[:10]}.", "bold")
    for source, state in zip(then.answer.sources, states, strict=True):
        out(
            f"{state}: {citation(source)}", None if state == "unchanged" else "yellow", indent="  ", hang="  "
        )
    out(f"\nThe answer now{' is the same' if now.answer == then.answer.answer else ''}:", "bold")
    show_answer(now)


def _reopen(run: StoredRun) -> None:
    out(f"{run.answer.question}  ({run.at[:10]}, {run.answer.route}, {run.answer.status})", "bold")
    show_answer(run.answer)
    for n, source in enumerate(run.answer.sources, 1):
        out(f"\n[{n}] {source.text}", hang="    ")
    if run.answer.status == "paused":
        say(f"To go on, run `research resume {run.answer.run}`.")
