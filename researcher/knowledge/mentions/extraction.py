"""The names and values that a document mentions, found with no model, for the guard and the entity graph."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from researcher.core.document import Document, Passage
from researcher.knowledge.mentions.lookup_keys import keys_of
from researcher.language.forms import FormKind
from researcher.language.names import NameKind, find_spans
from researcher.store.records import StoredMention

Kind = NameKind | FormKind
_LOWER_CASE_WORD = re.compile(r"(?<![\w@./-])[a-zß-ɏά-џ]+(?![\w@]|\.\w)")


@dataclass(frozen=True, slots=True)
class Mention:
    """`text` is `passages[passage].text[start:end]`. An empty span is in the title or a heading."""

    text: str
    kind: Kind
    passage: int
    start: int
    end: int


def extract(document: Document, passages: list[Passage], file: str) -> list[Mention]:
    lower_case = set(_LOWER_CASE_WORD.findall("\n".join(passage.text for passage in passages)))
    found: list[Mention] = []
    headings_read: set[str] = set()
    for position, passage in enumerate(passages):
        for heading in (document.title, *passage.headings):
            if heading not in headings_read:
                headings_read.add(heading)
                found += [
                    Mention(heading[start:end], "capitalised" if kind == "name" else kind, position, 0, 0)
                    for kind, start, end in find_spans(heading, lower_case)
                ]
        found += [
            Mention(passage.text[start:end], kind, position, start, end)
            for kind, start, end in find_spans(passage.text, lower_case)
        ]
    return _with_shared_kinds(found)


def keyed(extracted: list[Mention]) -> list[StoredMention]:
    """Once under each key that finds it."""
    uses = Counter((mention.text, mention.kind) for mention in extracted)
    return [
        StoredMention(key, kind, text, n) for (text, kind), n in uses.items() for key in keys_of(text, kind)
    ]


def _with_shared_kinds(mentions: list[Mention]) -> list[Mention]:
    """What one place says of a name holds wherever the document uses that name, or its short form."""
    kinds: dict[str, Kind] = {}
    for mention in mentions:
        if mention.kind in ("person", "organisation", "project"):
            words = mention.text.replace(",", "").split()
            forms = {
                "person": [words[0], words[-1]],
                "organisation": [" ".join(words[:-1])] if len(words) > 2 else [],
                "project": [words[-1]],
            }[mention.kind]
            kinds |= dict.fromkeys([mention.text, *forms], mention.kind)
            if mention.kind == "organisation":
                kinds.setdefault(words[0], "organisation")
    for weaker in ("term", "name"):
        kinds = {mention.text: mention.kind for mention in mentions if mention.kind == weaker} | kinds
    return [
        replace(mention, kind=kind)
        if mention.kind in ("term", "name", "capitalised")
        and (kind := kinds.get(mention.text, mention.kind)) != mention.kind
        else mention
        for mention in mentions
    ]
