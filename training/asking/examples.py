"""What the tagger is taught: each example's two texts, and what is wanted of them."""

import random
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from researcher.models.tagger import turn_context
from researcher.privacy.guard.lexicon import read_names
from training.asking.marked import QUESTIONS, Span, lines_in, unmarked
from training.labels import FOLDER, for_tuning, rows

_PLAIN, _UNRELATED, _VARIED = 1500, 500, 60  # examples that are made from others
_ORDINARY = {"route": "RAG", "count": "one", "steps": "direct", "split": "whole"}


@dataclass
class Example:
    question: str
    context: str = ""
    choices: dict[str, str] = field(default_factory=dict)
    marks: dict[str, list[Span]] = field(default_factory=dict)  # in the question
    stretches: list[tuple[str, bool, Span]] = field(
        default_factory=list
    )  # name, whether in the context, where


def examples(*, held_out: bool) -> Iterator[Example]:
    """A tenth of the lines are kept out of the tuning, to measure it by."""

    def lines(pattern: str) -> list[list[str]]:
        found = lines_in(*sorted(QUESTIONS.glob(pattern)))
        return [each for each in found if held_out == (zlib.crc32(each[1].encode()) % 10 == 0)]

    routes = lines("routes/*.txt")
    yield from (_route(label, text) for label, text in routes)
    yield from (_follow_up(*fields) for fields in lines("followups/*.txt"))
    yield from (Example(unmarked(x[1]).text, "", {"count": "one"}) for x in lines("followups/*.txt")[::3])
    yield from (_list(label, text) for label, text in lines("lists.txt"))
    yield from (_parts(label, text) for label, text in lines("parts.txt"))
    yield from (_chain(label, text) for label, text, *_ in lines("chains/*.txt"))
    yield from (Example(text, short, {"holder": label}) for label, text, short in lines("holders.txt"))
    if not held_out:
        chance = random.Random(0)
        yield from (_route(label, text) for label, text in _varied(routes, chance))
        yield from _from_organisations(chance)


def _route(label: str, line: str) -> Example:
    text, private, needed = unmarked(line)
    choices = {"route": label} | ({} if label == "RAG" else {"count": "one"})  # only files are gone through
    return Example(text, "", choices, {"private": private} | ({"needed": needed} if needed else {}))


def _follow_up(label: str, before: str, short: str, then: str) -> Example:
    leaning, _, joiner = label.partition(":")
    context, question = unmarked(turn_context(before, short)), unmarked(then)
    choices = {"leaning": leaning} | ({"joiner": joiner} if leaning == "fill" else {})
    cuts = [("cut", each is context, span) for each in (context, question) for span in each.brackets[:1]]
    return Example(question.text, context.text, choices, stretches=cuts)


def _list(label: str, line: str) -> Example:
    text, wanted, kind = unmarked(line)
    nowhere = len(text), len(text)
    both = [(name, False, (*spans, nowhere)[0]) for name, spans in (("wanted", wanted), ("kind", kind))]
    return Example(text, "", {"route": "RAG", "count": label}, stretches=both * (label == "many"))


def _parts(label: str, line: str) -> Example:
    text, items, _ = unmarked(line)
    return Example(text, "", {"split": label}, {"item": items})


def _chain(label: str, line: str) -> Example:
    text, inner, _ = unmarked(line)
    return Example(text, "", _ORDINARY | {"steps": label}, stretches=[("inner", False, x) for x in inner[:1]])


def _varied(routes: list[list[str]], chance: random.Random) -> Iterator[tuple[str, str]]:
    """Another private name, a greeting or a second question of its kind changes no route."""
    names = [
        name for kind in ("person", "invented") for name in read_names(QUESTIONS.parent / f"names/{kind}.txt")
    ]
    for label, line in routes:
        if old := [name for name in _bracketed(line) if name.replace(" ", "").isalpha()]:
            yield label, line.replace(f"[{old[0]}]", f"[{chance.choice(names)}]")
    rag, web, none = ([line for label, line in routes if label == each] for each in ("RAG", "WEB", "NONE"))
    greetings = [line for line in none if len(line.split()) <= 3]
    tasks, pick = [line.partition(": ")[0] for line in none if ": " in line], chance.choice
    for _ in range(_VARIED):
        yield "BOTH", f"{pick(rag).rstrip('?')}, and {pick(web)}"
        yield "NONE", f'{pick(tasks)}: "{pick(rag)}"'
        for label, own in (("RAG", rag), ("WEB", web)):
            yield label, f"{pick(own).rstrip('?')}, and {pick(own)}"
            yield label, f"{pick(greetings)}, {pick(own)}"


def _bracketed(line: str) -> list[str]:
    marked = unmarked(line)
    return [marked.text[start:end] for start, end in marked.brackets]


def _from_organisations(chance: random.Random) -> Iterator[Example]:
    """Most questions want one fact from one document, and stand alone, whatever came before them."""
    facts = {
        name: [row for row in rows(FOLDER / name / "questions.jsonl") if "answer" in row]
        for name in for_tuning()
    }
    for n in range(_PLAIN + _UNRELATED):
        row, before = chance.sample(facts[chance.choice(sorted(facts))], 2)
        if n < _PLAIN:
            yield Example(chance.choice(row["ask"]), "", _ORDINARY)
            if n % 3 == 0 and any(map(str.isdigit, row["answer"])):
                yield Example(chance.choice(row["ask"]), row["answer"], {"holder": "final"})
        else:
            context = turn_context(chance.choice(before["ask"]), before["answer"])
            yield Example(chance.choice(row["ask"][:2]), context, {"leaning": "alone"})
