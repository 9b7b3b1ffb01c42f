"""A thread's memory: a small graph around the main one, checkpointed after each turn.

Only the turns are kept, so one turn's evidence never piles into the next.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypedDict

import msgspec
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import START, StateGraph

from researcher.core.results import Answer
from researcher.question.followup.choosing import Resolver
from researcher.question.followup.turns import Resolved, Turn
from researcher.store.interface import THREAD

_REMEMBERED_TURNS = 8


class Memory(TypedDict, total=False):
    turns: list[dict[str, Any]]


def converse(
    resolver: Resolver,
    saver: BaseCheckpointSaver[str],
    thread: str,
    question: str,
    ask: Callable[[Resolved], Answer],
    opening: Sequence[Turn] = (),
) -> Answer:
    """`opening` starts a new thread off. A dry run reads the thread, and adds nothing to it."""
    graph = (
        StateGraph(Memory)
        .add_node("remember", lambda state: state)
        .add_edge(START, "remember")
        .compile(saver)
    )
    config: Any = {"configurable": {"thread_id": THREAD + thread}}
    turns = msgspec.convert(graph.get_state(config).values.get("turns", []), list[Turn]) or list(opening)
    resolved = resolver.resolve(question, turns)
    answer = ask(resolved)
    if answer.route != "NONE" and answer.status != "planned":
        turns = [*turns, turn_of(resolved, answer)][-_REMEMBERED_TURNS:]
        graph.invoke({"turns": msgspec.to_builtins(turns)}, config, durability="exit")
    understood = resolved.shown
    return replace(
        answer, question=question, resolved_question=None if understood == question else understood
    )


def turn_of(resolved: Resolved, answer: Answer) -> Turn:
    sources = tuple(
        replace(source, text="", signals=(), asked=None, spans=(), boxes=()) for source in answer.sources
    )
    return Turn(resolved, sources, answer.highlights[:3])
