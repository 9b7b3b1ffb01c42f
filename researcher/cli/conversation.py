"""`research ask` and `research threads`."""

import sys
import uuid
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

from typer import Option

from researcher.cli.answers import Output, OutputTo, deliver
from researcher.cli.console import out, out_json, out_table, say
from researcher.cli.options import (
    AsJson,
    AsOf,
    Collections,
    Home,
    Model,
    NoHistory,
    Offline,
    Quotes,
    Verbose,
    Within,
    open_researcher,
    open_resources,
)
from researcher.cli.question import Continue, Docs, Thread, Web, last_thread, with_docs
from researcher.core.errors import ResearcherError, UsageError
from researcher.core.json_forms import SCHEMA

_LEAVING = ("exit", "quit", "/exit", "/quit", ":q")


def ask(
    collections: Collections = None,
    docs: Docs = None,
    within: Within = None,
    model: Model = None,
    quotes: Quotes = False,
    web: Web = None,
    offline: Offline = False,
    as_of: AsOf = None,
    thread: Thread = None,
    go_on: Continue = False,
    as_json: AsJson = False,
    output: OutputTo = Output.cli,
    no_history: NoHistory = False,
    verbose: Verbose = False,
    home: Home = None,
) -> None:
    """Hold a conversation at a prompt, with the models kept loaded. /new changes the topic; Ctrl-D leaves."""
    with open_researcher(home, offline=offline, verbose=verbose, no_history=no_history) as researcher:
        chosen, globs = with_docs(researcher, docs or [], collections or [], within or [])
        thread = thread or (last_thread(researcher) if go_on else _new_thread())
        for line in _typed_lines():
            if line == "/new":
                thread = _new_thread()
                continue
            try:
                answer = researcher.ask(
                    line,
                    collections=chosen,
                    within=globs,
                    model=model,
                    quotes=quotes,
                    web=web,
                    as_of=as_of,
                    thread=thread,
                )
                deliver(researcher, answer, chosen, output, as_json=as_json)
            except ResearcherError as error:
                say(f"error: {error}", "red")


def threads(
    delete: Annotated[str | None, Option(metavar="NAME", help="Delete this one, with its runs.")] = None,
    as_json: AsJson = False,
    home: Home = None,
) -> None:
    """List the conversations, or delete one. --thread NAME goes on with one."""
    with open_resources(home) as resources:
        known = resources.history.threads()
        if delete is not None:
            if delete not in [thread.name for thread in known]:
                raise UsageError(f"there is no thread named {delete}. `research threads` lists them.")
            resources.history.delete_thread(delete)
            out(f"Deleted {delete}.")
        elif as_json:
            for thread in known:
                out_json({"schema": SCHEMA, **thread._asdict()})
        elif known:
            rows = [(t.name, t.at[:16].replace("T", " "), t.turns, t.question) for t in known]
            out_table(("thread", "last used", "turns", "last question"), rows)
        else:
            say("There are no conversations yet. Start one with `research ask`.")


def _new_thread() -> str:
    return f"ask-{uuid.uuid4().hex[:6]}"


def _typed_lines() -> Iterator[str]:
    if at_terminal := sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401 - gives input() editing and history
        say("Ask a question. /new changes the topic, and Ctrl-D leaves.", "dim")
    with suppress(EOFError):
        while (line := input("\n> " if at_terminal else "").strip()).lower() not in _LEAVING:
            if line:
                yield line
