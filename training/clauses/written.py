"""Model-written, model-labelled contracts: `[kind:words]` marks a value, and `{kinds}` ends a clause."""

import re
from collections.abc import Iterator
from pathlib import Path

from researcher.clauses.kinds import DELETES, KINDS, TRAITS
from training.clauses.public import Labels

_FOLDER = Path(__file__).parent / "contracts"
_LABELLED = (
    "title parties signed start term renewal renewal_notice law non_compete exclusivity free_exit "
    f"control_change assignment audit cap uncapped insurance {DELETES}"
)
_IN_NDAS = f"title parties signed term law staff_poaching {' '.join(list(KINDS)[41:])}"
_ONLY_IN = {"from_event": "denials", "extends": "extensions"}  # files that label them
_VALUE, _KINDS = re.compile(r"\[(\w+):([^\[\]]*)\]"), re.compile(r" *\{([\w ]+)\}")


def files_in(text: str) -> Iterator[tuple[str, str]]:
    """Each starts with a line `=== NAME`."""
    parts = re.split(r"^=== (\S+)\n", text, flags=re.MULTILINE)
    return zip(parts[1::2], parts[2::2], strict=True)


def unpack(target: Path) -> dict[str, Labels]:
    target.mkdir(parents=True, exist_ok=True)
    found = {}
    for source in sorted(_FOLDER.glob("*.txt")):
        for name, text in files_in(source.read_text("utf-8")):
            name = f"{source.stem}-{name}"
            (target / name).write_text(_plain(text), "utf-8")
            labels = found[name] = Labels(
                {kind: [] for kind in (_IN_NDAS if source.stem == "secrecy" else _LABELLED).split()}
            )
            for line in text.split("\n"):
                kinds = " ".join(_KINDS.findall(line)).split()
                for kind in labels.quotes.keys() & kinds:
                    labels.quotes[kind].append(_plain(line))
                for trait in (
                    trait
                    for trait, kind in TRAITS.items()
                    if kind in kinds and _ONLY_IN.get(trait, source.stem) == source.stem
                ):
                    is_said = trait in kinds or f"not_{TRAITS[trait]}" in kinds
                    labels.traits[trait] = labels.traits.get(trait, False) or is_said
                for mark, words in _VALUE.findall(line):
                    labels.values[mark].append(words)
    return found


def _plain(text: str) -> str:
    return _VALUE.sub(r"\2", _KINDS.sub("", text))
