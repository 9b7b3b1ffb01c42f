"""`research "QUESTION"` and `research resume`."""

import difflib
import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from researcher.api.researcher import Researcher, resources_of
from researcher.cli.answers import Output, OutputTo, deliver, show_answer
from researcher.cli.batch import Line, run_lines
from researcher.cli.commands import COMMANDS, FAILURE, NOTHING_FOUND
from researcher.cli.console import out, out_json, say
from researcher.cli.live import ask_user, can_prompt
from researcher.cli.options import (
    AsJson,
    AsOf,
    Batch,
    Collections,
    Home,
    Model,
    NoHistory,
    Offline,
    Quotes,
    Verbose,
    Within,
    open_researcher,
)
from researcher.core.errors import UsageError
from researcher.core.json_forms import answer_json
from researcher.core.results import Answer

Web = Annotated[str | None, Option("--web", metavar="auto|ask|never", help="When a query may be sent.")]
Thread = Annotated[str | None, Option("--thread", metavar="NAME", help="Follow up within this conversation.")]
Continue = Annotated[bool, Option("--continue", help="Follow up on the last question.")]
Docs = Annotated[list[Path] | None, Option("--docs", metavar="PATH", help="Index this first, and ask it.")]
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
    no_history: NoHistory = False,
    verbose: Verbose = False,
    home: Home = None,
) -> None:
    """Answer a question from your documents, the web or both. `research --help` lists the commands."""
    _refuse_mistyped_command(words or [])
    if docs and dry_run:
        raise UsageError("--dry-run stores nothing, so it can't index --docs. Run `index` on them first.")
    with open_researcher(home, offline=offline, verbose=verbose, no_history=no_history) as researcher:
        chosen, globs = with_docs(researcher, docs or [], collections or [], within or [])
        thread = last_thread(researcher) if go_on and not thread else thread
        failed = False

        def handle(line: Line) -> bool:
            nonlocal failed
            answer = researcher.ask(
                line.text,
                collections=chosen,
                within=globs,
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
                answer = researcher.resume(answer.run) if approved else replace(answer, answer="")
            deliver(researcher, answer, chosen, output, as_json=as_json, id=line.id)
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
    with open_researcher(home, offline=offline, verbose=verbose) as researcher:
        answer = researcher.resume(run)
        deliver(researcher, answer, (), output, as_json=as_json)
    raise Exit({"not_found": NOTHING_FOUND, "error": FAILURE}.get(answer.status, 0))


def with_docs(
    researcher: Researcher, docs: list[Path], collections: list[str], within: list[str]
) -> tuple[list[str], list[str]]:
    """Index `--docs`, and give the collections and globs that then hold the question to them."""
    if not docs:
        return collections, within
    from researcher.cli.indexing import summary_line

    summaries = researcher.index(*docs, collection=collections[0] if collections else None)
    for summary in summaries:
        for file, why in summary.skipped:
            say(f"warning: skipped {file}: {why}", "yellow")
        if not summary.passages:
            raise UsageError("nothing in --docs could be read. Name PDF, Word, text or similar files.")
        if summary.added or summary.changed:
            say(summary_line(summary), "dim")
    names, places = (
        [summary.collection for summary in summaries],
        [path.expanduser().resolve() for path in docs],
    )
    roots = {root for name in names for root in resources_of(researcher).library().open(name).roots}
    return names, within or ([] if roots == set(places) else [place.as_posix() for place in places])


def last_thread(researcher: Researcher) -> str:
    last = next(resources_of(researcher).history.runs(), None)
    if last is None:
        raise UsageError("there is no earlier question to continue from. Ask one first.")
    return last.options.thread or last.answer.run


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
