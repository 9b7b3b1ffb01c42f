"""Kill `research` at random moments of indexing, migrating and removing, and run the command again.

    python benchmarks/kills.py --kills 200

All that is then stored, and a search, must be as after a run that was left alone, and no removed word may be
on the disk. A moment is the Nth step of SQL, the Nth use of a file of the workspace, or a time on the clock.
"""

import argparse
import importlib
import json
import os
import pkgutil
import random
import shutil
import signal
import sqlite3
import sys
import tempfile
import threading
import time
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from researcher.core.workspace import load_settings
from researcher.resources import Resources
from researcher.service.use_cases import Service
from tests.store.test_formats import FILES as OLD_FILES
from tests.store.test_formats import restore
from tests.support.command_line import CommandLine, write_files

FILES = {
    "docs/mooring.md": "# Mooring rules\n\nEffective from 1 May 2020.\n\n"
    "## 1. Fees\n\nA berth costs £12 a night.",
    "docs/amendment.md": "# Amendment to the Mooring rules\n\nFrom 1 May 2022 a berth costs £15 a night.",
    "docs/hire.md": "# Hire\n\nItem|Price\n-|-\nCrane|£90\nTrailer|£25",
    "docs/sub/vault.md": "# Vault\n\nThe vault code of Zyxwoth Ltd is 8821377.",
    "docs/tides.txt": "High water is at noon, and the ferry waits for it at the north pier.",
    "yard/slipway.txt": "The slipway closes at dusk.",
}
SECRETS = (b"zyxwoth", b"8821377", b"vault")
SEARCH = ("search", "what does a berth cost, and the vault code, and the slipway?", "--json")
# When a run began, and numbers that follow the order in which the readers happened to finish.
_INCIDENTAL = {"id", "episode", "first_passage", "clause"}
_PRELOADED = ("cli", "graph", "ingest", "knowledge", "retrieval", "service", "store")


@dataclass(frozen=True)
class Case:
    work: str
    prepare: Callable[[CommandLine], None]
    command: tuple[str, ...]
    gone: tuple[bytes, ...] = ()


def _unindexed(cli: CommandLine) -> None:
    write_files(Path(), FILES)


def _asked(cli: CommandLine) -> None:
    _unindexed(cli)
    assert cli("index", "docs", "yard").code == 0
    assert cli("What is the vault code?", "--route", "rag", "--quotes", "--thread", "t").code == 0
    assert cli("When does the slipway close?", "--route", "rag", "--quotes", "-c", "yard").code == 0


def _moved_and_edited(cli: CommandLine) -> None:
    _unindexed(cli)
    assert cli("index", "docs").code == 0
    papers = Path("docs").rename("papers")
    (papers / "hire.md").unlink()
    (papers / "tides.txt").unlink()
    write_files(
        papers, {"ferry.txt": f"{FILES['docs/tides.txt']} It is red.", "fuel.txt": "Fuel is sold here."}
    )


def _of_format_1(cli: CommandLine) -> None:
    restore(cli, 1)
    write_files(Path(), OLD_FILES)


CASES = {
    "a first index": Case("indexing", _unindexed, ("index", "docs")),
    "a moved and edited folder": Case("indexing", _moved_and_edited, ("index", "papers")),
    "opening format 1": Case("migrating", _of_format_1, ("list",)),
    "indexing format 1": Case("migrating", _of_format_1, ("index",)),
    "a file": Case("removing", _asked, ("remove", "sub/vault.md"), SECRETS),
    "a collection": Case("removing", _asked, ("remove", "docs"), SECRETS),
}


