"""`research doctor`: what works, and the fix for what doesn't."""

import sys
from dataclasses import asdict
from typing import Annotated

from typer import Exit, Option

from researcher.cli.commands import FAILURE
from researcher.cli.console import Style, out, out_json, styled, wrapped
from researcher.cli.doctor_checks import State, fetch_encoders, run_checks
from researcher.cli.options import AsJson, Home, Offline, open_resources
from researcher.core.json_forms import SCHEMA

_STYLES: dict[State, Style] = {"ok": "green", "note": "yellow", "fail": "red"}


def doctor(
    fetch: Annotated[bool, Option("--fetch", help="Download the in-process models, for --offline.")] = False,
    as_json: AsJson = False,
    offline: Offline = False,
    home: Home = None,
) -> None:
    """Check the workspace, the models and the web set-up. It searches for nothing."""
    with open_resources(home, offline=offline) as resources:
        if fetch:
            fetch_encoders(resources)
        checks = list(run_checks(resources))
    healthy = all(check.state != "fail" for check in checks)
    if as_json:
        out_json({"schema": SCHEMA, "ok": healthy, "checks": [asdict(check) for check in checks]})
    else:
        for check in checks:
            text = wrapped(f"{check.name}: {check.detail}", sys.stdout, " " * 6).lstrip()
            print(styled(f"{check.state:6}", _STYLES[check.state], sys.stdout) + text)
            if check.fix:
                out(check.fix, "dim", indent=" " * 6)
    if not healthy:
        raise Exit(FAILURE)
