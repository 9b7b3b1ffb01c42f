"""Speed beside the two peers, in one run, on the same files and the same embedding model."""

import argparse
import json
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

from harness import median_of, report, start, timed, unit

from researcher.core.workspace import load_settings
from researcher.ingest.chunking import cut_passages
from researcher.ingest.reading import read_document
from researcher.knowledge import editions, links
from researcher.knowledge.cards import bare_words
from researcher.knowledge.mentions import extraction
from researcher.resources import Resources


def cold_starts(home: Path, docs: Path, question: str) -> None:
    timed(home, "index", docs)
    u = unit()
    commands = {
        "unchanged_index": ["index"],
        "help": ["--help"],
        "search": ["search", question],
        "quoted_answer": [question, "--quotes"],
    }
    report(
        "cold starts, in U",
        u_seconds=u,
        **{name: median_of(lambda c=c: timed(home, *c)) / u for name, c in commands.items()},
    )


def indexing(home: Path, pdfs: Path, peers: str, ollama: str) -> None:
    started, files, searchable = time.monotonic(), len(list(pdfs.glob("*.pdf"))), 0.0
    run = start(home, "index", pdfs, "-c", "pdfs")
    while run.poll() is None and not searchable:
        time.sleep(0.2)
        if _documents(home / "collections/pdfs/collection.sqlite") == files:
            searchable = time.monotonic() - started
    run.wait()
    ours = time.monotonic() - started

    texts, graph = [], 0.0
    for path in pdfs.glob("*.pdf"):
        document = read_document(path)
        passages = cut_passages(document, 1000, 200)
        texts += [bare_words(document.title, passage) for passage in passages]
        started = time.monotonic()
        links.extract(document, passages, extraction.extract(document, passages, path.name))
        editions.extract(document, passages, path.name)
        graph += time.monotonic() - started
    encoder = Resources(load_settings(home)).encoders.general
    started = time.monotonic()
    encoder.embed_passages(texts)
    bare = time.monotonic() - started
    (home / "texts.json").write_text(json.dumps(texts))
    transformers, recipe = _peer(peers, "embed", home / "texts.json"), _peer(peers, "recipe", pdfs, ollama)
    report(
        "indexing",
        passages=len(texts),
        seconds=ours,
        recipe_seconds=recipe,
        times_the_recipe=recipe / ours,
        times_sentence_transformers=transformers / bare,
        share_of_bare_encoder=bare / ours,
        searchable_after_share=searchable / ours,
        graph_extraction_share=graph / (ours - graph),
    )


def _documents(database: Path) -> int:
    try:
        with closing(sqlite3.connect(f"file:{database}?mode=ro", uri=True)) as connection:
            return connection.execute("SELECT count(*) FROM documents").fetchone()[0]
    except sqlite3.OperationalError:
        return 0


def _peer(python: str, *arguments: object) -> float:
    command = [python, Path(__file__).with_name("peers.py"), *map(str, arguments)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["seconds"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--docs", type=Path, required=True, help="a small folder, for the cold starts")
    parser.add_argument("--question", required=True, help="one that it answers")
    parser.add_argument("--pdfs", type=Path, help="a folder of long PDFs")
    parser.add_argument("--peers", help="the Python of the peers' environment")
    parser.add_argument("--ollama", help="the URL of an Ollama that has all-minilm")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        cold_starts(Path(scratch, "small"), args.docs, args.question)
        if args.pdfs:
            indexing(Path(scratch, "large"), args.pdfs, args.peers, args.ollama)
