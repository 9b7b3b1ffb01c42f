"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Home = Annotated[Path | None, Option("--home", metavar="DIR", help="The workspace to use.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON, one object a line.")]
Verbose = Annotated[bool, Option("--verbose", "-v", help="Show the steps and their reasons.")]
Offline = Annotated[bool, Option("--offline", help="Let nothing leave this machine.")]
Collections = Annotated[
    list[str] | None, Option("--collection", "-c", metavar="NAME", help="Use this collection; repeatable.")
]
Within = Annotated[
    list[str] | None, Option("--in", metavar="GLOB", help="Use only the files that match; repeatable.")
]
AsOf = Annotated[str | None, Option("--as-of", metavar="DATE", help="Use what was in force on this date.")]
Model = Annotated[str | None, Option("--model", metavar="NAME", help="The chat model.")]
Quotes = Annotated[bool, Option("--quotes", help="Quote the documents; use no chat model.")]
NoHistory = Annotated[bool, Option("--no-history", help="Keep no record of the run.")]
Since = Annotated[str | None, Option("--since", metavar="DATE", help="Only from this date on.")]
Batch = Annotated[
    str | None, Option("--batch", metavar="FILE", help="Read one plain or JSON line each; - is stdin.")
]
Web = Annotated[str | None, Option("--web", metavar="auto|ask|never", help="When a query may be sent.")]
Thread = Annotated[str | None, Option("--thread", metavar="NAME", help="Follow up within this conversation.")]
Continue = Annotated[bool, Option("--continue", help="Follow up on the last question.")]
Docs = Annotated[list[Path] | None, Option("--docs", metavar="PATH", help="Index this first, and ask it.")]
RunId = Annotated[str, Argument(metavar="RUN", help="Its id, the start of it, or last.")]
