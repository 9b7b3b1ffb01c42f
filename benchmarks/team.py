"""The team's store, on a Postgres that it starts: team.py million | latency | stress."""

import argparse
import json
import multiprocessing
import os
import random
import shutil
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from itertools import product
from pathlib import Path

import numpy as np
from harness import report, start, timed
from scale import documents

from researcher import Researcher
from researcher.core.document import Outline, Passage
from researcher.core.workspace import load_settings
from researcher.resources import Resources
from researcher.store.probes import Count, Keywords, Near
from researcher.store.records import Card, Edition, Prepared, Update

sys.path.append(str(Path(__file__).parents[1]))
from tests.support.postgres import Postgres, Wire

PASSAGES, TERMS, VOCABULARY, TOPICS, DIMENSIONS = 100, 100, 200_000, 5000, 384  # a document's; a passage's
WORDS = np.array([f"w{n}" for n in range(VOCABULARY)], object)
ZIPF = np.cumsum(1 / (np.arange(VOCABULARY) + 2.7) ** 1.15)
STOP_WORDS = 50  # a question's commonest words are not searched for
# Topics lie in fields, so that clusters have near neighbours, as real ones do.
_rng = np.random.default_rng(0)
CENTRES = 0.7 * (
    _rng.standard_normal((100, DIMENSIONS))[_rng.integers(100, size=TOPICS)]
    + _rng.standard_normal((TOPICS, DIMENSIONS))
)


