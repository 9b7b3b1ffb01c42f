"""The agent for earlier runs: what was found then, cited as such, with its own sources."""

import re
from dataclasses import replace
from datetime import date, timedelta
from itertools import islice

from researcher.answer.citation_marks import without_marks
from researcher.core.evidence import Evidence
from researcher.core.globs import matches
from researcher.language.dates import spoken
from researcher.language.words import content_terms
from researcher.specialists.contract import Task, history_of, workspace

_RECALLING = frozenset(
    content_terms(
        "find found ask learn say tell told look up earlier previous last answer question research search "
        "week month year yesterday today ago time before out again remind"
    )
)
_DAYS_BACK = {"today": 0, "yesterday": 1, "week": 14, "month": 62}
_MOST_RUNS, _SCANNED = 3, 2000


def gather(task: Task) -> list[Evidence]:
    collections = workspace(task).collections
    topic = set(content_terms(task.question)) - _RECALLING
    days = [
        days for word, days in _DAYS_BACK.items() if re.search(rf"\b{word}\b", task.question, re.IGNORECASE)
    ]
    since = (date.today() - timedelta(max(days))).isoformat() if days else ""
    in_play = {None, *(collection.name for collection in collections)}
    found: dict[str, list[Evidence]] = {}
    for run in islice(history_of(task).runs(since=since), _SCANNED):
        answer = run.answer
        question = answer.resolved_question or answer.question
        about = topic.intersection(content_terms(f"{question} {answer.answer}"))
        usable = answer.sources and all(
            s.kind != "memory"
            and s.collection in in_play
            and (not task.within or matches(s.path or "", task.within))
            for s in answer.sources
        )
        if usable and len(about) >= 0.6 * len(topic) and question not in found and len(found) < _MOST_RUNS:
            note = f"run {answer.run}, {spoken(run.at[:10])}"
            asked = Evidence(
                kind="memory",
                text=f"On {spoken(run.at[:10])} you asked: “{question}”",
                title=f"Run {answer.run}",
                role="result",
                score=1,
            )
            found[question] = [asked] + [
                replace(
                    source,
                    kind="memory",
                    text=without_marks(claim.text),
                    role="result",
                    score=1,
                    clause=None,
                    notes=(
                        f"as found by {note}",
                        *["unsure"] * answer.is_unsure,
                        *(each for each in source.notes if source.read_by and source.read_by in each),
                    ),
                )
                for claim in answer.claims[:3]
                for source in [answer.sources[n - 1] for n in claim.sources[:1]]
            ]
    return [evidence for each in found.values() for evidence in each]
