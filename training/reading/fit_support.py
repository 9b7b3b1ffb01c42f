"""Fit what counts as support: python -m training.reading.fit_support

It uses the claims that the checker was not tuned on, and prints each source's balanced accuracy from weights
that were fitted on the other half of them.
"""

import json
from collections import defaultdict
from statistics import mean

from researcher.answer.support import SUPPORT_FILE, Checker
from researcher.core.evidence import Evidence
from researcher.core.workspace import load_settings
from researcher.language.lines import lines_of
from researcher.models.weights import Features, weighed
from researcher.resources import Resources
from training.choice import fit_choice
from training.reading.claims import claims

_SMALL_EDITS = ("organisations", "roles")  # words alone can't tell these, and would learn nonsense from them


def main() -> None:
    checker = Checker(Resources(load_settings()).encoders)
    held = [claim for claim in claims() if claim["held_out"]]
    weighings = [checker.weigh(c["claim"], lines_of(Evidence(text=c["evidence"])))[1] for c in held]
    held, weighings = (
        [c for c, each in zip(held, weighings, strict=True) if each],
        list(filter(None, weighings)),
    )
    weights = {}
    for name in ("checker", "words"):
        # Beside the checker, shared words would count against a claim, since many false ones are small edits.
        unused = "words" if name == "checker" else "follows"
        own = [{k: x for k, x in each.items() if unused not in k} for each in weighings]

        def fitted(chosen: list[int], own: list[Features] = own, name: str = name) -> Features:
            chosen = [n for n in chosen if name == "checker" or held[n]["source"] not in _SMALL_EDITS]
            return fit_choice([[own[n]] for n in chosen], [[held[n]["supported"]] for n in chosen])

        halves, marks = (
            [fitted([n for n, c in enumerate(held) if c["line"] % 2 == half]) for half in (1, 0)],
            defaultdict(list),
        )
        for n, claim in enumerate(held):
            is_right = (weighed(halves[claim["line"] % 2], own[n]) > 0) == claim["supported"]
            marks[claim["source"], claim["supported"]].append(is_right)
        print(
            name,
            {source: round(mean(mean(marks[source, x]) for x in (True, False)), 2) for source, _ in marks},
        )
        weights[name] = fitted(list(range(len(held))))
    SUPPORT_FILE.write_text(json.dumps(weights, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
