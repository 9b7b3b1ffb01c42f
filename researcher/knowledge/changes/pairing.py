"""Pair each sentence of a later document with those that it could replace, and weigh each pair.

The weights are fitted by `python -m training.clauses.fit_changes`.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from researcher.knowledge.changes.acts import Act, acts_in
from researcher.knowledge.shelf import Shelf
from researcher.knowledge.statements import ABOUT_ITSELF, ALIKE, Likeness, Statement, statements_in
from researcher.language.references import find_references
from researcher.language.swaps import swapped
from researcher.models.encoder import Vectors
from researcher.models.encoders import Encoders
from researcher.models.weights import Features, weighed
from researcher.store.collection import Collection
from researcher.store.probes import Keywords
from researcher.store.records import Descent

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
_NEAR_PASSAGES, _MOST_RIVALS = 6, 12
_LEAST_CHANCE = 0.1  # that a sentence changes anything, for it to be worth a search
_WHOLLY = re.compile(
    r"\b(?:deleted|revoked|struck|no longer appl\w+|ceases? to apply|"
    r"entirety|the following|as follows|to read)\b",
    re.IGNORECASE,
)
_IN_PART = re.compile(r"\b(?:add|insert|words)")


@dataclass(frozen=True, slots=True)
class Instruction:
    """A stretch of a later document that deals with one thing."""

    sentences: list[Statement]
    acts: list[Act]

    def decided(self, n: int) -> float:
        """The chance that a sentence, or the first one for it, makes a change that stands."""
        after = self.acts[n + 1 : n + 4]
        carried, lost = (max((getattr(x, name) for x in after), default=0.0) for name in ("carried", "lost"))
        own = self.acts[n]
        made = own.changes + own.carried + own.open * carried * (1 - lost)
        return max(made, self.decided(0) * (1 - own.lost - own.open)) if n else made

    def label(self, n: int) -> str | None:
        """Of the clause that it changes, as its first sentence gives that, or else this one."""
        first, own = self.sentences[0], self.sentences[n]
        cited = find_references(f"{first.text} {first.heading}") or find_references(own.text)
        return min(cited, key=lambda each: each.is_attachment).label if cited else None

    @property
    def is_whole(self) -> bool:
        """Whether it takes the place of all of the clause that it cites."""
        text = self.sentences[0].text
        return bool(_WHOLLY.search(text)) and not _IN_PART.search(text) and self.decided(0) > 1 / 2


@dataclass(frozen=True, slots=True)
class Pairs:
    instruction: Instruction
    new: Statement
    olds: list[tuple[Statement, Features]]
    cited: list[Statement]  # the clause that the instruction names by its number
    doubted: set[int]  # the documents that it may not be about

    def likeliest(self, weights: Features) -> tuple[Statement | None, float]:
        """With the chance that it replaces one of them. None unless that is likelier than not."""
        odds = [(math.exp(weighed(weights, features)), old) for old, features in self.olds]
        total = sum(each for each, _ in odds)
        best = max(odds, key=lambda pair: pair[0])[1] if odds else None
        if best and _restates(dict(self.olds)[best]):
            return best, 1.0
        return best if total > 1 else None, total / (1 + total)


class Pairing:
    def __init__(
        self,
        encoders: Encoders,
        collection: Collection,
        shelf: Shelf,
        lineage: Sequence[Descent],
        read: Callable[[int], list[Statement]],
    ) -> None:
        self._collection, self._shelf, self._read = collection, shelf, read
        self._encoders, self._vectors = encoders, dict[str, Vectors]()
        self._amending = [each for each in lineage if shelf.editions[each.later].relation == "amends"]

    def pairs(self, id: int) -> Iterator[Pairs]:
        own = self._read(id)
        amended = {x.earlier: x.relation == "amends" for x in self._amending if x.later == id}
        for instruction in _instructions(own, acts_in(self._encoders, self._collection, id, own)):
            for n, new in enumerate(instruction.sentences):
                if not amended and instruction.decided(n) < _LEAST_CHANCE:
                    continue
                named = amended or self._named(id, instruction, new)
                olds = [old for other in self._with_amendments(named, id) for old in self._read(other)]
                label = instruction.label(n)
                cited = [x for x in olds if x.document_id in named and f"{x.label}.".startswith(f"{label}.")]
                if not amended and not cited:
                    olds += [old for old in self._near(new) if old.document_id not in named]
                if olds:
                    weighed_olds = _weighed(
                        instruction, n, olds, cited, set(named), Likeness([*olds, *own]), bool(amended)
                    )
                    yield Pairs(
                        instruction,
                        new,
                        self._with_meaning(new, weighed_olds),
                        cited,
                        {x for x in named if not named[x]},
                    )

    def _with_meaning(
        self, new: Statement, olds: list[tuple[Statement, Features]]
    ) -> list[tuple[Statement, Features]]:
        unseen = sorted({new.text, *(old.text for old, _ in olds)} - self._vectors.keys())
        self._vectors |= zip(unseen, self._encoders.general.embed_passages(unseen), strict=True)
        cosines = [float(self._vectors[old.text] @ self._vectors[new.text]) for old, _ in olds]
        return [
            (old, features | {"meaning": cosine, "meaning, behind by": max(cosines) - cosine})
            for (old, features), cosine in zip(olds, cosines, strict=True)
        ]

    def _named(self, id: int, instruction: Instruction, new: Statement) -> dict[int, bool]:
        """By its own words, or else by its document's first ones. Each with whether that is sure."""
        naming = f"{new.heading}\n{instruction.sentences[0].text}\n{new.text}"
        meant = self._shelf.meant_by(id, naming)
        if not meant or meant[0][1].named < 1:
            meant = max(
                meant, self._shelf.meant_by_opening(id), key=lambda each: [tie for _, tie in each[:1]]
            )
        return {other: tie.is_sure for other, tie in meant}

    def _with_amendments(self, ids: dict[int, bool], id: int) -> list[int]:
        since = self._shelf.editions[id].since or ""
        earlier = [x.later for x in self._amending if x.earlier in ids and (x.effective or "") < since]
        return list(dict.fromkeys([*ids, *(each for each in earlier if each != id)]))

    def _near(self, new: Statement) -> list[Statement]:
        collection, id = self._collection, new.document_id
        [hits] = collection.rankings([Keywords.of(f"{new.heading} {new.text}", _NEAR_PASSAGES + 1)]).values()
        near = [
            each
            for each in collection.passages(dict(hits)).values()
            if self._shelf.may_decide_on(id, each.document_id, f"{new.heading}\n{new.text}")
        ]
        titles = collection.documents
        return [
            replace(x, heading=f"{titles[x.document_id].title} {x.heading}")
            for x in statements_in(collection, near)
        ]