def made_up(n: int) -> tuple[np.ndarray, np.ndarray]:
    """A document's terms and vectors. Like a real one, it comes back to its own words and topics."""
    rng = np.random.default_rng(n)
    ranks = np.searchsorted(ZIPF, rng.random(PASSAGES * TERMS // 2) * ZIPF[-1])
    return rng.choice(ranks, (PASSAGES, TERMS)), near(
        rng.choice(rng.integers(TOPICS, size=10), PASSAGES), rng
    )


def near(topics: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    vectors = CENTRES[topics] + rng.standard_normal((len(topics), DIMENSIONS), np.float32)
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype("<f2")


def fill(home: Path, url: str, numbers: range) -> None:
    with closing(Resources(load_settings(home, database_url=url))) as resources:
        collection = resources.store.team().draft("large")
        collection.apply(Update(roots={home: []}))
        for n in numbers:
            (ranks, vectors), keys = made_up(n), [(n * PASSAGES + m).to_bytes(16) for m in range(PASSAGES)]
            texts, title = [" ".join(row) for row in WORDS[ranks]], " ".join(WORDS[ranks[0, :3]])
            prepared = Prepared(
                Outline(title, [("", "", "", 0, None)], [], [], None, None),
                [Passage(text, 0) for text in texts],
                [],
                keys,
                [(title, "", text) for text in texts],
                Card(title.split(), texts[0].split(), []),
                *([], [], [], Edition(None, None, False, "", "")),
            )
            collection.add_vectors(dict(zip(keys, map(bytes, vectors), strict=True)))
            ids = {(path := str(home / str(n))): (n + 1, n * PASSAGES + 1)}
            collection.apply(Update(documents=[(path, str(n), prepared)], ids=ids))


def searches(home: Path, url: str, total: int) -> tuple[dict, list]:
    """In a process of its own, for its memory. Each makes the calls of a first ranking."""
    rng, figures, found = np.random.default_rng(1), {}, []
    with closing(Resources(load_settings(home, database_url=url))) as resources:
        for name in ("warm_up", "all", "scoped"):
            times = []
            for _ in range(20 if name == "warm_up" else 100):
                chosen = rng.choice(total, total // 100, replace=False)
                scope = frozenset((chosen + 1).tolist()) if name == "scoped" else None
                ranks = made_up(int(chosen[0]))[0][rng.integers(PASSAGES)]
                terms = tuple(WORDS[rng.choice(ranks[ranks >= STOP_WORDS], 6)])
                vector = near(rng.integers(TOPICS, size=1), rng)[0].astype(np.float32)
                started = time.monotonic()
                collection = resources.library().for_question()[0]
                collection.cards(sorted(set().union(*collection.card_holders(terms).values()))[:60])
                collection.counts(Count(term, None, True) for term in terms)
                rankings = collection.rankings(
                    [Keywords(terms, 240, scope), probe := Near(vector.tobytes(), 60, scope)]
                )
                collection.passages({id for ranking in rankings.values() for id, _ in ranking[:60]})
                times.append(1000 * (time.monotonic() - started))
                found += [(name, vector, scope, [id for id, _ in rankings[probe][:10]])] * (name != "warm_up")
            figures[f"{name}_median_ms"], figures[f"{name}_p95_ms"] = (
                statistics.median(times),
                np.percentile(times, 95),
            )
    peak = next(line for line in Path("/proc/self/status").read_text().splitlines() if "VmHWM" in line)
    return {x: y for x, y in figures.items() if "warm" not in x} | {
        "client_mb": int(peak.split()[1]) / 1000
    }, found


def load(home: Path, database) -> None:
    url, total, started = database.url("ana"), ARGS.passages // PASSAGES, time.monotonic()
    with ProcessPoolExecutor(2) as pool:
        list(pool.map(fill, [home] * 2, [url] * 2, [range(n, total, 2) for n in range(2)]))
    loaded = time.monotonic()
    with closing(Resources(load_settings(home, database_url=url))) as resources:
        resources.store.team().draft("large").settle()
        resources.store.team().publish("large")
    [(size,)] = database.sql("SELECT pg_database_size(current_database())")
    report("loading", seconds=loaded - started, indexes_seconds=time.monotonic() - loaded, gb=size / 1e9)


def million(home: Path, database) -> None:
    load(home, database)
    measure(home, database.url("ana"), ARGS.passages // PASSAGES)


def measure(home: Path, url: str, total: int) -> None:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        figures, found = pool.submit(searches, home, url, total).result()
    queries = np.stack([vector for _, vector, _, _ in found])
    cosines = np.concatenate([made_up(n)[1].astype(np.float32) @ queries.T for n in range(total)]).T
    recall = Counter()
    for own, (name, _, scope, ids) in zip(cosines, found, strict=True):
        allowed = np.isin(np.arange(len(own)) // PASSAGES + 1, list(scope)) if scope else True
        best = np.argpartition(-np.where(allowed, own, -2), 10)[:10] + 1
        recall[f"{name}_recall"] += len(set(ids) & set(best.tolist())) / 1000
    report(f"{total * PASSAGES:,} passages", **figures, **recall)


def latency(home: Path, database) -> None:
    """The same questions over a wire that adds 20 ms to each round trip, and over one that adds nothing."""
    asked = [json.loads(line)["question"] for line in ARGS.questions.read_text().splitlines()[::3]]
    os.environ["RESEARCHER_DATABASE_URL"] = database.url("ana")
    timed(home, "index", ARGS.docs, "-c", "docs")
    timed(home, "share", "docs")
    cold = []
    with Wire(database.server.port) as quick, Wire(database.server.port, 0.02) as slow:
        urls = [database.url("ana", wire.port) for wire in (quick, slow)]
        with (
            Researcher(home, web="never", database_url=urls[0]) as near,
            Researcher(home, web="never", database_url=urls[1]) as far,
        ):
            warm = [
                [each.ask(question, quotes=True).usage.seconds for each in (near, far)] for question in asked
            ]
        for question, url in product(asked[::4], urls):
            os.environ["RESEARCHER_DATABASE_URL"] = url
            cold.append(timed(home, question, "--quotes", allowed=(0, 1)))
    added = [far - near for near, far in warm[1:]]
    figures = {
        "mean": statistics.mean(added),
        "median": statistics.median(added),
        "p95": np.percentile(added, 95),
    }
    report(
        "20 ms a round trip adds, s",
        **figures,
        from_a_cold_start=np.median(np.subtract(cold[1::2], cold[::2])),
    )


def stress(home: Path, database) -> None:
    """Four machines, each with the folder at its own path, beside one that indexes alone."""
    rng, folder = random.Random(0), documents(home / "folder", 3)
    os.environ |= {"RESEARCHER_DATABASE_URL": database.url("ana"), "RESEARCHER_DATABASE_LEASE": "5"}
    for name in ("clean", "team"):
        timed(home / name, "index", folder, "-c", name, "--apart")
        timed(home / name, "share", name)
    documents(folder / "more", 200)
    shutil.copytree(Path(__file__).parents[1] / "examples/documents", folder / "examples")
    timed(home / "clean", "index", "-c", "clean")
    commands = [
        (home / f"m{n}", "index", shutil.copytree(folder, home / f"mount{n}"), "-c", "team") for n in range(4)
    ]
    done, kills = threading.Event(), 0
    with Researcher(home / "asker", web="never") as library, ThreadPoolExecutor(8) as pool:

        def keep_asking() -> list[bool]:
            failed = []
            while not done.wait(2):
                answer = library.ask(
                    f"What is the fee for {rng.randrange(9999)} units?", collections="team", quotes=True
                )
                failed.append(answer.status == "error" or any("database" in x for x in answer.warnings))
            return failed

        askers, running = [pool.submit(keep_asking) for _ in range(8)], [start(*each) for each in commands]
        while any(each.poll() is None for each in running):
            time.sleep(rng.uniform(1, 6))
            if kills < ARGS.kills and running[n := rng.randrange(4)].poll() is None:
                running[n].kill()
                running[n], kills = start(*commands[n]), kills + 1
        done.set()
        failed = [each for asker in askers for each in asker.result()]
    figures = {"kills": kills, "asked": len(failed), "failed": sum(failed)}
    report(
        "four indexers",
        **figures,
        exits=sum(x.returncode for x in running),
        same=held(home, "team") == held(home, "clean"),
    )


def held(home: Path, name: str) -> dict:
    """All of a collection, but its ids."""
    with closing(Resources(load_settings(home / name))) as resources:
        collection = resources.library().open(name)
        catalogue, store = collection.catalogue, collection.store
        files = {id: each.file for id, each in collection.documents.items()}
        place = {
            id: (x.file, id - x.passage_ids.start)
            for x in collection.documents.values()
            for id in x.passage_ids
        }
        hits = store.search([Keywords(("notic", "fee", "rent"), 10_000)])[0]
        return {
            "passages": {
                place[id]: (x.passage, bool(x.vector)) for id, x in collection.passages(place).items()
            },
            "scores": {place[id]: round(score, 9) for id, score in hits},
            "mentions": store.mentions(None),
            "entities": {(place[id], *rest) for id, *rest in store.entities(passage_ids=list(place))},
            "lineage": {(files[x.later], x.relation, files[x.earlier]) for x in catalogue.lineage},
            "versions": {
                (place[x.passage_id], x.place, x.text) for own in catalogue.clauses.values() for x in own
            },
            "changes": sorted((x.file, x.action) for x in store.changes()),
            "rest": (store.is_settled(), store.sharing.queued(), len(catalogue.roots)),
        }


if __name__ == "__main__":
    MEASURES = {each.__name__: each for each in (million, latency, stress)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="+", choices=MEASURES)
    parser.add_argument("--postgres", required=True, help="the folder of its programs")
    parser.add_argument("--docs", type=Path, help="a folder, for latency")
    parser.add_argument("--questions", type=Path, help='lines of {"question": ...} about it')
    parser.add_argument("--passages", type=int, default=1_000_000)
    parser.add_argument("--kills", type=int, default=12)
    ARGS = parser.parse_args()
    settings = {"shared_buffers": "4GB", "max_wal_size": "4GB", "wal_level": "minimal", "max_wal_senders": 0}
    for name in ARGS.measures:
        with Postgres(ARGS.postgres, **settings) as server, tempfile.TemporaryDirectory() as scratch:
            MEASURES[name](Path(scratch), server.new_database())
