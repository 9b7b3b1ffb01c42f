"""What works, and how well."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from researcher.core.call import Call
from researcher.core.requests import checked_question
from researcher.core.results import Answer
from researcher.service.arguments import (
    Names,
    checked_options,
)
from researcher.service.use_cases.questions import Questions
from researcher.service.use_cases.workspace import use_case

if TYPE_CHECKING:
    from researcher.service.diagnosis import Diagnosis
    from researcher.service.roster import SpecialistInfo
    from researcher.service.scoring import Case, Scores


class SetUp(Questions):
    @use_case
    def doctor(self, call: Call, *, fetch: bool = False) -> Diagnosis:
        from researcher.service.diagnosis import Doctor

        doctor = Doctor(self._resources)
        if fetch:
            doctor.fetch_encoders()
        return doctor.examine()

    @use_case
    def specialists(self, call: Call) -> list[SpecialistInfo]:
        from researcher.service.roster import roster
        from researcher.specialists.registry import Registry

        return roster(Registry(self._settings, self._resources.encoders), self._settings)

    @use_case
    def evaluate(
        self, call: Call, cases: Sequence[Case], k: int = 5, collections: Names | None = None
    ) -> Scores:
        """Searches, answers and routes, scored on labelled questions. Nothing leaves, or is recorded."""
        from researcher.service.scoring import score

        def answer(case: Case) -> Answer:
            options = checked_options(
                collections=collections, as_of=case.as_of, route="rag", quotes=True, web="never"
            )
            return self._engine().ask(
                checked_question(case.question), replace(options, recorded=False), call.report.listener, None
            )

        return score(
            cases,
            k,
            lambda case: self.search(call, case.question, k, collections=collections, as_of=case.as_of),
            lambda case: (
                self.ask(call, case.question, collections=collections, quotes=True, dry_run=True).route
            ),
            answer,
        )
