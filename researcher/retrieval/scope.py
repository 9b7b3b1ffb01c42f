"""Which documents a question names, by their title, file name, parties or year."""

import math
import re
from collections import defaultdict
from collections.abc import Collection as Many
from dataclasses import dataclass, field
from itertools import takewhile

from researcher.knowledge.cards import unglued
from researcher.language.names import find_names
from researcher.language.questions import Question
from researcher.language.words import content_terms, fold, terms
from researcher.retrieval.query import without
from researcher.store.collection import Collection
from researcher.store.records import Card

_IN_NAMES, _IN_OPENING = 0.7, 0.6  # against 1 in the title
_NEAR_BEST = 0.6
_SURE = 1.2  # in terms that each fit one document alone
_DISTINCTIVE = 0.25
_SHORTLIST, _MOST_DOCUMENTS = 60, 6
_SHARPNESS = 4
_HEAD_TERMS = 40  # a letterhead, or a block of parties
_KINDS = frozenset(terms("agreement contract policy lease report document guide manual handbook minutes"))
_CONTRACTS = frozenset(terms("agreement contract lease"))


@dataclass(frozen=True, slots=True)
class Scope:
    strength: dict[int, float] = field(default_factory=dict)  # by document, from 0 to 1, the likeliest first
    rest: Question | None = None  # the question without the words that name them
    heads: dict[int, set[str]] = field(default_factory=dict)  # its terms that are in each one's first lines


def named_documents(collection: Collection, question: Question, allowed: Many[int] | None) -> Scope:
    total = len(collection.documents)
    asked, as_names = _candidate_terms(question)
    holders = collection.card_holders(asked) if total > 1 else {}
    rough: dict[int, float] = defaultdict(float)
    for ids in holders.values():
        for id in ids if allowed is None else ids & set(allowed):
            rough[id] += _rarity(len(ids), total)
    shortlist = sorted(rough, key=lambda id: -rough[id])[:_SHORTLIST]
    # A note or an abstract is found by searching; there is nothing to search for within it.
    known = collection.cards(id for id in shortlist if _has_parts(collection, id))
    collection.frequencies([term for term in asked if known and holders[term]], of_documents=True)
    scores: dict[int, dict[str, float]] = defaultdict(dict)
    for term in asked if known else ():
        for id, worth in _worth(collection, term, term in as_names, known, len(holders[term])).items():
            scores[id][term] = worth
    sums = {id: sum(each.values()) for id, each in scores.items()}
    if not (best := max(sums.values(), default=0)):
        return Scope()
    named = sorted((id for id in sums if sums[id] >= _NEAR_BEST * best), key=lambda id: (-sums[id], id))
    strength = {id: min(1, best / _SURE) * (sums[id] / best) ** _SHARPNESS for id in named[:_MOST_DOCUMENTS]}
    likeliest = [id for id in strength if sums[id] >= 0.9 * best]
    distinctive = {term for id in likeliest for term, worth in scores[id].items() if worth >= _DISTINCTIVE}
    rest = _rest(question.text, distinctive, {term for id in likeliest for term in scores[id]})
    heads = {id: asked.intersection(known[id].opening[:_HEAD_TERMS]) for id in known}
    return Scope(strength, question.part(rest if content_terms(rest) else None), heads)


def files_named(collection: Collection, question: Question) -> set[int]:
    """The documents whose file's whole name it has."""
    typed, named = question.text.casefold(), set[int]()
    if "." not in typed.rstrip("."):
        return named
    files = {id: each.file.rpartition("/")[2].casefold() for id, each in collection.documents.items()}
    for file in sorted({each for each in files.values() if each in typed}, key=len, reverse=True):
        typed, count = re.subn(rf"(?<![\w-]){re.escape(file)}(?!\w)", " ", typed)
        named |= {id for id in files if count and files[id] == file}
    return named


def named_outright(collection: Collection, question: Question, allowed: Many[int] | None) -> set[int]:
    """The documents that it names beyond doubt, with their amendments and other editions.

    That is by a file's whole name, or by a kind after a name or after all the rest of a title: "the Birch
    agreement", "the sick pay policy".
    """
    documents = [each for id, each in collection.documents.items() if allowed is None or id in allowed]
    named = files_named(collection, question) & {each.id for each in documents}
    said = terms(question.text)
    names = {term for name in question.names for term in terms(name.text)} - _KINDS
    for n in (n for n, term in enumerate(said) if term in _KINDS):
        called, kinds = collection.cached(_terms_called_by), kinds_like(said[n])
        # Each word before the kind must fit, back to the first small word.
        before = set(takewhile(question.terms.__contains__, reversed(said[:n])))
        for each in (d for d in documents if before and kinds & called[d.id] and before <= called[d.id]):
            title = set(content_terms(each.title))
            if before & names or before - title or title - _KINDS <= before:
                named.add(each.id)
    return _with_relatives(collection, named) & {d.id for d in documents} if named else named


