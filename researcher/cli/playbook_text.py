"""`research playbook`."""

from typing import Annotated

from typer import Argument

from researcher.cli.console import out, out_table
from researcher.core.errors import UsageError
from researcher.service.use_cases import Service


def playbook(name: Annotated[str | None, Argument(metavar="[NAME]")] = None) -> None:
    """Print a playbook to copy and edit. With no name, list them, and the kinds of clause.

    \b
      research playbook contracts > mine.toml
      research each --playbook mine.toml
    """
    shelf = Service.playbooks()
    if name is None:
        out(f"Playbooks: {', '.join(shelf.playbooks)}\n", "bold")
        out_table(("kind", "means"), shelf.kinds.items())
    elif name in shelf.playbooks:
        print(shelf.playbooks[name], end="")
    else:
        raise UsageError(f"there is no playbook named {name}. Give {' or '.join(shelf.playbooks)}.")
