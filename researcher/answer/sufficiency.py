"""Whether a quotation answers the question at all.

One threshold on a score fails here, since paraphrases score low and near misses high. So each doubt
raises the score that is needed: the evidence isn't about what the question names, or lacks the kind of fact
asked for.
"""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from researcher.answer.quotes import Quote
from researcher.core.evidence import Evidence
from researcher.language.dates import find_dates
from researcher.language.questions import names_in, wanted_kind
from researcher.language.references import find_references
from researcher.language.sentences import split_sentences
from researcher.language.words import content_terms, terms
from researcher.models.encoders import Encoders
from researcher.retrieval.sections import ASKING
from researcher.store.library import Library

# All in the cross-encoder's logits, which run from about -11 to 10.
_NEEDED, _NEEDED_OF_A_PARAPHRASE, _FOR_ONE_SIDE = -5.0, -9.0, -1.5
_NO_CODE, _OTHER_DATE, _NO_NAME, _NO_FOCUS, _NO_FACT, _NO_DATE, _NO_WORD = 20.0, 8.0, 6.5, 5.0, 4.0, 3.0, 3.0
_PARAPHRASE_LIKENESS = 0.38
_STEM = 4  # letters that a misspelt or derived name still shares: "India", "Indian"
_SLIP = 0.85  # about one letter in seven
_OWN_CASE = re.compile(r"\b(?:I|(?i:my|me|we|our|us))\b")
_FOCUS = re.compile(
    r"\b(?:how much|how many|which|what) (\w+\b)(?<!ed)|(?:['’]s| for an?| for the) (?:\w+ )?(\w+)\W*$",
    re.IGNORECASE,
)
# These only say what sort of answer is wanted, so the answer need not repeat them.
_SORTS = ASKING | set(
    content_terms(
        "name called person people year date day time money amount "
        "share percentage percent number kind type sort "
        "way long soon often current currently today now cap limit period value according happened"
    )
)


def answers(
    encoders: Encoders,
    library: Library,
    question: str,
    quote: Quote,
    evidence: Sequence[Evidence],
    *,
    leniently: bool,
) -> bool:
    """`leniently` is for one side of a larger question, which no quotation can answer whole."""
    asked = quote.source.asked or question
    said = _said(library, quote, evidence)
    no_fact = _NO_FACT if wanted_kind(question) and not quote.facts else 0
    no_fact *= 2 if quote.source.form == "table" else 1  # a row can't say it in other words
    # People describe their own case in their own words, where the cross-encoder looks for the document's.
    if _OWN_CASE.search(question) and not no_fact and quote.likeness >= _PARAPHRASE_LIKENESS:
        needed = _NEEDED_OF_A_PARAPHRASE
    else:
        needed = _NEEDED + (_FOR_ONE_SIDE if leniently else sum(_words_missing(asked, said)))
    if (topic := set(content_terms(asked)) - _SORTS) and topic <= set(terms(quote.heading)):
        needed, no_fact = _NEEDED_OF_A_PARAPHRASE, 0  # its heading says that it is the answer
    doubts = list(_names_missing(encoders, library, question, quote, evidence, said))
    if leniently:
        return (
            quote.relevance >= needed + (_NO_NAME if _NO_CODE in doubts and not quote.source.url else 0) / 2
        )
    return quote.relevance >= needed + max(doubts, default=0) + no_fact + _date_missing(question, quote, said)


def _said(library: Library, quote: Quote, evidence: Sequence[Evidence]) -> set[str]:
    """The terms of its passage, and of what its document is about."""
    source = quote.source
    whole = [
        e.text for e in evidence if (e.collection, e.passage_id) == (source.collection, source.passage_id)
    ]
    text = quote.text if source.form == "table" else " ".join([source.text, *whole])
    said = set(terms(f"{source.title} {source.file or ''} {source.section or ''} {source.about} {text}"))
    if source.collection and source.document_id:
        for card in library.open(source.collection).cards([source.document_id]).values():
            said |= {*card.title, *(() if source.form == "table" else card.names + card.opening[:80])}
    return said


