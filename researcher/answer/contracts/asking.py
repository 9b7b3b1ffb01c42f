"""Put a question of a known kind to one contract."""

from dataclasses import replace
from datetime import date

from researcher.answer.contracts import dates
from researcher.answer.contracts.contract import Clause, Contract
from researcher.answer.contracts.extent import whole
from researcher.answer.finding import Finding
from researcher.answer.read import Reader
from researcher.clauses.kinds import END_DATE, KINDS, NOTICE_DEADLINE, PARTICULARS, RESTS_ON
from researcher.clauses.topics import Topic
from researcher.language.lines import Line, close_up, heading_of
from researcher.language.quantities import find_quantities

_MOST_LINES = 4  # of a clause, before their paragraphs are filled out
_RECKONINGS = {
    END_DATE: (dates.end_of_term, "The term ended on {day}.", "The term ends on {day}."),
    NOTICE_DEADLINE: (
        dates.last_day_for_notice,
        "The last day for notice was {day}.",
        "The last day for notice is {day}.",
    ),
}


def answer_to(topic: Topic, contract: Contract, reader: Reader) -> Finding:
    """With no lines where it is not stated. Either way it has a confidence, given that the topic is right."""
    if topic.kind in RESTS_ON:
        return _computed(topic.kind, contract) or _unworked(contract, contract.clause(RESTS_ON[topic.kind]))
    clause = contract.clause(topic.kind)
    if not clause.lines:
        return _unstated(contract, clause)
    found = Finding(_with_exceptions(contract, clause), confidence=clause.chance, is_clause=True)
    found = replace(found, stands_alone=topic.kind in PARTICULARS)
    kind, is_held = KINDS[topic.kind], clause.holds > 1 / 2
    if topic.form != "whether" and is_held and kind.marked:
        for each in clause.extensions if clause.value else ():
            value, chance = (
                f"{clause.value}, extended by {each.value}",
                clause.value_chance * each.value_chance,
            )
            clause, found = (
                replace(clause, value=value, value_chance=chance),
                replace(found, lines=[*found.lines, each.lines[0]]),
            )
        return replace(
            found, short=clause.value, confidence=clause.value_chance if clause.value else clause.chance
        )
    if topic.form != "whether" and is_held and (figured := _figure_in(clause, reader)):
        line, figure = figured
        return replace(found, lines=sorted(found.lines, key=lambda x: line.text not in x.text), short=figure)
    if topic.form == "what" and is_held:
        return found
    short = "Yes" if is_held != topic.is_opposite else "No"
    return replace(found, short=short, confidence=clause.chance * max(clause.holds, 1 - clause.holds))


def _computed(kind: str, contract: Contract) -> Finding | None:
    today = date.fromisoformat(contract.timeline.day)
    reckon, past, ahead = _RECKONINGS[kind]
    try:
        found = reckon(contract, today)
    except (OverflowError, ValueError):  # past the year 9999
        return None
    return found.finding(past if found.day < today else ahead) if found else None


def _unworked(contract: Contract, clause: Clause) -> Finding:
    """Where a date can't be computed, the clause itself says what it depends on."""
    if not clause.lines:
        return _unstated(contract, clause)
    return Finding(whole(contract, clause.lines[:_MOST_LINES]), confidence=clause.chance, is_clause=True)


def _unstated(contract: Contract, clause: Clause) -> Finding:
    nearest = [each.line for each in clause.read[:1]]
    return Finding(confidence=clause.chance, unstated_in=contract.document.file, nearest=nearest)


def _with_exceptions(contract: Contract, clause: Clause) -> list[Line]:
    if clause.kind in PARTICULARS:
        return clause.lines[:_MOST_LINES]
    excepting = contract.clause(other).lines[:2] if (other := KINDS[clause.kind].unless) else []
    return whole(contract, [*clause.lines[:_MOST_LINES], *excepting])


def with_value(clause: Finding, general: Finding) -> Finding:
    """The general reader's short answer, if it read that in this clause."""
    is_from_it = general.lines and any(general.lines[0].text in line.text for line in clause.lines)
    if not is_from_it or general.short in (None, "Yes", "No"):
        return clause
    lines = sorted(clause.lines, key=lambda line: general.lines[0].text not in line.text)
    return replace(
        clause,
        lines=lines,
        short=general.short,
        confidence=min(general.confidence or 0, clause.confidence or 0),
    )


def _figure_in(clause: Clause, reader: Reader) -> tuple[Line, str] | None:
    """The one figure that its sentences state, if the reader takes that for the value.

    Where there are several, as in "the greater of…", no one of them is the answer.
    """
    kind = KINDS[clause.kind]
    stated = [
        (line, x)
        for line in clause.lines[:_MOST_LINES]
        for x in find_quantities(line.plain)
        if x.kind != "number"
    ]
    wanted = [(line, x) for line, x in stated if x.kind == kind.figure]
    if len({(x.value, x.unit) for _, x in wanted}) != 1 or not reader.marks_words:
        return None
    line, figure = wanted[0]
    if any(own is line and x.kind != kind.figure for own, x in stated):
        return None
    [[_, _, judged, *_]] = reader.close_reader.judge([(kind.value, close_up(heading_of(line.source), line))])
    is_marked = judged and judged.span[0] < figure.end and figure.start < judged.span[1]
    return (line, line.plain[figure.start : figure.end]) if is_marked else None
