"""`research share`."""

from typing import Annotated

from typer import Argument, Option

from researcher.cli.console import out, out_json, out_table, say
from researcher.cli.opening import opened
from researcher.cli.options import AsJson, Home, Offline
from researcher.cli.progress import ProgressLine
from researcher.core.errors import UsageError
from researcher.core.json_forms import SCHEMA, record_json

Roles = list[str] | None


def share(
    name: Annotated[
        str | None, Argument(metavar="[NAME]", help="The collection.", show_default=False)
    ] = None,
    reader: Annotated[Roles, Option("--reader", metavar="ROLE", help="May ask it; repeatable.")] = None,
    writer: Annotated[Roles, Option("--writer", metavar="ROLE", help="May also index and remove.")] = None,
    revoke: Annotated[Roles, Option("--revoke", metavar="ROLE", help="May do neither any more.")] = None,
    copy_back: Annotated[bool, Option("--copy-back", help="Make a local copy of a shared one.")] = False,
    as_json: AsJson = False,
    offline: Offline = False,
    home: Home = None,
) -> None:
    """Move a collection to the database at RESEARCHER_DATABASE_URL, or change who may use it.

    \b
      research share contracts --reader legal --writer ana
      research share          lists what is shared with you, and who else has it
    """
    has_roles = bool(reader or writer or revoke)
    if (not name and (has_roles or copy_back)) or (copy_back and has_roles):
        raise UsageError("name a collection, and give either roles or --copy-back.")
    with ProgressLine() as progress, opened(home, offline=offline, listener=progress) as (service, call):
        if name and copy_back:
            own = service.copy_back(call, name)
            done = f"{own} is now a collection of your own, and the team's is {own}@shared."
            return out_json({"schema": SCHEMA, "collection": own}) if as_json else out(done)
        roles = {"readers": reader, "writers": writer, "revoke": revoke}
        found = [service.share(call, name, **roles)] if name else service.shared(call)
    if not found:
        say("Nothing is shared with you yet. `research share NAME` shares one of your own.")
    elif as_json:
        for each in found:
            out_json(record_json(each))
    else:
        rows = [
            (x.collection, x.documents, x.owner, ", ".join(x.writers), ", ".join(x.readers)) for x in found
        ]
        out_table(("shared collection", "documents", "owner", "writers", "readers"), rows)
    return None
