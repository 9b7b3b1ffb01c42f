"""Results go to stdout and everything else to stderr. What is printed stays text."""

import json
import os
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TextIO

from researcher.core.events import Event, Noted, Warned
from researcher.core.evidence import Evidence
from researcher.core.plain_text import CONTROLS, plain

Style = Literal["bold", "dim", "red", "green", "yellow", "cyan"]
_CODES: dict[Style, int] = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}
_WIDEST = 100


def is_fancy(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def styled(text: str, style: Style | None, stream: TextIO) -> str:
    return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if style and is_fancy(stream) else text


def wrapped(text: str, stream: TextIO, indent: str = "", hang: str = "") -> str:
    """Folded between words in a terminal. A pipe gets whole lines, for grep."""
    if not stream.isatty():
        return textwrap.indent(plain(text), indent)
    wrapper = textwrap.TextWrapper(
        min(shutil.get_terminal_size().columns, _WIDEST),
        initial_indent=indent,
        subsequent_indent=indent + hang,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return "\n".join(wrapper.fill(line) for line in plain(text).split("\n"))


def out(text: str = "", style: Style | None = None, *, indent: str = "", hang: str = "") -> None:
    print(styled(wrapped(text, sys.stdout, indent, hang), style, sys.stdout), flush=True)


def say(text: str, style: Style | None = None) -> None:
    print(styled(wrapped(text, sys.stderr, hang="  "), style, sys.stderr), file=sys.stderr, flush=True)


def out_json(record: Mapping[str, Any]) -> None:
    line = json.dumps(record, ensure_ascii=False)
    print(re.sub(f"{CONTROLS.pattern}|[\u2028\u2029]", lambda c: f"\\u{ord(c[0]):04x}", line), flush=True)


def out_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned in a terminal, tab-separated in a pipe."""
    cells = [[" ".join(plain(str(cell)).split()) for cell in row] for row in rows]
    if not sys.stdout.isatty():
        print("\n".join("\t".join(row) for row in [header, *cells]), flush=True)
        return
    from rich.console import Console
    from rich.table import Column, Table

    table = Table(*(Column(name, overflow="fold") for name in header), box=None, pad_edge=False)
    for row in cells:
        table.add_row(*row)
    Console(markup=False, emoji=False, highlight=False, force_terminal=is_fancy(sys.stdout)).print(table)


def citation(source: Evidence, *, with_collection: bool = False) -> str:
    collection = f"{source.collection}: " if with_collection and source.collection else ""
    retrieved = [f"retrieved {source.retrieved_at[:10]}"] if source.retrieved_at else []
    notes = "; ".join([*retrieved, *source.notes])
    return f"{collection}{source.origin}" + (f" ({notes})" if notes else "")


def say_event(event: Event) -> None:
    if isinstance(event, Warned):
        say(f"warning: {event.message}", "yellow")
    elif isinstance(event, Noted):
        say(event.message, "dim")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
