"""When a contract's term ends, and the last day to stop it from renewing. Each step is shown."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Self

from researcher.answer.contracts.contract import Clause, Contract
from researcher.answer.finding import Finding, Statement
from researcher.clauses.periods import DAY, Period, day_in, reads_two_ways
from researcher.language.dates import spoken


@dataclass(frozen=True, slots=True)
class Reckoning:
    day: date
    steps: tuple[Statement, ...] = ()
    chance: float = 1.0  # that every value which it rests on was read rightly

    def then(self, day: date, text: str, clause: Clause, chance: float = 1.0) -> Self:
        if reads_two_ways(clause.value or ""):
            text, chance = f"{text} That reads {clause.value} with the day first.", chance / 2
        step = Statement(text.replace("{day}", spoken(day.isoformat())), clause.lines[:1])
        return type(self)(day, (*self.steps, step), self.chance * clause.value_chance * chance)

    def finding(self, result: str) -> Finding:
        lines = list({line.text: line for step in self.steps for line in step.lines}.values())
        said = spoken(self.day.isoformat())
        lead = Statement(result.format(day=said), lines)
        return Finding(
            lines,
            short=said,
            confidence=self.chance,
            result=lead,
            working=self.steps,
            is_clause=True,
            stands_alone=True,
        )


def end_of_term(contract: Contract, today: date) -> Reckoning | None:
    """Of the term that runs on the day, or else of the last, if no notice has stopped a renewal."""
    first = _end_of_first_term(contract)
    return first and _renewed(contract, first, today)


def last_day_for_notice(contract: Contract, today: date) -> Reckoning | None:
    """The next one, while there is a renewal left to stop."""
    notice, first = contract.clause("renewal_notice"), _end_of_first_term(contract)
    if not first or not (period := Period.in_text(notice.value or "")):
        return None
    end = _renewed(contract, first, period.after(today)) if _repeats(contract) > 1 / 2 else first
    if period.last_notice(end.day) < today and _repeats(contract) > 1 / 2:  # months differ in length
        end = _renewed(contract, first, end.day + DAY)
    aside = ", not counting public holidays" * bool(period.weekdays)
    return end.then(period.last_notice(end.day), f"{notice.value} before that is {{day}}{aside}.", notice)


def _end_of_first_term(contract: Contract) -> Reckoning | None:
    term = contract.clause("term")
    if end := day_in(term.value or ""):
        return Reckoning(end).then(end, "The contract gives {day} as the end of its first term.", term)
    if not (period := Period.in_text(term.value or "")) or not (start := _start(contract)):
        return None
    return start.then(period.last_day(start.day), f"{term.value}, counting that day, runs to {{day}}.", term)


def _start(contract: Contract) -> Reckoning | None:
    start, signed = contract.clause("start"), contract.clause("signed")
    if day := day_in(start.value or ""):
        return Reckoning(day).then(day, "It takes effect on {day}.", start)
    if not (day := day_in(signed.value or "")):
        return None
    # A start that is defined but has no date may be that day, or some later event.
    text = "It is dated {day}, and no other date is given for its start."
    return Reckoning(day).then(day, text, signed, 1 / 2 if start.lines else start.chance)


def _renewed(contract: Contract, first: Reckoning, day: date) -> Reckoning:
    renewal = contract.clause("renewal")
    if first.day >= day or not renewal.lines or not renewal.holds:
        return first
    automatic, period = (
        contract.finder().holds("automatic", renewal.read),
        Period.in_text(renewal.value or ""),
    )
    if automatic < 1 / 2 or not period:
        step = Statement("It may have been renewed since.", renewal.lines[:1])
        return replace(first, steps=(*first.steps, step), chance=first.chance * (1 - automatic))
    repeats = _repeats(contract)
    times, chance = period.renewals_until(first.day, day), automatic
    if times > 1:
        times, chance = times if repeats > 1 / 2 else 1, chance * max(repeats, 1 - repeats)
    renewals = f"{times} renewal{'s' * (times > 1)} of {renewal.value}"
    text = f"If no notice was given, {renewals} take{'s' * (times == 1)} it to {{day}}."
    return first.then(period.last_day(first.day + DAY, times), text, renewal, chance)


def _repeats(contract: Contract) -> float:
    renewal = contract.clause("renewal")
    return contract.finder().holds("repeating", renewal.read) if renewal.lines else 0.0
