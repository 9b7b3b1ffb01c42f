"""`research "QUESTION"` and `research resume`."""

import difflib
import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from researcher.cli.answers import Output, OutputTo, deliver, show_answer
from researcher.cli.batch import Line, run_lines
from researcher.cli.commands import COMMANDS, FAILURE, NOTHING_FOUND
from researcher.cli.console import out, out_json, say
from researcher.cli.index import summary_line
from researcher.cli.live import ask_user, can_prompt
from researcher.cli.opening import opened_live
from researcher.cli.options import (
    AsJson,
    AsOf,
    Batch,
    Collections,
    Continue,
    Docs,
    Home,
    Model,
    NoHistory,
    Offline,
    Quotes,
    Thread,
    Verbose,
    Web,
    Within,
)
from researcher.core.call import Call
from researcher.core.errors import UsageError
from researcher.core.json_forms import answer_json
from researcher.core.results import Answer
from researcher.service.docs_scope import DocsScope
from researcher.service.use_cases import Service

_LIKE_A_COMMAND = 0.74


def question(
    words: Annotated[list[str] | None, Argument(metavar='"QUESTION"', help="- reads it from stdin.")] = None,
    collections: Collections = None,
    docs: Docs = None,
    within: Within = None,
    route: Annotated[str | None, Option(metavar="rag|web|both|none", help="Where to look.")] = None,
    model: Model = None,
    quotes: Quotes = False,
    supported_only: Annotated[
        bool, Option("--supported-only", help="Drop sentences that have no support.")
    ] = False,
    web: Web = None,
    offline: Offline = False,
    refresh: Annotated[bool, Option("--refresh", help="Skip the web cache.")] = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show the route and the web queries, then stop.")
    ] = False,
    as_of: AsOf = None,
    thread: Thread = None,
    go_on: Continue = False,
    deep: Annotated[bool, Option("--deep", help="Research step by step, and write a report.")] = False,
    review: Annotated[bool, Option("--review", help="The same, but pause on the plan.")] = False,
    batch: Batch = None,
    as_json: AsJson = False,
    output: OutputTo = Output.cli,
    memo: Annotated[
        Path | None, Option("--out", metavar="FILE", help="Also write it as .docx, .md or .html.")
    ] = None,
    no_history: NoHistory = False,
    verbose: Verbose = False,
    home: Home = None,
) -> None:
    """Answer a question from your documents, the web or both. `research --help` lists the commands."""
    _refuse_mistyped_command(words or [])
    if docs and dry_run:
        raise UsageError("--dry-run stores nothing, so it can't index --docs. Run `index` on them first.")
    if memo and (batch or dry_run):
        raise UsageError("--out writes one answer, so it can't go with --batch or --dry-run.")
    with opened_live(home, offline=offline, verbose=verbose, no_history=no_history) as (service, call):
        if memo:
            service.check_memo(call, memo)
        scope = scoped(service, call, docs, collections, within)
        thread = service.last_thread(call) if go_on and not thread else thread
        failed = False

        def handle(line: Line) -> bool:
            nonlocal failed
            answer = service.ask(
                call,
                line.text,
                collections=scope.collections,
                within=line.globs or scope.within,
                route=route,
                model=model,
                quotes=quotes,
                web=web,
                refresh=refresh,
                dry_run=dry_run,
                as_of=line.as_of or as_of,
                supported_only=supported_only,
                thread=thread if line.thread is None else str(line.thread),
                deep=deep,
                review=review,
            )
            if batch and not as_json:
                out(f"\n> {line.text}", "bold")
            if answer.status == "paused" and can_prompt() and not as_json:
                show_answer(answer)
                approved = ask_user("Go ahead? [y/N] ").lower().startswith("y")
                answer = service.resume(call, answer.run) if approved else replace(answer, answer="")
            deliver(service, call, answer, scope.collections, output, as_json=as_json, id=line.id)
            if memo and answer.status in ("answered", "not_found"):
                service.save_memo(call, answer, memo)
                say(f"Saved to {memo}", "dim")
            if answer.status == "paused":
                say(f"Paused. To approve the plan, run `research resume {answer.run}`.")
            failed |= answer.status == "error"
            return answer.status != "not_found"

        def show_error(line: Line, error: str) -> None:
            out_json(
                answer_json(Answer(run="", question=line.text[:500], status="error", error=error), line.id)
            )

        try:
            run_lines(" ".join(words) if words else None, batch, handle, show_error if as_json else None)
        except Exit as stop:
            raise Exit(FAILURE if failed else stop.exit_code) from None


def resume(
    run: Annotated[str, Argument(metavar="RUN", help="Its id, or last.")],
    as_json: AsJson = False,
    output: OutputTo = Output.cli,
    offline: Offline = False,
    verbose: Verbose = False,
    home: Home = None,
) -> None:
    """Go on with a --deep run after a pause, a Ctrl-C or a kill. No finished step is repeated."""
    with opened_live(home, offline=offline, verbose=verbose) as (service, call):
        answer = service.resume(call, run)
        deliver(service, call, answer, (), output, as_json=as_json)
    raise Exit({"not_found": NOTHING_FOUND, "error": FAILURE}.get(answer.status, 0))


def scoped(
    service: Service,
    call: Call,
    docs: list[Path] | None,
    collections: list[str] | None,
    within: list[str] | None,
) -> DocsScope:
    """Says what indexing `--docs` did."""
    scope = service.scope_to_docs(call, docs or (), collections, within)
    for summary in scope.indexed:
        if summary.added or summary.changed:
            say(summary_line(summary), "dim")
    return scope


def _refuse_mistyped_command(words: list[str]) -> None:
    """A question in quotes has spaces in it. A bare word that is near a command is taken for a slip."""
    if not words or " " in words[0] or words[0].endswith("?") or words[0] == "-":
        return
    names = [*COMMANDS, "help"]
    word = words[0].lower()
    near = [name for name in names if sorted(name) == sorted(word)] or difflib.get_close_matches(
        word, names, 1, _LIKE_A_COMMAND
    )
    if near:
        raise UsageError(
            f"there is no command {words[0]}. Did you mean `research "
            f"{near[0]}`? If it is a question, end it with ?"
        )
    if len(words) > 1 and any(os.sep in other or Path(other[:200]).exists() for other in words[1:]):
        raise UsageError(
            f"there is no command {words[0]}. `research --help` lists them; put a question in quotes."
        )