def _words_missing(question: str, said: set[str]) -> Iterator[float]:
    asked = set(content_terms(question)) - _SORTS
    said = said | {
        term for term in asked if len(term) > _STEM and any(s[: _STEM + 1] == term[: _STEM + 1] for s in said)
    }
    focus = {term for match in _FOCUS.finditer(question) for term in content_terms(match[1] or match[2])}
    if focus & asked - said:
        yield _NO_FOCUS
    # In a short question every word counts.
    yield _NO_WORD * len(asked - said) / max(2, len(asked))


def _names_missing(
    encoders: Encoders,
    library: Library,
    question: str,
    quote: Quote,
    evidence: Sequence[Evidence],
    said: set[str],
) -> Iterator[float]:
    source = quote.source
    near = f"{source.title}\n{source.section}\n{source.text}"
    for reference in find_references(question) if not source.url else ():
        opens_a_line = re.search(rf"(?im)(?:^|> ){re.escape(reference.label)}\b", near)
        if not opens_a_line and reference.label not in {each.label for each in find_references(near)}:
            yield _NO_CODE
    for number in re.findall(r"\bNo\.? ?(\d+)\b", question):
        if not re.search(rf"(?:No\.? ?|#){number}\b", near):
            yield _NO_CODE
    for name in (part for each in names_in(question) for part in each.parts):
        own = content_terms(name)
        is_code = any(character.isdigit() for character in name) and not re.fullmatch(r"(?:FY|Q|H)\d+", name)
        if set(own) <= said or (not is_code and all(_is_spelt_like(term, said) for term in own)):
            continue
        if is_code:
            # A code that other evidence has may only set the scene.
            yield _NO_NAME if any(set(own) <= set(terms(e.text)) for e in evidence) else _NO_CODE
        elif not _is_tied(name, near, evidence) and _is_particular(encoders, library, source, name):
            yield _NO_NAME


def _is_spelt_like(term: str, said: set[str]) -> bool:
    """Derived from one of them, or one of them with a slip of the pen."""
    return any(other[:_STEM] == term[:_STEM] for other in said) or bool(
        get_close_matches(term, [other for other in said if other[0] == term[0]], 1, _SLIP)
    )


def _is_tied(name: str, text: str, evidence: Sequence[Evidence]) -> bool:
    """Whether some sentence puts the name beside another that the text has."""
    sentences = (
        sentence
        for e in evidence
        if name in e.text and e.form == "text"
        for sentence in split_sentences(e.text)
        if name in sentence
    )
    return any(
        other.text in text and other.text not in name for s in sentences for other in names_in(f"x {s}")
    )


def _is_particular(encoders: Encoders, library: Library, source: Evidence, name: str) -> bool:
    """Not the owner's own name, which most documents have, nor an everyday one that none has,
    such as a city.
    """
    if not source.collection:
        return True
    collection = library.open(source.collection)
    holders = min(collection.frequencies(content_terms(name), of_documents=True).values(), default=0)
    if not holders:
        return encoders.general.count_tokens(name) > 1
    return holders <= max(1, len(collection.documents) / 2)


def _date_missing(question: str, quote: Quote, said: set[str]) -> float:
    """A date in a question may only say when a rule should hold.

    Beside another date, it asks for something else.
    """
    asked = [dated for dated in find_dates(question) if dated.precision != "yearless"]
    if not asked or quote.source.clause is not None or quote.source.effective:
        return 0
    own = [
        dated for dated in find_dates(f"{quote.text}\n{quote.source.title}") if dated.precision != "yearless"
    ]
    if any(a.first <= b.last and b.first <= a.last for a in asked for b in own):
        return 0
    if any(set(terms(question[a.start : a.end])) <= said for a in asked):
        return 0
    return _OTHER_DATE if own else _NO_DATE
