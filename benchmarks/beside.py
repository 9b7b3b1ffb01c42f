"""Four times beside another release's, in the same run. The two take turns, and each time is a median."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from harness import RESEARCH, report


def started(command: str, home: Path, *arguments: object) -> subprocess.Popen:
    environment = os.environ | {"RESEARCHER_HOME": str(home), "RESEARCHER_OFFLINE": "true"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    return subprocess.Popen([command, *map(str, arguments)], env=environment, text=True, **pipes)


def cold(command: str, home: Path, *arguments: object) -> float:
    began = time.monotonic()
    (process := started(command, home, *arguments)).communicate()
    assert process.returncode in (0, 1), arguments
    return time.monotonic() - began


def warm(command: str, home: Path, *arguments: str) -> float:
    """The mean of a batch's lines, after a few that load the models."""
    process, times = started(command, home, *arguments, "--batch", "-", "--json"), []
    for question in (*ASKED[1::40], *ASKED[:: ARGS.every]):
        began = time.monotonic()
        print(question, file=process.stdin, flush=True)
        assert not json.loads(process.stdout.readline())["error"]
        times.append(time.monotonic() - began)
    process.communicate()
    counted = times[len(ASKED[1::40]) :]
    return sum(counted) / len(counted)


def indexing(command: str, _: Path) -> float:
    with tempfile.TemporaryDirectory() as home:
        return cold(command, Path(home), "index", ARGS.pdfs)


MEASURES = {
    "indexing": indexing,
    "search": lambda *own: warm(*own, "search"),
    "answer": lambda *own: warm(*own, "--quotes"),
    "cold": lambda *own: median(cold(*own, question, "--quotes") for question in ASKED[::20]),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", help="the other release's `research`")
    parser.add_argument("docs", type=Path)
    parser.add_argument("questions", type=Path, help='lines of {"question": ...} about them')
    parser.add_argument("pdfs", type=Path, help="a folder of annual reports")
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
    parser.add_argument("--every", type=int, default=3, help="ask one question in so many")
    parser.add_argument("--rounds", type=int, default=3)
    ARGS = parser.parse_args()
    ASKED = [json.loads(line)["question"] for line in ARGS.questions.read_text().splitlines()]
    with tempfile.TemporaryDirectory() as scratch:
        sides = [(RESEARCH, Path(scratch, "ours")), (ARGS.other, Path(scratch, "other"))]
        for side in sides:
            cold(*side, "index", ARGS.docs)
        for name in ARGS.only:
            rounds = [[MEASURES[name](*side) for side in sides] for _ in range(ARGS.rounds)]
            ours, theirs = map(median, zip(*rounds, strict=True))
            report(name, seconds=ours, other_seconds=theirs, ratio=ours / theirs)
