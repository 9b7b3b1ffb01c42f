"""Which sentence took the place of which.

Only the amended sentence changes: the rest of a document stands.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from researcher.knowledge.editions import applies_from, lapses_on
from researcher.knowledge.lineage import find_lineage
from researcher.knowledge.statements import Likeness, Statement, statements_in, statements_of
from researcher.language.references import find_references
from researcher.store.collection import Collection
from researcher.store.probes import Keywords
from researcher.store.records import Descent, Edition, Version

_ALIKE, _ALIKE_IN_A_CHANGE, _NEARLY_THE_SAME = 0.45, 0.3, 0.75
_CHANGE = re.compile(
    r"\b(?:amended|replaced?|substitut\w+|deleted?|revoked|removed|varied|changed?s?|revised|increas\w+|"
    r"rais\w+|rises?|reduc\w+|lower\w*|cut|extend\w*|shorten\w*|postponed?|moved?s?|brought forward|"
    r"reschedul\w+|go(?:es)? (?:up|down)|instead of|no longer|now|"
    r"becomes?|new|reads?|sostituit\w|modificat\w)\b",
    re.IGNORECASE,
)
_DECIDED = re.compile(
    r"\b(?:agreed|resolved|decided|approved|voted (?:for|to|in favour)|carried|passed|adopted)\b",
    re.IGNORECASE,
)
_WHOLLY = re.compile(
    r"\b(?:deleted|revoked|struck|no longer appl\w+|ceases? to apply|"
    r"entirety|the following|as follows|to read)\b",
    re.IGNORECASE,
)
_NOT_DECIDED = re.compile(
    r"\b(?:motion|propos\w+|suggest\w+|ask\w+|request\w+|recommend\w*|reject\w+|defeated|deferred|consider\w*|"
    r"discuss\w*|draft|whether|might|could|would)\b",
    re.IGNORECASE,
)
_NO_CHANGE = re.compile(
    r"\b(?:unchanged|unaffected|remains?|stays?|not (?:been |"
    r"be )?(?:alter|chang|affect|amend|agreed|approved|carried)"
    r"|nothing was|no decision|was (?:rejected|defeated|lost)|failed\W*$|voted against)",
    re.IGNORECASE,
)
_ABOUT_ITSELF = re.compile(
    r"^\W*(?:[\d.]+\s)?(?:this|these|it|signed|dated|made|document)\b.*\b(?:amend|supersed|replac|sign|made|"
    r"effect|dated|force|var[iy])|^\W*(?:signed|dated?|effective|valid|approved)\b",
    re.IGNORECASE,
)
_NEAR_PASSAGES = 6


@dataclass(frozen=True, slots=True)
class _Revision:
    old: Statement
    new: Statement
    effective: str | None
    ordered: bool = True


def revise(collection: Collection) -> None:
    """Work the timeline out again from all the documents."""
    descents, editions = find_lineage(collection), collection.catalogue.editions

    @cache
    def read(document_id: int) -> list[Statement]:
        return statements_of(collection, document_id)

    revisions: list[_Revision] = []
    for descent in sorted(descents, key=lambda d: d.effective or ""):
        old, new = read(descent.earlier), read(descent.later)
        if descent.relation == "amends":
            family = {d.later for d in descents if d.earlier == descent.earlier} - {descent.later}
            amended = [r.new for r in revisions if r.new.document_id in family]
            revisions += _amended(old, amended, new, descent.effective)
        else:
            revisions += _reissued(old, new, descent)
    # An amendment that names its parties changes their contract or nothing.
    amendments, contracts = {d.later for d in descents}, collection.catalogue.parties
    for id, edition in editions.items():
        if (
            edition.relation in ("decides", "amends")
            and not edition.draft
            and id not in amendments
            and id not in contracts
        ):
            revisions += _decided(collection, read(id), editions)
    collection.store.set_timeline(descents, list(_versions(revisions, editions)))


def _amended(
    original: list[Statement], amended: list[Statement], amendment: list[Statement], effective: str | None
) -> Iterator[_Revision]:
    likeness = Likeness([*original, *amendment])
    for instruction, wording in _instructions(amendment):
        labels = [r.label for r in find_references(f"{instruction.text} {instruction.heading}")][:1]
        clause = [s for s in original if labels and f"{s.label}.".startswith(f"{labels[0]}.")]
        since = next(filter(None, (applies_from(s.text, loosely=True) for s in wording)), None) or effective
        in_part = re.search(r"\b(?:add|insert|words)", instruction.text)
        if clause and _WHOLLY.search(instruction.text) and not in_part:
            for whole in clause:
                yield _Revision(
                    whole, max(wording[1:] or wording, key=lambda new: likeness(whole, new)), since
                )
            continue
        for new in wording:
            if _ABOUT_ITSELF.search(new.text) or (
                _NO_CHANGE.search(new.text) and not _CHANGE.search(new.text)
            ):
                continue
            least = _ALIKE_IN_A_CHANGE if _CHANGE.search(new.text) else _ALIKE
            old = _closest(new, clause, likeness, 0) or _closest(new, [*original, *amended], likeness, least)
            if not old and clause and new is instruction and _CHANGE.search(new.text) and not in_part:
                old = max(clause, key=lambda each: likeness(each, new))  # a change of words, not of a figure
            if old:
                yield _Revision(old, new, applies_from(new.text, loosely=True) or since)


def _instructions(amendment: list[Statement]) -> Iterator[tuple[Statement, list[Statement]]]:
    """Each stretch of an amendment that deals with one clause: its first sentence, and all of
    its sentences.
    """
    run: list[Statement] = []
    for statement in amendment:
        cites = bool(find_references(statement.text) and _CHANGE.search(statement.text))
        quoted = bool(run) and len(run) == 1 and run[0].text.endswith(":")
        if (
            run
            and not quoted
            and (cites or (statement.label, statement.heading) != (run[0].label, run[0].heading))
        ):
            yield run[0], run
            run = []
        run.append(statement)
    if run:
        yield run[0], run


def _reissued(old: list[Statement], new: list[Statement], descent: Descent) -> Iterator[_Revision]:
    old, new = ([s for s in each if s.values and not _ABOUT_ITSELF.search(s.text)] for each in (old, new))
    likeness, ordered = Likeness([*old, *new]), descent.relation == "replaces"
    by_term: dict[str, list[Statement]] = defaultdict(list)
    for statement in old:
        for term in statement.topic:
            by_term[term].append(statement)
    unchanged, taken = {statement.text for statement in old}, set[Statement]()
    pairs = [
        (likeness(before, after), before, after)
        for after in new
        if after.text not in unchanged
        for term in sorted(after.topic & by_term.keys(), key=lambda term: (len(by_term[term]), term))[:3]
        for before in by_term[term][:50]
    ]
    for score, before, after in sorted(pairs, key=lambda pair: -pair[0]):
        if score >= (_ALIKE if ordered else _NEARLY_THE_SAME) and not {before, after} & taken:
            taken |= {before, after}
            if after.differs_from(before):
                yield _Revision(before, after, applies_from(after.text) or descent.effective, ordered)


def _decided(
    collection: Collection, minutes: list[Statement], editions: dict[int, Edition]
) -> Iterator[_Revision]:
    for new, following in zip(minutes, [*minutes[1:], None], strict=True):
        outcome = f"{new.text} {following.text if following and following.heading == new.heading else ''}"
        open_still = _NOT_DECIDED.search(new.text) and not _DECIDED.search(outcome)
        if not (_CHANGE.search(new.text) or _DECIDED.search(new.text)) or open_still or not new.values:
            continue
        if _NO_CHANGE.search(outcome if _NOT_DECIDED.search(new.text) else new.text):
            continue
        made, titles = editions[new.document_id].made, collection.documents
        [hits] = collection.rankings([Keywords.of(new.text, _NEAR_PASSAGES)]).values()
        near = collection.passages(dict(hits))
        earlier = [
            replace(statement, heading=f"{titles[statement.document_id].title} {statement.heading}")
            for statement in statements_in(collection, near.values())
            if statement.document_id != new.document_id
            and not (edition := editions[statement.document_id]).draft
            and (not edition.made or not made or edition.made < made)
            and not _NOT_DECIDED.search(statement.text)
        ]
        least = _ALIKE_IN_A_CHANGE if _CHANGE.search(new.text) else _NEARLY_THE_SAME
        old = _closest(new, earlier, Likeness([*earlier, *minutes]), least)
        if old and len((old.topic | old.heading_topic) & new.topic) > 1:
            yield _Revision(old, new, applies_from(new.text, loosely=True) or made)


def _closest(new: Statement, olds: Sequence[Statement], likeness: Likeness, least: float) -> Statement | None:
    """The statement of the same thing with another value.

    One whose value `new` repeats ("from 5 to 6") leads.
    """

    def score(old: Statement) -> float:
        repeated = any(value.kind != "date" for value in set(old.values) & set(new.values))
        return likeness(old, new) + 0.2 * repeated

    rivals = [old for old in olds if new.differs_from(old) and not _ABOUT_ITSELF.search(old.text)]
    best = max(rivals, key=score, default=None)
    return best if best and score(best) >= least else None


def _versions(revisions: list[_Revision], editions: dict[int, Edition]) -> Iterator[Version]:
    clauses: dict[Statement, list[Statement]] = {}
    for revision in revisions:
        one, other = (clauses.setdefault(s, [s]) for s in (revision.old, revision.new))
        if one is not other:
            one += other
            clauses |= dict.fromkeys(other, one)
    since = {revision.new: revision.effective for revision in revisions}
    unordered = {revision.new for revision in revisions if not revision.ordered}
    for number, clause in enumerate({id(clause): clause for clause in clauses.values()}.values()):
        # What revises nothing is the first version. An undated change follows it, but can't be
        # placed among others.
        order = {s: (s in since, since.get(s) or "", s.document_id if s in since else 0) for s in clause}
        places = sorted(set(order.values()))
        dates = [day for revises, day, _ in places if revises]
        unclear = bool(unordered & set(clause)) or (
            len(dates) > 1 and len(set(filter(None, dates))) < len(dates)
        )
        for s in clause:
            place = None if unclear else places.index(order[s])
            yield Version(number, place, s.passage_id, s.text, since.get(s, editions[s.document_id].since))
        # When the last change is for a time only, what it replaced comes back.
        ends = [end for s in clause if order[s] == places[-1] and (end := lapses_on(s.text))]
        for s in clause if ends and not unclear and len(places) > 1 else ():
            if order[s] == places[-2]:
                yield Version(number, len(places), s.passage_id, s.text, ends[0])
