"""What the benchmarks share: running the product as a user does, and timing it."""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

RESEARCH = str(Path(sys.executable).with_name("research"))


def start(home: Path, *arguments: object, command: str = RESEARCH, **options: object) -> subprocess.Popen:
    environment = os.environ | {"RESEARCHER_HOME": str(home), "RESEARCHER_WEB": "never"}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.Popen([command, *map(str, arguments)], env=environment, **quiet | options)


def timed(home: Path, *arguments: object, command: str = RESEARCH, allowed: tuple[int, ...] = (0,)) -> float:
    started = time.monotonic()
    if (status := start(home, *arguments, command=command).wait()) not in allowed:
        sys.exit(f"research {arguments} exited with {status}")
    return time.monotonic() - started


def median_of(measure, runs: int = 5) -> float:
    return statistics.median(measure() for _ in range(runs))


def unit() -> float:
    """U, the time to import LangGraph, which lets figures from different machines compare."""

    def once() -> float:
        started = time.monotonic()
        subprocess.run([sys.executable, "-c", "import langgraph.graph"], check=True)
        return time.monotonic() - started

    return median_of(once)


def resident_megabytes(pid: int) -> float:
    """Of a process and its children, on Linux."""
    try:
        children = [
            int(c)
            for task in Path(f"/proc/{pid}/task").iterdir()
            for c in (task / "children").read_text().split()
        ]
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    except OSError:
        return 0
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6 + sum(map(resident_megabytes, children))


def report(name: str, **figures: float) -> None:
    print(
        json.dumps({"benchmark": name} | {key: round(value, 3) for key, value in figures.items()}), flush=True
    )
