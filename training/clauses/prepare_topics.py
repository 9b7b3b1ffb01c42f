"""Write what tuning the topic model needs: python -m training.clauses.prepare_topics WORK"""

import json
import random
import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from researcher.clauses.kinds import KINDS
from researcher.clauses.topics import CHANNELS, CHOICES, MOST_TOKENS, NO_KIND, Topic
from researcher.core.workspace import load_settings
from researcher.models.catalogue import EMBEDDER
from researcher.models.pieces import Pieces, Tokens
from researcher.resources import Resources
from training.base import joined, save_base
from training.clauses.corpus import CONTRACT_TITLE
from training.labels import FOLDER, for_tuning
from training.reading.cases import cases_of

_TRAINING = Path(__file__).parent.parent
_FORMS = {"yes": "whether", "no": "whether", "with": "which", "without": "which"}
_ELSEWHERE = 900  # questions about documents that are no contracts
_EPOCHS = 10
_TYPES = (
    "supply distribution licence services franchise sponsorship hosting outsourcing consulting joint-venture "
    "non-disclosure confidentiality reseller maintenance development agency marketing transportation"
)
_NAMINGS = (
    "In the {name} {type} agreement, {asked}",
    "Under {name}'s {type} contract with {other}, {asked}",
    "Consider the {type} agreement between {name} and {other}; {asked}",
    "{name} {type} agreement: {asked}",
    "{bare} in the {name} {type} agreement?",
    "{bare} under the contract between {name} and {other}?",
    "{bare} ({name})",
)


def examples(*, held_out: bool) -> Iterator[tuple[str, Topic]]:
    """A tenth of the written ones is held out. A value stands in square brackets."""
    for file in sorted((_TRAINING / "clauses" / "questions").glob("*.txt")):
        for line in filter(None, file.read_text("utf-8").split("\n")):
            kind, form, text = line.split(" ", 2)
            if (zlib.crc32(text.encode()) % 10 == 0) == held_out:
                value = "".join(re.findall(r"\[(.*?)\]", text)[:1])
                topic = Topic(kind, _FORMS.get(form, form), form in ("no", "without"), value)  # type: ignore[arg-type]
                yield re.sub(r"[\[\]]", "", text), topic


def main(work: Path) -> None:
    chance, written = random.Random(0), list(examples(held_out=False))
    names = re.split(r"\s*[,;\n|]\s*", (_TRAINING / "names" / "invented.txt").read_text("utf-8").strip())
    named = [
        (
            chance.choice(_NAMINGS).format(
                name=chance.choice(names),
                other=chance.choice(names),
                type=chance.choice(_TYPES.split()),
                asked=text,
                bare=text.rstrip("?."),
            ),
            topic,
        )
        for text, topic in written
        if not topic.is_of_many and not any(word[0].isupper() for word in text.split()[1:])
        if chance.random() < 0.25
    ]
    elsewhere = [
        (text, Topic(NO_KIND, "what")) for text in chance.sample(sorted(_not_of_contracts()), _ELSEWHERE)
    ]
    encoders = Resources(load_settings()).encoders
    pieces, (opening, middle, _, _) = Pieces(encoders.general), encoders.general.frame()
    texts, targets = [], []
    for text, topic in [*written, *named, *elsewhere]:
        tokens = pieces(text)
        texts += [[], tokens.ids[:MOST_TOKENS]]
        targets.append(_targets(text, topic, tokens, len(opening) + len(middle)))
    order = [n for _ in range(_EPOCHS) for n in chance.sample(range(len(targets)), len(targets))]
    (work / "topics.json").write_text(
        json.dumps({"channels": len(CHANNELS), "targets": targets, "order": order})
    )
    save_base(work / "topics-base.npz", encoders.general, encoders.folder(EMBEDDER), joined(texts))


def _not_of_contracts() -> set[str]:
    def is_contract(file: Path) -> bool:
        return bool(CONTRACT_TITLE.search(file.name + file.read_text("utf-8", "replace")[:100]))

    return {
        case["question"]
        for name in for_tuning()
        for case in cases_of(name)
        if case.get("file") and not is_contract(FOLDER / name / "docs" / case["file"])
    }


def _targets(text: str, topic: Topic, tokens: Tokens, start: int) -> dict[str, Any]:
    chosen = {"kind": topic.kind} | ({"form": topic.form} if topic.kind != NO_KIND else {})
    if topic.form in ("whether", "which") and topic.kind in KINDS:
        chosen |= dict.fromkeys(("sense", f"sense of {topic.kind}"), CHOICES["sense"][topic.is_opposite])
    choices = [
        ([CHANNELS[f"{choice} {each}"] for each in CHOICES[choice]], CHOICES[choice].index(option))
        for choice, option in chosen.items()
    ]
    points = []
    if topic.value:
        at, own = text.index(topic.value), list(range(start, start + len(tokens.ids)))
        inside = [n for n, begins in enumerate(tokens.starts) if at <= begins < at + len(topic.value)]
        points = [(CHANNELS["first"], own, inside[0]), (CHANNELS["last"], own, inside[-1])]
    return {"choices": choices, "marks": [], "points": points}


if __name__ == "__main__":
    main(Path(sys.argv[1]))
