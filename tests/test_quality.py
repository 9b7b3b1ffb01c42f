"""Answers on an organisation that nothing was fitted on. The floors lie 0.05 under the manual's figures."""

import json
import random
from statistics import mean

from training.asking.marked import lines_in, unmarked
from training.labels import FOLDER, FOR_THE_DECISION, UNSEEN, for_tuning, holds, rows

FLOORS = {
    "right": 0.71,
    "exact": 0.64,
    "refused": 0.78,
    "answer_precision": 0.79,
    "sure_share": 0.54,
    "sure_precision": 0.86,
}


def labelled(name):
    for row in rows(FOLDER / name / "questions.jsonl"):
        last = row.get("steps", [row])[-1]
        answers = (
            [row["kind"]] if row["kind"] in ("yes", "no") else [last["answer"]] if "answer" in last else []
        )
        yield from ({"question": question, "answers": answers} for question in row["ask"])
        yield from ({"question": question, "answers": []} for question in row.get("miss", ()))


def test_quality_has_not_dropped(cli, tmp_path):
    assert UNSEEN not in (*for_tuning(), *FOR_THE_DECISION)
    cases = random.Random(0).sample(list(labelled(UNSEEN)), 160)
    (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    assert cli("index", FOLDER / UNSEEN / "docs").code == 0
    figures = cli("eval", tmp_path / "cases.jsonl", "--json").json
    print(figures)
    assert {name: figures[name] for name, floor in FLOORS.items() if figures[name] < floor} == {}
    assert abs(figures["mean_confidence"] - figures["mean_accuracy"]) < 0.12


def test_routes_and_follow_ups_have_not_dropped(cli):
    def replies(questions, *flags):
        stdin = "\n".join(map(json.dumps, questions))
        return cli("--batch", "-", "--json", "--quotes", *flags, stdin=stdin).lines

    assert cli("index", FOLDER / UNSEEN / "docs").code == 0
    routes = [(label, unmarked(line).text) for label, line in lines_in(FOLDER / UNSEEN / "routes.txt")]
    routed = replies(({"question": text} for _, text in routes), "--dry-run")
    talks = rows(FOLDER / UNSEEN / "conversations.jsonl")[::2]
    turns = ({"question": text, "thread": f"t{n}"} for n, each in enumerate(talks) for text in each["turns"])
    answers = iter(replies(turns, "--web", "never"))
    lasts = [[next(answers) for _ in each["turns"]][-1]["answer"] for each in talks]
    figures = {
        "route": mean(label == reply["route"] for (label, _), reply in zip(routes, routed, strict=True)),
        "follow-ups": mean(each["answer"] in last for each, last in zip(talks, lasts, strict=True)),
    }
    print(figures)
    assert figures["route"] >= 0.87 and figures["follow-ups"] >= 0.7


def test_every_label_quotes_its_document():
    for name in (*for_tuning(), *FOR_THE_DECISION, UNSEEN):
        for row in rows(FOLDER / name / "questions.jsonl"):
            for step in (each for each in row.get("steps", [row]) if "quote" in each):
                text = (FOLDER / name / "docs" / step["file"]).read_text("utf-8")
                assert holds(text, step["quote"]) and step.get("answer", "") in step["quote"], (name, step)
