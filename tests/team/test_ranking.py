"""Both stores rank alike, and a search within chosen documents never comes back short."""

import random
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from researcher.core.document import Passage
from researcher.core.events import SILENT
from researcher.core.workspace import load_settings
from researcher.resources import Resources
from researcher.store.copying import copy
from researcher.store.probes import Count, Keywords, Near
from researcher.store.records import Update
from tests.store.test_interface import adding, prepared

WORDS = [
    "c++",
    "2650",
    "3.1",
    "inv",
    "é",
    "租金",
    "租约",
    "金额",
    "租",
    "x" * 3000,
    *(f"w{n}" for n in range(60)),
]


@pytest.fixture
def twins(database, tmp_path):
    """Gives a local collection of these documents, and its copy in Postgres."""
    with closing(Resources(load_settings(tmp_path, database_url=database.url("ana")))) as resources:

        def made(documents, vectors):
            local, shared = resources.local_store.open("c"), resources.store.team().draft("c")
            local.apply(replace(adding(**documents), roots={Path("/d"): []}))
            local.add_vectors(vectors)
            local.settle()
            copy(local, shared, SILENT)
            resources.store.team().publish("c")
            return local, shared

        yield made


def test_keywords_get_the_same_scores_and_counts(twins):
    rng = random.Random(0)

    def said(most):
        return " ".join(
            rng.choices(WORDS, [1 / (1 + n % 20) for n in range(len(WORDS))], k=rng.randint(1, most))
        )

    documents = {
        f"d{n}": prepared(
            *(Passage(said(25), 0, (said(3),)) for _ in range(rng.choice([1, 9, 150]))), title=said(2)
        )
        for n in range(12)
    }
    local, shared = twins(documents, {})
    for each in (local, shared):
        each.apply(Update(dropped=["/d/d3"]))

    def phrase():
        words = said(rng.choice([1, 1, 2, 3])).split()
        return " ".join(words[:1] if "租" in words else dict.fromkeys(words))

    scopes = [rng.choice([None, frozenset(rng.sample(range(1, 13), 3))]) for _ in range(150)]
    probes = [Keywords(tuple(phrase() for _ in range(4)), 1000, x) for x in scopes]
    expected = local.search(probes)
    assert sum(map(bool, expected)) > 120
    for probe, wanted, found in zip(probes, expected, shared.search(probes), strict=True):
        assert dict(found) == pytest.approx(dict(wanted), rel=1e-9), probe
    counts = [Count(phrase(), scope, rng.random() < 0.5) for scope in scopes]
    assert shared.count(counts) == local.count(counts)


def test_an_approximate_search_within_far_documents_is_not_short(twins, database, monkeypatch):
    from researcher.store.postgres import vectors

    monkeypatch.setattr(vectors, "EXACT_UP_TO", 50)
    rng, documents, made = np.random.default_rng(0), {}, {}
    for n in range(100):
        texts = [f"p{n} {m}" for m in range(30)]
        near = rng.standard_normal(16) * 5 + rng.standard_normal((30, 16))
        near /= np.linalg.norm(near, axis=1, keepdims=True)
        documents[f"d{n}"] = prepared(*texts)
        made |= {text.encode(): row.astype("<f2").tobytes() for text, row in zip(texts, near, strict=True)}
    local, shared = twins(documents, made)
    assert database.sql("SELECT count(*) FROM pg_indexes WHERE indexdef LIKE '%ivfflat%'") == [(1,)]
    queries = [np.frombuffer(each, "<f2").astype(np.float32).tobytes() for each in list(made.values())[::150]]
    for scope in (None, frozenset([7]), frozenset([7, 8])):
        probes = [Near(query, 10 if scope is None else 60, scope) for query in queries]
        for wanted, found in zip(local.search(probes), shared.search(probes), strict=True):
            assert len(found) == len(wanted) and len(dict(found).keys() & dict(wanted)) >= 0.9 * len(wanted)
