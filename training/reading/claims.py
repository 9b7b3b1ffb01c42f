"""The checker's examples: claims, and yes-or-no questions, each with its evidence."""

from itertools import pairwise
from typing import Any

from researcher.core.evidence import Evidence
from researcher.language.lines import lines_of
from training.labels import FOLDER, FOR_THE_DECISION, for_tuning, rows

Row = dict[str, Any]
QUESTIONS = "verdicts"  # the source whose claims are questions
_RECOMBINED = 4  # one in so many pairs of true claims


def claims() -> list[Row]:
    """Of those that belong to no organisation, a third are held out, but for the questions."""
    files = {name: FOLDER / name / "claims.jsonl" for name in (*for_tuning(), *FOR_THE_DECISION)}
    files |= {file.stem: file for file in sorted(FOLDER.with_name("claims").glob("*.jsonl"))}
    written = [
        {"evidence": row["evidence"], "claim": claim, "supported": label == "true", "line": n}
        | {"source": "organisations" if file.stem == "claims" else name}
        | {"held_out": name in FOR_THE_DECISION or (name == file.stem != QUESTIONS and n % 3 == 0)}
        for name, file in files.items()
        for n, row in enumerate(rows(file))
        for label in ("true", "false")
        for claim in row[label]
    ]
    true = [each for each in written if each["supported"] and each["source"] != QUESTIONS]
    return written + [
        made for held in (True, False) for made in _recombined([x for x in true if x["held_out"] == held])
    ]


def _recombined(true: list[Row]) -> list[Row]:
    """Most false claims are small edits and most true ones paraphrases, which would teach that sharing words
    is a bad sign. These are the everyday cases: a copy, a stray claim, and one that is half supported.
    """
    made = []
    for one, other in list(pairwise({claim["evidence"]: claim for claim in true}.values()))[::_RECOMBINED]:
        both = f"{one['claim'].rstrip('.')}, and {other['claim']}"
        cases = [
            (
                one["evidence"],
                max((x.plain for x in lines_of(Evidence(text=one["evidence"]))), key=len),
                True,
            ),
            (f"{one['evidence']}\n{other['evidence']}", both, True),
            (one["evidence"], other["claim"], False),
            (one["evidence"], both, False),
        ]
        made += [
            one | {"evidence": evidence, "claim": claim, "supported": supported, "source": "recombined"}
            for evidence, claim, supported in cases
        ]
    return made
