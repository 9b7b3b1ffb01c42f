"""When a contract's term ends, and the last day to stop it from renewing. Each step is shown."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Self

from researcher.answer.contracts.contract import Clause, Contract
from researcher.answer.finding import Finding, Statement
from researcher.clauses.periods import DAY, Period, day_in, reads_two_ways
from researcher.language.dates import spoken
from researcher.language.values import find_values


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
    end = first
    if _repeats(contract) > 1 / 2:
        end = _renewed(contract, first, period.after(today), is_for_notice=True)
        if period.last_notice(end.day) < today:  # months differ in length
            end = _renewed(contract, first, end.day + DAY, is_for_notice=True)
    aside = ", not counting public holidays" * bool(period.weekdays)
    return end.then(period.last_notice(end.day), f"{notice.value} before that is {{day}}{aside}.", notice)


def _end_of_first_term(contract: Contract) -> Reckoning | None:
    term = contract.clause("term")
    if not term.value or term.lines[0].source.standing == "superseded":
        return None
    if day := day_in(term.value):
        end = Reckoning(day).then(day, "Its first term is given as ending on {day}.", term)
    else:
        period, start = Period.in_text(term.value), _start(contract)
        if (
            not period
            or not start
            or (from_event := contract.finder().holds("from_event", term.read[:1])) > 1 / 2
        ):
            return None
        text = f"{term.value}, counting that day, runs to {{day}}."
        end = start.then(period.last_day(start.day), text[0].upper() + text[1:], term, 1 - from_event)
    for each in term.extensions:
        if more := Period.in_text(each.value or ""):
            end = end.then(
                more.last_day(end.day + DAY), f"An extension of {each.value} takes it to {{day}}.", each
            )
    return replace(end, chance=end.chance / 2) if contract.may_have_changed else end


def _start(contract: Contract) -> Reckoning | None:
    start, signed = contract.clause("start"), contract.clause("signed")
    if day := day_in(start.value or ""):
        return Reckoning(day).then(day, "It takes effect on {day}.", start)
    if not (day := day_in(signed.value or "")):
        return None
    # A start that is defined but has no date may be that day, or some later event.
    text = "It is dated {day}, and no other date is given for its start."
    return Reckoning(day).then(day, text, signed, 1 / 2 if start.lines else start.chance)


def _renewed(contract: Contract, first: Reckoning, day: date, *, is_for_notice: bool = False) -> Reckoning:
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
    needed = period.renewals_until(first.day, day)
    times, chance = needed, automatic
    if times > 1:
        times, chance = times if repeats > 1 / 2 else 1, chance * max(repeats, 1 - repeats)
    if (most := _most_renewals(renewal)) and (most > 1 or repeats <= 1 / 2):  # "one or more" is no limit
        times = min(needed, most - is_for_notice)  # none follows the last
    if not times:
        return first
    renewals = f"{times} renewal{'s' * (times > 1)} of {renewal.value}"
    text = f"If no notice was given, {renewals} take{'s' * (times == 1)} it to {{day}}."
    return first.then(period.last_day(first.day + DAY, times), text, renewal, chance)


def _most_renewals(renewal: Clause) -> int | None:
    """The one plain number in its sentence, as in "up to two further terms of a year"."""
    counts = {each.value for each in find_values(renewal.lines[0].plain) if each.kind == "number"}
    return int(str(counts.pop()).partition(".")[0]) if len(counts) == 1 else None


def _repeats(contract: Contract) -> float:
    renewal = contract.clause("renewal")
    return contract.finder().holds("repeating", renewal.read) if renewal.lines else 0.0
