"""An answer, as text."""

import re
import sys
from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated

from typer import Option

from researcher.cli.console import citation, is_fancy, out, out_json, say, styled, wrapped
from researcher.core.call import Call
from researcher.core.evidence import Evidence
from researcher.core.json_forms import answer_json
from researcher.core.results import Answer
from researcher.service.use_cases import Service

_GLIMPSE_CHARS = 150


class Output(StrEnum):
    cli = "cli"
    md = "md"
    both = "both"


OutputTo = Annotated[Output, Option("--output", "-o", help="Print it, save it to answers/, or both.")]


def deliver(
    service: Service,
    call: Call,
    answer: Answer,
    collections: Sequence[str],
    output: Output,
    *,
    as_json: bool,
    id: object = None,
) -> None:
    saves = output != Output.cli and answer.status == "answered"
    if as_json:
        out_json(answer_json(answer, id))
    elif output != Output.md or not saves:
        show_answer(answer, several=len(service.collections_in_play(call, collections)) > 1)
    if saves:
        path = service.save_answer(call, answer)
        print(path) if output == Output.md and not as_json else say(f"Saved to {path}", "dim")


def show_answer(answer: Answer, *, several: bool = False) -> None:
    """`several` says that more than one collection was in play."""
    if answer.resolved_question:
        say(f"Understood as: {answer.resolved_question}", "dim")
    if answer.status == "error":
        say(f"error: {answer.error}", "red")
    elif answer.status == "planned" and not answer.answer:
        out(f"Route: {answer.route}, as {answer.route_reason}.")
        out("\n".join(f"Would send: {query}" for query in answer.web_queries) or "Nothing would be sent.")
    else:
        if answer.headline:
            out(answer.headline, "yellow" if answer.is_unsure else "bold")
        print(_highlighted(wrapped(answer.answer, sys.stdout), answer.highlights), flush=True)
    show_sources(answer.sources, several=several)
    if answer.closest:
        out("\nNearest passages:", "dim")
    for source in answer.closest:
        text = " ".join(source.text.split())
        out(f"- {citation(source, with_collection=several)}", "cyan", hang="  ")
        out(text[:_GLIMPSE_CHARS] + ("…" if len(text) > _GLIMPSE_CHARS else ""), "dim", indent="  ")
    for query in answer.web_queries if answer.status not in ("planned", "paused") else ():
        say(f"Sent to the web: {query}", "dim")


def show_sources(sources: Sequence[Evidence], *, several: bool = False) -> None:
    several = several or len({source.collection for source in sources} - {None}) > 1
    for n, source in enumerate(sources, 1):
        out(
            f"{'' if n > 1 else chr(10)}[{n}] {citation(source, with_collection=several)}", "dim", hang="    "
        )


def _highlighted(text: str, facts: Sequence[str]) -> str:
    if not is_fancy(sys.stdout):
        return text
    patterns = [r"\s+".join(map(re.escape, fact.split())) for fact in sorted(facts, key=len, reverse=True)]
    marked = "|".join([r"^## .*$", *(rf"(?<![\w\[]){pattern}(?!\w)" for pattern in patterns if pattern)])
    return re.sub(marked, lambda fact: styled(fact[0], "bold", sys.stdout), text, flags=re.MULTILINE)
