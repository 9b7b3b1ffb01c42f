"""What a document says of itself: when it was made, when it applies, and whether it changes another."""

import re
from datetime import timedelta
from itertools import pairwise
from pathlib import Path, PurePosixPath

from researcher.clauses.wording import load, opening_features
from researcher.core.document import Document, Passage
from researcher.language.dates import find_dates, full_dates
from researcher.language.sentences import split_sentences
from researcher.store.records import Edition

CHANGERS_FILE = Path(__file__).with_name("changers.npz")
_OPENING_CHARS, _BANNER_CHARS, _SELF_DESCRIPTION_CHARS = 700, 300, 6000
_APPLIES = re.compile(
    r"(?:effect(?:ive)?(?: date)?|(?:in|into) (?:force|operation)|appl(?:y|ies|icable)|valid|commenc\w+|"
    r"start(?:s|ing)?|begin(?:s|ning)?|in vigore|decorr\w+|gültig|wirkung|en vigueur|en vigor|compter)\b"
    r"[^.;\d]{0,30}$|(?:^\W*(?:[\d.]+\s)?|, )(?:as )?(?:from|as of|dal|ab)(?: the| and including)? $",
    re.IGNORECASE,
)
_FROM = re.compile(r"\b(?:from|as of|dal|ab|partir de)(?: the)? $", re.IGNORECASE)
_OF_ANOTHER = re.compile(r"(?:supersed|replac|amend(?:s|ing)|var(?:ies|ying)|cancel)[^.]*$", re.IGNORECASE)
_ITSELF = re.compile(
    r"\b(?:this|these|the (?:changes?|amendments?|new \w+)|"
    r"il presente|diese[rs]?)\b|^\W*(?:it|they)\b(?! was)",
    re.IGNORECASE,
)
_DRAFT = re.compile(
    r"\b(?:draft|proposal|proposed|for (?:discussion|consultation|comment)|unsigned|"
    r"not (?:yet )?(?:been )?(?:signed|approved|adopted|agreed)|bozza|proposta|entwurf|borrador|brouillon)\b",
    re.IGNORECASE,
)
_AMENDMENT = re.compile(
    r"\b(?:amendments?|addendum|variation|modification|rider|side letter|supplement|corrigendum|changes? to|"
    r"modifica|nachtrag|änderung|avenant|adenda)\b",
    re.IGNORECASE,
)
_DECISIONS = re.compile(
    r"\b(?:minutes|meeting|AGM|notice|memo(?:randum)?|decision|resolution|circular|announcement|update|letter|"
    r"newsletter|verbale|protokoll|procès-verbal|acta)\b",
    re.IGNORECASE,
)
_RELATIONS = {
    "amends": re.compile(r"\b(?:amends?|var(?:ies|y)|modifies|modifica|ändert|modifie)\b", re.IGNORECASE),
    "replaces": re.compile(
        r"\b(?:supersedes?|replaces?|revokes?|takes? the place of|sostituisce|ersetzt|remplace|sustituye)\b",
        re.IGNORECASE,
    ),
}
# Most contracts "supersede all prior understandings", which names no document.
_NO_DOCUMENT = re.compile(r"\b(?:understandings?|negotiations?|oral|representations|discussions)\b")


def extract(document: Document, passages: list[Passage], file: str) -> Edition:
    head = [*passages[:8], *passages[8:][-1:]]
    text = "\n".join(passage.text for passage in head)
    name = f"{document.title}\n{PurePosixPath(file).stem.replace('_', ' ')}"
    sentences = split_sentences(text[:_SELF_DESCRIPTION_CHARS]) + split_sentences(text[-_OPENING_CHARS:])
    opening = split_sentences(text[:_OPENING_CHARS])
    own = [s for s in dict.fromkeys(sentences) if s in opening or _ITSELF.search(s[:60])]
    relation, target = _relation(name, own)
    if file.lower().endswith((".eml", ".msg")):
        relation = relation or "decides"
    if not relation and _opens_a_change(f"{document.title}\n{text}"):
        relation = "may change"
    banner = [line for line in text[:_BANNER_CHARS].split("\n") if len(line) < 120]
    folders = " ".join(PurePosixPath(file).parts[:-1]).replace("drafts", "draft")
    return Edition(
        made=_made(name, opening),
        effective=next(filter(None, map(applies_from, own)), None),
        # Minutes mention drafts and proposals without being one.
        draft=any(map(_DRAFT.search, [name, folders, *(() if relation == "decides" else banner)])),
        relation=relation,
        target=target,
    )


def applies_from(sentence: str, *, loosely: bool = False) -> str | None:
    """The date from which the sentence says that something applies. `loosely` takes any "from DATE"."""
    for dated in full_dates(sentence):
        before = sentence[: dated.start]
        cued = _APPLIES.search(before[-80:]) or (loosely and _FROM.search(before[-20:]))
        # "It replaces the list effective 1 May 2024" dates that list, but "replaces it with effect
        # from" this one.
        if cued and (
            loosely or not _OF_ANOTHER.search(before) or re.search(r"\bwith effect|\band\b", before)
        ):
            return dated.first.isoformat()
    return None


def lapses_on(sentence: str) -> str | None:
    """The first day on which a change "from DATE until DATE" no longer holds."""
    for start, end in pairwise(full_dates(sentence)):
        if re.fullmatch(
            r",? (?:until|to|through|till|up to)(?: and including)? ", sentence[start.end : end.start]
        ):
            return (end.last + timedelta(1)).isoformat()
    return None


def _opens_a_change(opening: str) -> bool:
    return bool(load(CHANGERS_FILE).log_odds([opening_features(opening)])[0, 0] > 0)


def _made(name: str, opening: list[str]) -> str | None:
    for text in [name, *opening]:
        for dated in full_dates(text):
            if not _OF_ANOTHER.search(text[: dated.start]) and not (text is name and _AMENDMENT.search(name)):
                return dated.first.isoformat()
    return next((d.first.isoformat() for d in find_dates(name) if d.precision == "year"), None)


def _relation(name: str, sentences: list[str]) -> tuple[str, str]:
    """How it bears on another document, and the words that say which."""
    stated = {
        relation: sentence
        for relation, verb in _RELATIONS.items()
        for sentence in reversed(sentences)
        if (found := verb.search(sentence))
        and (found.start() == 0 or _ITSELF.search(sentence[: found.start()]))
        and not _NO_DOCUMENT.search(sentence)
        and not re.search(r"\b(?:may|not|to|shall|can)\b", sentence[: found.start()])
    }
    if re.search(r"(?i)\b(?:minutes|meeting)\b", name):
        return "decides", ""
    if _AMENDMENT.search(name) or "amends" in stated:
        return "amends", stated.get("amends", "")
    if "replaces" in stated:
        return "replaces", stated["replaces"]
    return "decides" if _DECISIONS.search(name) else "", ""