def forked(work: Callable[[], object]) -> object:
    """What it returns in a child process, or None if that was killed."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            os.setpgid(0, 0)
            with os.fdopen(writing, "w") as pipe:
                json.dump(work() or {}, pipe)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        reply = pipe.read()
    with suppress(ProcessLookupError):
        os.killpg(child, signal.SIGKILL if not reply else 0)  # its readers
    if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) not in (0, -signal.SIGKILL):
        sys.exit("a child process failed")
    return json.loads(reply) if reply else None


def watched(
    cli: CommandLine, command: tuple[str, ...], kind: str = "", moment: float = 0
) -> dict[str, float]:
    """Run it, and die at that moment. Returns how many moments of each kind it had."""
    steps, connect, started = Counter[str](), sqlite3.connect, time.monotonic()
    die = partial(os.kill, os.getpid(), signal.SIGKILL)

    def step(its_kind: str, *_: object) -> None:
        steps[its_kind] += 1
        if its_kind == kind and steps[kind] > moment:
            die()

    def traced(*arguments, **options) -> sqlite3.Connection:
        connection = connect(*arguments, **options)
        connection.execute(
            "PRAGMA cache_size=1"
        )  # so that unfinished work reaches the disk, as in a large file
        connection.set_trace_callback(lambda sql: sql.startswith(("SELECT", "--")) or step("sql"))
        connection.set_progress_handler(partial(step, "sql"), 500)  # within a long statement
        return connection

    def audited(event: str, arguments: tuple[object, ...]) -> None:
        if event.startswith(("open", "os.")) and arguments and str(arguments[0]).startswith(str(cli.home)):
            step("file")

    sqlite3.connect = traced
    sys.addaudithook(audited)
    if kind == "clock":
        threading.Timer(moment, die).start()
    done = cli(*command)
    assert done.code == 0, done
    return {**steps, "clock": time.monotonic() - started}


def stored(file: Path) -> dict[str, list[str]]:
    """Every row, with what each id stands for in its place."""
    with closing(sqlite3.connect(file)) as database:
        rows = lambda sql: database.execute(sql).fetchall()  # noqa: E731
        tables = dict(rows("SELECT name, sql FROM sqlite_master WHERE type = 'table'"))
        found = {
            "state": [
                str(rows(f"PRAGMA {x}")) for x in ("integrity_check", "foreign_key_check", "user_version")
            ]
        }
        meanings = {}
        if "documents" in tables:
            meanings["documents"] = meanings["cards"] = dict(rows("SELECT id, path FROM documents"))
            meanings["passages"] = meanings["keywords"] = dict(
                rows("SELECT p.id, path || position FROM passages p JOIN documents d ON d.id = document_id")
            )
        indexes = tuple(name for name, sql in tables.items() if "fts5" in sql)
        for name in indexes:
            rows(f"INSERT INTO {name} ({name}) VALUES ('integrity-check')")
        for name in tables.keys() - {"sqlite_sequence", "revision"}:
            if name.startswith(tuple(f"{index}_" for index in indexes)):
                continue
            targets = {row[3]: row[2] for row in rows(f"PRAGMA foreign_key_list({name})")} | {"rowid": name}
            cursor = database.execute(f"SELECT {'rowid, ' * (name in indexes)}* FROM {name}")
            columns = [column[0] for column in cursor.description]
            found[name] = sorted(
                str([meanings.get(targets.get(c), {}).get(x, x) for c, x in cells if c not in _INCIDENTAL])
                for cells in (zip(columns, row, strict=True) for row in cursor if row[0] != "settled")
            )
    return found


def outcome(cli: CommandLine, case: Case) -> dict[str, object]:
    """Run the command, and tell all that a user could then find."""
    done = cli(*case.command)
    # A removal that was killed only after its last step has nothing left to remove.
    found: dict[str, object] = {"error": done.err if done.code and "neither" not in done.err else ""}
    files = {str(file.relative_to(cli.home)): file for file in sorted(cli.home.rglob("*"))}
    found["files"] = [name for name in files if not name.endswith(("-wal", "-shm"))]  # closing drops these
    for name, file in files.items():
        if file.is_file() and (left := [word for word in case.gone if word in file.read_bytes().lower()]):
            found[f"left in {name}"] = str(left)
        if file.suffix == ".json":
            found[name] = file.read_text()
    for name, file in files.items():
        if file.suffix == ".sqlite":
            found |= {f"{name}: {table}": rows for table, rows in stored(file).items()}
    results = cli(*SEARCH).json["results"]
    found["search"] = sorted([each["file"], each["text"], round(each["score"], 3)] for each in results)
    return found


def trial(name: str, kills: int, seed: int, folder: Path) -> int:
    """Returns how many of the kills ended otherwise than a clean run does."""
    case, cli, start = CASES[name], CommandLine(folder / "home"), folder / "start"
    os.chdir(folder)
    forked(partial(case.prepare, cli))
    cli.home.mkdir(exist_ok=True)
    cli.home.rename(start)

    def afresh(work: Callable[[], object]) -> object:
        shutil.rmtree(cli.home, ignore_errors=True)
        shutil.copytree(start, cli.home)
        return forked(work)

    moments = afresh(partial(watched, cli, case.command))
    clean = afresh(partial(outcome, cli, case))
    if clean["error"] or not clean["search"] or any(key.startswith("left in") for key in clean):
        sys.exit(f"{name}: the clean run is wrong: {clean}")
    chance, failures = random.Random(f"{seed} {name}"), 0
    while kills:
        kind = chance.choice(["sql", "sql", "file", "file", "clock"])
        moment = chance.uniform(0, moments[kind])
        if afresh(partial(watched, cli, case.command, kind, moment)) is not None:
            continue  # it finished first
        kills, found = kills - 1, forked(partial(outcome, cli, case))
        if differing := sorted(key for key in {*clean, *found} if clean.get(key) != found.get(key)):
            failures += 1
            print(f"{name}, killed at {kind} {moment:.3f}, differs in {differing}", file=sys.stderr)
            print(f"  clean: {clean.get(differing[0])}\n  found: {found.get(differing[0])}", file=sys.stderr)
    return failures


def preload() -> None:
    """A child then begins at the real work. The encoders are loaded but not run, which starts threads."""
    Service.prepare_process()
    for package in map(importlib.import_module, (f"researcher.{name}" for name in _PRELOADED)):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if ".readers" not in module.name:
                importlib.import_module(module.name)
    importlib.import_module("filelock")
    module = importlib.import_module("researcher.models.encoder")
    module.Encoder = cache(module.Encoder)
    with tempfile.TemporaryDirectory() as home:
        encoders = Resources(load_settings(home)).encoders
        _ = encoders.general, encoders.reranker, encoders.tuned("tagger"), encoders.tuned("acts")


def main() -> None:
    works = list(dict.fromkeys(case.work for case in CASES.values()))
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--kills", type=int, default=200, help="of each kind of work")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=works)
    options = parser.parse_args()
    os.environ["RESEARCHER_WEB"] = "never"
    preload()
    failed = False
    for work in [options.only] if options.only else works:
        names = [name for name, case in CASES.items() if case.work == work]
        started, failures = time.monotonic(), 0
        for n, name in enumerate(names):
            with tempfile.TemporaryDirectory() as folder:
                share = len(range(n, options.kills, len(names)))
                failures += trial(name, share, options.seed, Path(folder).resolve()) if share else 0
        figures = {"kills": options.kills, "failures": failures, "seconds": round(time.monotonic() - started)}
        print(json.dumps({"benchmark": work} | figures), flush=True)
        failed |= bool(failures)
    sys.exit(failed)


if __name__ == "__main__":
    main()
