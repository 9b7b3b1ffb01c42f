"""`research ask`: a conversation at a prompt."""

import sys
import uuid
from collections.abc import Iterator
from contextlib import suppress

from researcher.cli.answers import Output, OutputTo, deliver
from researcher.cli.console import say
from researcher.cli.opening import opened_live
from researcher.cli.options import (
    AsJson,
    AsOf,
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
from researcher.cli.question import scoped
from researcher.core.errors import ResearcherError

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
    with opened_live(home, offline=offline, verbose=verbose, no_history=no_history) as (service, call):
        scope = scoped(service, call, docs, collections, within)
        thread = thread or (service.last_thread(call) if go_on else _new_thread())
        for line in _typed_lines():
            if line == "/new":
                thread = _new_thread()
                continue
            try:
                answer = service.ask(
                    call,
                    line,
                    collections=scope.collections,
                    within=scope.within,
                    model=model,
                    quotes=quotes,
                    web=web,
                    as_of=as_of,
                    thread=thread,
                )
                deliver(service, call, answer, scope.collections, output, as_json=as_json)
            except ResearcherError as error:
                say(f"error: {error}", "red")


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
