"""The `contracts` playbook: a cell's time beside another release's `each`, and how time and memory grow."""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from harness import report, start, timed

QUESTIONS = "Which law governs it?", "Is liability capped?", "Can a party end it for no reason?"
COLUMNS = 17


def sample(docs: Path, count: int, target: Path) -> Path:
    files = sorted(docs.iterdir())
    target.mkdir()
    for n in range(count):
        shutil.copy(files[n * len(files) // count], target)
    return target


def table(home: Path) -> tuple[float, float]:
    """Its seconds, and its peak in megabytes, on Linux."""
    started = time.monotonic()
    process = start(home, "each", "--playbook", "contracts", "--out", home / "review.xlsx")
    _, status, used = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, process.args)
    return time.monotonic() - started, used.ru_maxrss / 1000


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", help="the other release's `research`")
    parser.add_argument("docs", type=Path, help="a folder of contracts")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for count in sorted({40, len(list(args.docs.iterdir()))}):
            docs, home = (
                sample(args.docs, count, Path(scratch, f"docs{count}")),
                Path(scratch, f"home{count}"),
            )
            timed(home, "index", docs)
            (seconds, megabytes), (again, _) = table(home), table(home)
            cell = seconds / count / COLUMNS
            report(f"{count} contracts", seconds=seconds, cell=cell, megabytes=megabytes, again=again)
            if count == 40:
                timed(theirs := Path(scratch, "other"), "index", docs, command=args.other)
                took = sum(
                    timed(theirs, "each", each, "--quotes", "--json", command=args.other)
                    for each in QUESTIONS
                )
                answer = took / len(QUESTIONS) / count
                report("the other release's `each`", answer=answer, ratio=cell / answer)
