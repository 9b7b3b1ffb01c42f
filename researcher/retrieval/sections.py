"""Sections asked for by number or by name are looked up in the section tree, not by similarity."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import takewhile

from researcher.core.document import Section
from researcher.core.evidence import Evidence
from researcher.language.numbering import canonical
from researcher.language.questions import ASKING, Question
from researcher.language.references import ATTACHMENT, Reference
from researcher.language.words import content_terms
from researcher.store.collection import Collection

_SHORT_CHARS = 3000
_IS_ATTACHMENT = re.compile(rf"\W*(?:{ATTACHMENT})\b", re.IGNORECASE)


def numbered(collection: Collection, document_id: int, reference: Reference) -> list[Evidence]:
    """The section, or where the tree has none so deep ("4(b)"), the one that it is in."""
    tree = collection.sections([document_id]).get(document_id, [])
    label = reference.label
    while label:
        found = [
            n
            for n, section in enumerate(tree)
            if section.label
            and canonical(section.label) == label
            and bool(_IS_ATTACHMENT.match(section.heading)) == reference.is_attachment
        ]
        if found:
            # Numbering starts again in lists and attachments: the main text is the highest, and comes first.
            best = min(
                found,
                key=lambda n: (not tree[n].heading.lower().startswith(reference.word[:3]), tree[n].level),
            )
            return _whole(collection, document_id, tree, best)
        label = label.rpartition(".")[0] if not label[-1].isdigit() else ""
    return []


def titled(collection: Collection, document_id: int, question: Question) -> list[Evidence]:
    """The section whose title is all that the question asks for."""
    if not (asked := set(question.terms) - ASKING):
        return []
    tree = collection.sections([document_id]).get(document_id, [])
    found = [n for n, section in enumerate(tree) if set(content_terms(section.title)) - ASKING == asked]
    return _whole(collection, document_id, tree, min(found, key=lambda n: tree[n].level)) if found else []


def in_its_clause(collection: Collection, source: Evidence, text: str) -> Evidence:
    """With its `section` taken down to the sub-clause that the text stands in."""
    stored = collection.passages([source.passage_id or 0]).get(source.passage_id or 0)
    at = source.text.find(text.partition("\n")[0])
    if not stored or at < 0 or source.form == "table" or source.role == "section":
        return source
    tree, start = collection.sections([stored.document_id])[stored.document_id], stored.passage.section
    inner = list(takewhile(lambda each: each.level > tree[start].level, tree[start + 1 :]))
    path: list[Section] = []
    for line in source.text[: at + len(text)].split("\n"):
        if opened := next((each for each in inner if _opens(line, each)), None):
            path, inner = (
                [*(each for each in path if each.level < opened.level), opened],
                inner[inner.index(opened) + 1 :],
            )
    known = (source.section or "").split(" > ")
    names = [each.label if each.heading.startswith(text) else each.heading or each.label for each in path]
    names = [name for name in names if name not in known]
    return replace(source, section=" > ".join(filter(None, [source.section, *names])) or None)


def continued(collection: Collection, source: Evidence, sentence: str) -> Evidence | None:
    """The passage with its neighbour, if the sentence at that end of it is only a part of one."""
    id, own = source.passage_id or 0, collection.documents[source.document_id or 0].passage_ids
    lacks_start = source.text.startswith(sentence) and sentence[0].islower()
    lacks_end = source.text.endswith(sentence) and (sentence[-1].isalnum() or sentence[-1] in ",;")
    ids = [each for each in range(id - lacks_start, id + lacks_end + 1) if each in own]
    parts = [each for each in collection.evidence(ids) if each.form == "text"]
    if len(parts) < 2 or any(part.read_by for part in parts):  # a model's words stay apart
        return None
    return replace(
        source, text=reduce(_joined, (part.text for part in parts)), passage_id=parts[0].passage_id
    )


def _whole(collection: Collection, document_id: int, tree: Sequence[Section], start: int) -> list[Evidence]:
    section = tree[start]
    end = next((n for n in range(start + 1, len(tree)) if tree[n].level <= section.level), len(tree))
    parent = next((n for n in reversed(range(start)) if tree[n].level < section.level), None)
    stored = [
        p
        for p in collection.passages_of(document_id)
        if start <= p.passage.section < end or p.passage.section == parent
    ]
    parts = []
    for item, evidence in zip(stored, map(collection.as_evidence, stored), strict=True):
        if item.passage.section != parent:
            parts.append(evidence)
        elif text := _lines_of(evidence.text, section, tree[end] if end < len(tree) else None):
            name = " > ".join(filter(None, [evidence.section, section.heading or section.label]))
            parts.append(replace(evidence, text=text, section=name))
    if len(parts) > 1 and sum(len(part.text) for part in parts) <= _SHORT_CHARS:
        text = parts[0].text
        for part in parts[1:]:
            text = _joined(text, part.text)
        path = (parts[0].section or "").split(" > ")
        name = " > ".join(path[: path.index(section.heading) + 1] if section.heading in path else path)
        parts = [replace(parts[0], text=text, section=name, form="text")]
    return [replace(part, role="section") for part in parts]


def _lines_of(text: str, section: Section, following: Section | None) -> str:
    """A short clause's share of the passage that it has in common with its neighbours."""
    lines = text.split("\n")
    first = next((n for n, line in enumerate(lines) if _opens(line, section)), len(lines))
    last = next(
        (n for n in range(first + 1, len(lines)) if following and _opens(lines[n], following)), len(lines)
    )
    return "\n".join(lines[first:last])


def _opens(line: str, section: Section) -> bool:
    if section.title and line.startswith(section.heading):
        return True
    return bool(
        section.label and re.match(rf"(?:[^\W\d]+\.? |§ ?|\()?{re.escape(section.label)}(?!\.?\w)", line)
    )


def _joined(text: str, following: str) -> str:
    overlap = text.find(following[:30], max(0, len(text) - len(following)))
    if overlap >= 0 and following.startswith(text[overlap:]):
        return text[:overlap] + following
    return f"{text}\n{following}"
