"""`research doctor`: what works, and the fix for what doesn't."""

import sys
from typing import Annotated

from typer import Exit, Option

from researcher.cli.commands import FAILURE
from researcher.cli.console import Style, out, out_json, styled, wrapped
from researcher.cli.opening import opened
from researcher.cli.options import AsJson, Home, Offline
from researcher.core.json_forms import record_json
from researcher.service.diagnosis import State

_STYLES: dict[State, Style] = {"ok": "green", "note": "yellow", "fail": "red"}


def doctor(
    fetch: Annotated[bool, Option("--fetch", help="Download the in-process models, for --offline.")] = False,
    as_json: AsJson = False,
    offline: Offline = False,
    home: Home = None,
) -> None:
    """Check the workspace, the models and the web set-up. It searches for nothing."""
    with opened(home, offline=offline) as (service, call):
        diagnosis = service.doctor(call, fetch=fetch)
    if as_json:
        out_json(record_json(diagnosis))
    else:
        for check in diagnosis.checks:
            text = wrapped(f"{check.name}: {check.detail}", sys.stdout, " " * 6).lstrip()
            print(styled(f"{check.state:6}", _STYLES[check.state], sys.stdout) + text)
            if check.fix:
                out(check.fix, "dim", indent=" " * 6)
    if not diagnosis.ok:
        raise Exit(FAILURE)