def kinds_like(term: str) -> frozenset[str]:
    return _CONTRACTS if term in _CONTRACTS else frozenset([term])


def names_borne(collection: Collection, question: Question, document_id: int, scope: Scope) -> str:
    """The question's names that are in the document's title or first lines, or are its parties.

    Its clauses need not repeat them.
    """
    document = collection.documents.get(document_id)
    parties = collection.catalogue.parties.get(document_id, frozenset())
    borne = set(terms(f"{document.title} {document.file} {' '.join(parties)}")) if document else set()
    borne |= scope.heads.get(document_id, set())
    names = [part for name in question.names for part in name.parts if set(content_terms(part)) <= borne]
    # A party is known by its first word in any letter case.
    firsts = {party.partition(" ")[0] for party in parties}
    return ", ".join(names or [word for word in re.findall(r"\w+", question.text) if fold(word) in firsts])


def _terms_called_by(collection: Collection) -> dict[int, set[str]]:
    parties = collection.catalogue.parties
    return {
        id: set(terms(" ".join([each.title, unglued(each.file.rpartition("/")[2]), *parties.get(id, ())])))
        for id, each in collection.documents.items()
    }


def _with_relatives(collection: Collection, ids: set[int]) -> set[int]:
    """And the documents that change them, that they change, and so on."""
    catalogue, found = collection.catalogue, set(ids)
    groups = [{each.later, each.earlier} for each in catalogue.lineage]
    while new := {id for group in groups if group & found for id in group} - found:
        found |= new
    return found


def _has_parts(collection: Collection, id: int) -> bool:
    document = collection.documents.get(id)
    return document is not None and len(document.passage_ids) > (2 if document.has_sections else 4)


def _candidate_terms(question: Question) -> tuple[set[str], set[str]]:
    """Its terms, and those of them that are written as names or lead up to a kind: "the boat
    hire agreement".
    """
    # A code is searched for, wherever it stands. Of several years, the report of the last covers the others.
    codes = {term for phrase in question.codes for term in phrase.split()}
    years = set(map(str, question.years))
    plain = re.sub(r"\bFY\s?\d+", " ", question.text)
    numbered = {term for term in terms(plain) if not term.isalpha()}  # "Amendment 2", "3M"
    written = " ".join(name.text for name in find_names(plain))
    as_names, run = set(terms(written)) | numbered | years, list[str]()
    for word in plain.split():
        run = [*run, *content_terms(word)] if content_terms(word) else []
        if _KINDS.intersection(run[-1:]):
            as_names.update(run[-4:])
    asked = set(content_terms(plain)) - codes - years
    return asked | set(sorted(years)[-1:]), as_names


def _worth(
    collection: Collection, term: str, as_name: bool, known: dict[int, Card], holders: int
) -> dict[int, float]:
    """How far the term points to each document.

    Outside a title, it must be rare in the documents' text too.
    """
    total = len(collection.documents)
    parties = collection.catalogue.parties
    in_parties = {id for id in known if term in terms(" ".join(parties.get(id, ())))}
    titled = {id for id, card in known.items() if term in card.title} | in_parties
    others = {id: _IN_OPENING for id, card in known.items() if as_name and term in card.opening}
    others |= {id: _IN_NAMES for id, card in known.items() if term in card.names}
    if not titled and not others:
        return {}
    in_text = _rarity(max(holders, collection.frequencies([term], of_documents=True)[term]), total)
    unseen = holders - sum(term in {*card.title, *card.opening, *card.names} for card in known.values())
    in_title = _rarity(len(titled) + unseen, total) if as_name or titled & others.keys() else in_text / 2
    return {id: weight * in_text for id, weight in others.items()} | dict.fromkeys(titled, in_title)


def _rarity(holders: float, total: int) -> float:
    """About 1 for a term that one document has, and 0 for one that all have."""
    return math.log((total + 1) / (max(1, holders) + 0.5)) / math.log((total + 2) / 1.5)


def _rest(question: str, distinctive: set[str], naming: set[str]) -> str:
    """Less a clause that does nothing but name the document, or else less its distinctive words
    and their kind.
    """
    clauses = re.split(r"(?<=[;:])\s", question, maxsplit=1)
    own = content_terms(clauses[0])
    if (
        len(clauses) == 2
        and distinctive & set(own)
        and sum(t in naming | _KINDS for t in own) >= len(own) / 3
    ):
        return without(clauses[1], distinctive)
    unwanted, run = set(distinctive), list[str]()
    for term in terms(question):
        if term in _KINDS and run:
            unwanted |= {*run, term}
        run = [*run, term] if term in naming else []
    return without(question, unwanted)
