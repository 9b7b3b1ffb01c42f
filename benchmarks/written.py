"""The time of a written answer, beside the recipe's: the top four 1000-character chunks in one prompt.

written.py DOCS QUESTIONS.jsonl MODEL [COUNT], with the server in OLLAMA_HOST.
"""

import json
import random
import sys
import tempfile
import time
from pathlib import Path

import ollama
from harness import report

from researcher import Researcher
from researcher.core.workspace import load_settings
from researcher.ingest.chunking import cut_passages
from researcher.ingest.reading import read_document
from researcher.resources import Resources


def main(docs: str, file: str, model: str, count: str = "30") -> None:
    cases = random.Random(0).sample(
        [json.loads(line) for line in Path(file).read_text().splitlines()], int(count)
    )
    texts = [
        "\n".join(p.text for p in cut_passages(read_document(path), 1000, 0))
        for path in Path(docs).rglob("*.*")
    ]
    chunks = [text[start : start + 1000] for text in texts for start in range(0, len(text), 800)]
    with tempfile.TemporaryDirectory() as home, Researcher(home, offline=True) as researcher:
        researcher.index(docs)
        encoder, client = (
            Resources(load_settings(home, offline=True)).encoders.general,
            ollama.Client(trust_env=False),
        )
        vectors, options = (
            encoder.embed_passages(chunks),
            {"temperature": 0, "num_ctx": 4096, "num_predict": 260},
        )
        client.generate(model, "Hello", options=options | {"num_predict": 1})  # loading counts for neither
        started = time.monotonic()
        for case in cases:
            researcher.ask(case["question"], model=model, as_of=case.get("as_of"))
        ours, started = time.monotonic() - started, time.monotonic()
        for case in cases:
            best = (vectors @ encoder.embed_query(case["question"])).argsort()[::-1][:4]
            context = "\n\n".join(chunks[n] for n in best)
            prompt = f"Answer from this context alone.\n\n{context}\n\nQuestion: {case['question']}"
            client.chat(model, [{"role": "user", "content": prompt}], options=options)
        recipe = time.monotonic() - started
    report(
        "written answers",
        questions=len(cases),
        seconds=ours / len(cases),
        recipe_seconds=recipe / len(cases),
        share=ours / recipe,
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
