"""Break a question into the smaller ones of a report. A model sees only the user's words here."""

import json
import re
from collections import Counter
from collections.abc import Sequence

from researcher.core.errors import ModelError
from researcher.core.events import Reporter
from researcher.language.questions import ASKING, Question
from researcher.language.words import content_terms
from researcher.models.chat import ChatModel
from researcher.models.tagger import Span, Tagger
from researcher.retrieval.query import without
from researcher.retrieval.scope import named_documents
from researcher.store.collection import Collection

_PLAN = (
    "Break the question into two to four short questions that "
    "each stand alone. Keep its names. Reply as JSON."
)
_REWORD = (
    "This question found nothing. Ask it once more in plain, different words. Keep its names. Reply as JSON."
)
_SCHEMA = {
    "type": "object",
    "properties": {"questions": {"type": "array", "items": {"type": "string"}, "maxItems": 4}},
    "required": ["questions"],
}
_BETWEEN_ITEMS = re.compile(r"\s*[,;]\s+(?:(?:and|or)\s+)?(?:\(?(?:\d|[a-z])[.)]\s+)?|\s+(?:and|or)\s+")


def plan(
    asked: Question,
    collections: Sequence[Collection],
    tagger: Tagger,
    model: ChatModel | None,
    most: int,
    report: Reporter,
) -> list[tuple[str, bool]]:
    """Each question, and whether it borrows a document's words, so that it must stay on this machine.

    Every part that the user named is there, even beyond `most`.
    """
    question, names = asked.text, [name.text for name in asked.names]
    sides = asked.sides if asked.is_comparison and len(asked.sides) == len(names) else ()
    if sides and (items := _listed(tagger, asked, apart_from_names=True)):
        return [(f"{question[start:end]}: {name}", False) for start, end in items for name in names]
    if sides and not set(content_terms(question)) - set(content_terms(" ".join(names))) - ASKING - {
        "compar",
        "differ",
        "between",
        "term",
    }:
        shared = _shared_headings(collections, sides)[: max(1, most // len(names))]
        if shared:
            return [(f"{heading}: {name}", True) for heading in shared for name in names]
    planned = [text for side in asked.sides or [asked] for text in _one_by_one(tagger, side)]
    if model and len(planned) < 2:
        planned += _asked_of(model, _PLAN, question, report)[: most - 1]
    return [(text, False) for text in dict.fromkeys(planned)]


def _one_by_one(tagger: Tagger, asked: Question) -> list[str]:
    """The question once for each item of its list."""
    text, items = asked.text, _listed(tagger, asked)
    if len(items) < 2 or tagger.read(text).choice("split") != "parts":
        return [text]
    return [text[: items[0][0]] + text[start:end] + text[items[-1][1] :] for start, end in items]


def _listed(tagger: Tagger, asked: Question, *, apart_from_names: bool = False) -> list[Span]:
    """The tagger finds where a list begins and ends, and which "and" is within an item."""
    marked = tagger.read(asked.text).question.marked("item")
    if apart_from_names:
        marked = [(a, b) for a, b in marked if not any(a < x.end and x.start < b for x in asked.names)]
    if not marked:
        return []
    edges = [marked[0][0]]
    for gap in _BETWEEN_ITEMS.finditer(asked.text, marked[0][0], marked[-1][1]):
        if not gap[0].strip().isalpha() or not any(a < gap.start() and gap.end() < b for a, b in marked):
            edges += gap.span()
    return list(zip(edges[::2], [*edges[1::2], marked[-1][1]], strict=True))


def reworded(question: str, model: ChatModel | None, report: Reporter) -> str | None:
    """Another try at a question that found nothing: in the model's words, or in its bare terms."""
    others = _asked_of(model, _REWORD, question, report) if model else [without(question, ASKING)]
    return next((text for text in others if content_terms(text) != content_terms(question)), None)


def _asked_of(model: ChatModel, instructions: str, question: str, report: Reporter) -> list[str]:
    try:
        reply = model.complete(instructions, question, report, max_tokens=160, schema=_SCHEMA)
        proposed = [" ".join(text.split()) for text in json.loads(reply.text)["questions"]]
    except (ModelError, ValueError, KeyError, TypeError, AttributeError):
        report.warn("the model gave no usable plan, so the question is researched as it stands.")
        return []
    return [
        text
        for text in proposed
        if len(text) < 300 and set(content_terms(text)) & set(content_terms(question))
    ]


def _shared_headings(collections: Sequence[Collection], sides: Sequence[Question]) -> list[str]:
    """The topics that the named documents' main headings have in common, in the first one's order."""
    titles: list[list[str]] = []
    for side in sides:
        for collection in collections:
            if named := list(named_documents(collection, side, None).strength):
                trees = collection.sections(named).values()
                titles.append(
                    [section.title for section in max(trees, key=len) if section.title and section.label]
                )
                break
    if len(titles) < 2:
        return []
    uses = Counter(term for each in titles for term in set(content_terms(" ".join(each))))
    return [
        title
        for title in dict.fromkeys(titles[0])
        if any(uses[t] == len(titles) for t in content_terms(title))
    ]
