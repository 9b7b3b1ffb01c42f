"""Indexing and a warm quoted answer, beside another release's in the same run. The two take turns."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import mean, median

from harness import RESEARCH, report


def run(command: str, home: Path, *arguments: object, lines: str = "") -> tuple[float, str]:
    started, environment = time.monotonic(), os.environ | {"RESEARCHER_HOME": str(home)}
    done = subprocess.run(
        [command, *map(str, arguments)],
        input=lines,
        env=environment,
        capture_output=True,
        text=True,
        check=True,
    )
    return time.monotonic() - started, done.stdout


def measure(command: str, docs: Path, questions: list[str]) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as home:
        indexing, _ = run(command, Path(home), "index", docs)
        flags = "--batch", "-", "--json", "--quotes", "--offline"
        _, replies = run(command, Path(home), *flags, lines="\n".join([questions[-1], *questions]))
    return indexing, mean(json.loads(line)["usage"]["seconds"] for line in replies.splitlines()[1:])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", help="the other release's `research`")
    parser.add_argument("docs", type=Path)
    parser.add_argument("questions", type=Path, help='lines of {"question": ...}')
    parser.add_argument("--every", type=int, default=3, help="ask one question in so many")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    asked = [json.loads(line)["question"] for line in args.questions.read_text().splitlines()[:: args.every]]
    rounds = [
        [measure(each, args.docs, asked) for each in (RESEARCH, args.other)] for _ in range(args.rounds)
    ]
    for n, name in enumerate(("indexing", "a warm quoted answer")):
        ours, theirs = (median(each[side][n] for each in rounds) for side in (0, 1))
        report(name, seconds=ours, other_seconds=theirs, ratio=ours / theirs)
