"""The agent for the entity graph: the chain between two names, or the links of one."""

from dataclasses import replace

from researcher.core.evidence import Evidence
from researcher.core.globs import matches
from researcher.knowledge.entity_graph import find_entity, neighbours, shortest_path
from researcher.specialists.contract import Task, question_of, workspace

_MOST_LINKS = 8


def gather(task: Task) -> list[Evidence]:
    names = [name.text for name in question_of(task).names][:2]
    for collection in workspace(task).collections if names else ():
        named = [entity for name in names if (entity := find_entity(collection, name))]
        if len(named) < len(names):
            continue
        is_pair = len(named) == 2
        edges = (
            shortest_path(collection, *named) if is_pair else neighbours(collection, named[0])[:_MOST_LINKS]
        )
        sources = dict.fromkeys(
            e.source for e in edges if not task.within or matches(e.source.path or "", task.within)
        )
        # Two names in one question ask for their chain. One name may be an ordinary question, so
        # its links only compete.
        return [
            replace(source, role="result" if is_pair else "match", score=0.55 if is_pair else 0.3)
            for source in sources
        ]
    return []
