"""The service that a command calls, and the call that it makes: who hears it, and who is asked."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from researcher.cli.console import say_event
from researcher.core.call import Call
from researcher.core.events import Event, Reporter
from researcher.service.use_cases import Service


@contextmanager
def opened(
    home: Path | None, *, offline: bool = False, listener: Callable[[Event], None] = say_event
) -> Iterator[tuple[Service, Call]]:
    call = Call(report=Reporter(listener))
    with Service(call, home, offline=offline or None) as service:
        yield service, call


@contextmanager
def opened_live(
    home: Path | None, *, offline: bool = False, verbose: bool = False, no_history: bool = False
) -> Iterator[tuple[Service, Call]]:
    """For a command whose steps are drawn as they run, and which may ask for consent."""
    from researcher.cli.live import RunView, can_prompt

    view = RunView(verbose=verbose)
    call = Call(report=Reporter(view), confirm=view.confirm if can_prompt() else None)
    try:
        with Service(call, home, offline=offline or None, history=False if no_history else None) as service:
            yield service, call
    finally:
        view.stop()