def _instructions(statements: Sequence[Statement], acts: Sequence[Act]) -> Iterator[Instruction]:
    run = Instruction([], [])
    for statement, act in zip(statements, acts, strict=True):
        if own := run.sentences:
            cites = find_references(statement.text) and act.changes + act.open > 1 / 2
            is_its_wording = len(own) == 1 and own[0].text.endswith(":")
            if not is_its_wording and (
                cites or (statement.label, statement.heading) != (own[0].label, own[0].heading)
            ):
                yield run
                run = Instruction([], [])
        run.sentences.append(statement)
        run.acts.append(act)
    if run.sentences:
        yield run


def _weighed(
    instruction: Instruction,
    n: int,
    olds: Sequence[Statement],
    cited: Sequence[Statement],
    named: set[int],
    likeness: Likeness,
    is_amendment: bool,
) -> list[tuple[Statement, Features]]:
    new, act = instruction.sentences[n], instruction.acts[n]
    alike = {old: likeness(old, new) for old in olds if old.text != new.text}
    rivals = sorted(alike, key=lambda old: (old not in cited, -alike[old]))[:_MOST_RIVALS]
    following = next(iter(instruction.acts[n + 1 :]), None)
    shared = {
        "": 1.0,
        "decided": math.log(instruction.decided(n) + 0.01),
        "itself changes": act.changes,
        "stays or is lost": act.lost,
        "then lost": following.lost if following else 0.0,
        "an amendment": float(is_amendment),
        "cites nothing": float(not cited),
        "introduces": float(new.text.endswith(":")),
        "introduced": float(n > 0 and instruction.sentences[0].text.endswith(":")),
        "about itself": float(bool(ABOUT_ITSELF.search(new.text))),
        "has a figure": float(bool(_figures(new))),
        "adds": float(bool(_IN_PART.search(instruction.sentences[0].text))),
    }
    found = []
    for old in rivals:
        differs, common = (
            new.differs_from(old),
            (old.topic | old.heading_topic) & (new.topic | new.heading_topic),
        )
        own = {
            "alike": alike[old] ** 0.5,
            "alike, behind by": max(alike.values()) - alike[old],
            "words in common": math.log(1 + len(common)),
            "differs": float(differs),
            "differs, in an amendment": differs * is_amendment * alike[old] ** 0.5,
            "swaps its words": float(bool(swapped(old.text, new.text))),
            "differs, and alike": differs * alike[old],
            "repeats its value": float(differs and bool(_figures(old) & _figures(new))),
            "the same values": float(bool(old.values) and set(old.values) == set(new.values)),
            "a value on one side": float(bool(_figures(old)) != bool(_figures(new))),
            "a row, for a sentence": float(old.form == "table" != new.form),
            "nothing differs, unasked": float(not differs and not is_amendment and old not in cited),
            "cited": float(old in cited),
            "cited, among": (old in cited) * math.log(len(cited) or 1),
            "another is cited": float(bool(cited) and old not in cited),
            "named": float(old.document_id in named),
            "old is about itself": float(bool(ABOUT_ITSELF.search(old.text))),
            "another is named": float(bool(named) and old.document_id not in named),
            "old is short": 1 / (1 + len(old.topic)),
        }
        found.append((old, shared | own))
    return found


def _restates(pair: Features) -> bool:
    """An amendment that says the same again with another value needs no word of change."""
    is_plain = (
        not pair["about itself"] and not pair["old is about itself"] and pair["stays or is lost"] < 1 / 2
    )
    return bool(pair["an amendment"] and pair["differs"] and is_plain and pair["alike"] ** 2 >= ALIKE)


def _figures(statement: Statement) -> set[object]:
    return {value for value in statement.values if value.kind != "date"}
