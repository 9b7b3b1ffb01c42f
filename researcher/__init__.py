"""Cited answers from your own documents, the web or both.

The names in `__all__` are the public API. Every module under this package is private.
"""

import importlib
from typing import TYPE_CHECKING

__version__ = "2.0.0"

_HOMES = {
    "api": "Researcher",
    "core.errors": "Cancelled ResearcherError UsageError",
    "core.events": "Event Finished ModelUsed Noted Progress RouteChosen StepEnded StepStarted Token Warned",
    "core.evidence": "Coverage Evidence",
    "core.positions": "Box Span",
    "core.results": "Answer Claim IndexSummary Usage Verdict WorkingStep",
    "service.file_text": "FileText Heading",
    "service.purging": "Removal",
    "specialists.contract": "Specialist Task",
}
__all__ = [
    "Answer", "Box", "Cancelled", "Claim", "Coverage", "Event", "Evidence", "FileText", "Finished", "Heading",
    "IndexSummary", "ModelUsed", "Noted", "Progress", "Removal", "Researcher", "ResearcherError",
    "RouteChosen", "Span", "Specialist", "StepEnded", "StepStarted", "Task", "Token", "Usage", "UsageError",
    "Verdict", "Warned", "WorkingStep",
]  # fmt: skip

if TYPE_CHECKING:
    from researcher.api import Researcher
    from researcher.core.errors import Cancelled, ResearcherError, UsageError
    from researcher.core.events import (
        Event,
        Finished,
        ModelUsed,
        Noted,
        Progress,
        RouteChosen,
        StepEnded,
        StepStarted,
        Token,
        Warned,
    )
    from researcher.core.evidence import Coverage, Evidence
    from researcher.core.positions import Box, Span
    from researcher.core.results import Answer, Claim, IndexSummary, Usage, Verdict, WorkingStep
    from researcher.service.file_text import FileText, Heading
    from researcher.service.purging import Removal
    from researcher.specialists.contract import Specialist, Task
else:

    def __getattr__(name: str) -> object:
        """Each name is imported on first use, so that the command line starts quickly."""
        for module, names in _HOMES.items():
            if name in names.split():
                return getattr(importlib.import_module(f"researcher.{module}"), name)
        raise AttributeError(f"module 'researcher' has no attribute {name!r}")
