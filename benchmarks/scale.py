"""Growth and stress, on made-up documents: scale.py growth | million | batch | crowd."""

import json
import random
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
from harness import median_of, report, resident_megabytes, start, timed, unit

from researcher.core.workspace import load_settings
from researcher.resources import Resources

RNG = random.Random(0)
VOCABULARY = """
the party shall deliver goods notice fee term invoice within days written consent supplier customer
audit liability damage service level report annual policy staff leave travel claim approve records premises
"""
WORDS = VOCABULARY.split()


def sentence() -> str:
    return f"{' '.join(RNG.choices(WORDS, k=14)).capitalize()} of {RNG.randrange(9999)} units."


def documents(folder: Path, count: int) -> Path:
    folder.mkdir(parents=True)
    for n in range(count):
        sections = (f"## {m}. {RNG.choice(WORDS).title()}\n\n{sentence()} {sentence()}" for m in range(1, 9))
        (folder / f"{n}.md").write_text("\n\n".join([f"# Agreement {n}", *sections]))
    return folder


def growth(scratch: Path) -> None:
    seconds, peak = [], 0.0
    for count in (80, 800):
        folder, started = documents(scratch / f"docs{count}", count), time.monotonic()
        run = start(scratch / f"home{count}", "index", folder)
        while run.poll() is None:
            peak = max(peak, resident_megabytes(run.pid))
            time.sleep(0.05)
        seconds.append(time.monotonic() - started)
    report(
        "ten times the documents",
        small=seconds[0],
        large=seconds[1],
        ratio=seconds[1] / seconds[0],
        peak_mb=peak,
    )


def million(scratch: Path) -> None:
    """A real collection, filled up by SQL with short passages whose vectors cluster at random."""
    timed(scratch, "index", documents(scratch / "docs", 20))
    with closing(Resources(load_settings(scratch))) as resources:
        collection, rng = resources.store.open("docs"), np.random.default_rng(0)
        centres, db = rng.standard_normal((2000, 384), np.float32), collection.db
        db.many(
            "INSERT INTO documents (id, path, file, title, first_passage, passage_count) "
            "VALUES (?1, ?2, ?3, 'Filler', ?1 * 100, 100)",
            [(n, f"/{n}", f"{n}") for n in range(1000, 11_000)],
        )
        for first in range(100_000, 1_100_000, 50_000):
            ids = range(first, first + 50_000)
            texts = [f"{' '.join(RNG.choices(WORDS, k=8))} w{RNG.randrange(50_000)}" for _ in ids]
            made = centres[rng.integers(2000, size=len(ids))] + rng.standard_normal(
                (len(ids), 384), np.float32
            )
            made = (made / np.linalg.norm(made, axis=1, keepdims=True)).astype("<f2")
            keys = [id.to_bytes(4) for id in ids]
            db.many(
                "INSERT INTO passages (id, document_id, position, section, headings, kind, ocr, text) "
                "VALUES (?1, ?1 / 100, ?1 % 100, 0, '[]', 'text', 0, ?2)",
                zip(ids, texts, strict=True),
            )
            db.many("INSERT INTO keywords (rowid, text) VALUES (?, ?)", zip(ids, texts, strict=True))
            db.many("INSERT INTO passage_keys VALUES (?, ?)", zip(ids, keys, strict=True))
            db.many(
                "INSERT INTO embeddings (key, vector) VALUES (?, ?)", zip(keys, map(bytes, made), strict=True)
            )
        collection.settle()
    run = _batch(scratch, "search")
    _ask(run, "warm up")

    def once() -> float:
        started = time.monotonic()
        _ask(run, f"what {' '.join(RNG.sample(WORDS, 4))} w{RNG.randrange(50_000)}")
        return time.monotonic() - started

    seconds = median_of(once, 11)
    peak = next(line for line in Path(f"/proc/{run.pid}/status").read_text().splitlines() if "VmHWM" in line)
    run.communicate()
    report("a million passages", warm_search_in_u=seconds / unit(), peak_mb=int(peak.split()[1]) / 1000)


def batch(scratch: Path) -> None:
    timed(scratch, "index", documents(scratch / "docs", 1))
    run, figures = _batch(scratch, "--quotes"), {}
    for n in range(1, 2001):
        _ask(run, f"What does our agreement say on {' '.join(RNG.sample(WORDS, 3))}?")
        if n in (200, 2000):
            figures |= {
                f"mb_at_{n}": resident_megabytes(run.pid),
                f"files_at_{n}": len(list(Path(f"/proc/{run.pid}/fd").iterdir())),
            }
    run.communicate()
    report("2,000 questions", **figures)


def crowd(scratch: Path) -> None:
    timed(scratch, "index", documents(scratch / "docs", 5))
    documents(scratch / "docs/more", 150)
    indexer, asked, failed = start(scratch, "index"), 0, 0
    while indexer.poll() is None:
        askers = [start(scratch, "What is our notice fee?", "--quotes") for _ in range(8)]
        asked, failed = asked + 8, failed + sum(asker.wait() not in (0, 1) for asker in askers)
    report("eight ask while one indexes", asked=asked, failed=failed, index_status=indexer.returncode)


def _batch(home: Path, *arguments: str) -> subprocess.Popen:
    return start(
        home, *arguments, "--batch", "-", "--json", stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )


def _ask(run: subprocess.Popen, question: str) -> None:
    print(question, file=run.stdin, flush=True)
    if error := json.loads(run.stdout.readline())["error"]:
        sys.exit(error)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder:
            {"growth": growth, "million": million, "batch": batch, "crowd": crowd}[name](Path(folder))
