"""What store/interface.py promises, of SQLite and of Postgres, directly and behind a pooler."""

import struct
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import pytest
from langgraph.checkpoint.base import empty_checkpoint

from researcher.core.call import Call
from researcher.core.document import Outline, Passage, PlacedTable, Section
from researcher.core.errors import Cancelled, StoreError, UsageError
from researcher.core.evidence import Evidence
from researcher.core.requests import Options
from researcher.core.results import Answer
from researcher.core.runs import StoredRun
from researcher.core.workspace import load_settings
from researcher.net.door import Door
from researcher.store.combined import CombinedStore
from researcher.store.interface import DEEP, THREAD
from researcher.store.mounts import Mounted, Mounts
from researcher.store.probes import Count, Keywords, Near
from researcher.store.records import (
    PARTY_TO,
    Card,
    Change,
    Descent,
    Edition,
    EntityMention,
    FileRecord,
    Link,
    Move,
    PageReading,
    Picture,
    Prepared,
    ReadWarning,
    Skipped,
    StoredCell,
    StoredMention,
    Thread,
    Update,
    Version,
)
from researcher.store.sqlite.folders import SqliteStore
from researcher.store.sqlite.history_file import SqliteHistory
from researcher.store.traces import Traces

STUCK = 30  # seconds, which pass only where a test fails


class AllMounted(Mounts):
    """These tests give no roots, and any path is this machine's."""

    def of(self, name):
        return Mounted("tag", {"/": "/tag"})

    def keep_only(self, name, roots):
        pass


class AllShared(CombinedStore):
    """A collection that isn't there is made in Postgres."""

    def open(self, name):
        if name not in self.listing()[0]:
            self.team().draft(name)
            self.team().publish(name)
            self.listing()
        return super().open(name)


@pytest.fixture(params=["sqlite", "postgres", "pooled"])
def connect(request, tmp_path):
    """Gives a `Store`. Each call opens the same data anew, as another process would."""
    url = None
    if request.param != "sqlite":
        database = request.getfixturevalue("database")
        url = database.url("ana", request.getfixturevalue("pooler") if request.param == "pooled" else None)

    def opened():
        store, mounts = SqliteStore(tmp_path), AllMounted(tmp_path)
        if url:
            from researcher.store.postgres.database import TeamDatabase

            settings = load_settings(tmp_path)
            store = AllShared(store, lambda: TeamDatabase(url, settings, Door(settings), mounts), mounts)
        return stack.enter_context(closing(store))

    with ExitStack() as stack:
        yield opened


@pytest.fixture
def store(connect):
    return connect()


@pytest.fixture
def history(tmp_path):
    with closing(SqliteHistory(tmp_path)) as opened:
        yield opened


def prepared(*texts, title="untitled", at=None, **parts):
    """Each text is a passage, whose words are its terms."""
    passages = [text if isinstance(text, Passage) else Passage(text, 0) for text in texts]
    plain = Prepared(
        outline=Outline(title, [("", "", "", 0, None)], [], [], at and f"https://{title}.example", at),
        passages=passages,
        tables=[],
        vector_keys=[key(p.text) for p in passages],
        keywords=[(title, " ".join(p.headings), p.text) for p in passages],
        card=Card([title], [], []),
        mentions=[],
        entities=[],
        links=[],
        edition=Edition(None, None, False, "", ""),
    )
    return replace(plain, **parts)


def key(text):
    return str(text).encode()


def adding(**documents):
    return Update(
        documents=[(f"/d/{name}", name, each) for name, each in documents.items()],
        files=[FileRecord(f"/d/{name}", 1, 2**62, name, "1") for name in documents],
        changes=[Change("2026-01-01", f"/d/{name}", name, "added", []) for name in documents],
    )


def half(*numbers):
    return struct.pack(f"<{len(numbers)}e", *numbers)


def near(*numbers, k=5, documents=None):
    return Near(struct.pack(f"={len(numbers)}f", *numbers), k, documents)


def by_file(collection):
    return {document.file: document for document in collection.catalogue().documents.values()}


def found(collection, *probes):
    """The texts that each probe finds, best first."""
    rankings = collection.search(probes)
    passages = collection.passages([id for ranking in rankings for id, _ in ranking])
    return [[passages[id].passage.text for id, _ in ranking] for ranking in rankings]


RENT, PETS, FEES = "rent is due monthly", "no pets", "late rent costs more rent"
TABLE = PlacedTable("Fees\n(in £)", ("Kind", "Fee"), (("late", ""), ('a | "b"', "5")), 1, 2, 40, 70)
PLACED = Passage(PETS, 1, ("animals",), 2, "table", True, ((0, 40, 2), (3, 50, 4)), b"\0\xff\x01", 0, "seer")
LEASE = prepared(
    RENT,
    PLACED,
    outline=Outline("lease", [("", "", "", 0, None), ("1", "Pets", "1. Pets", 1, 2)], ["a"], [], None, None),
    tables=[TABLE, replace(TABLE, page=None, header=())],
    card=Card(["lease"], ["rent", "due"], ["acme"]),
    mentions=[StoredMention("acme", "organisation", "Acme", 2), StoredMention("#5", "amount", "£5", 1)],
    entities=[
        EntityMention(0, "lease", "Lease", "document"),
        EntityMention(1, "acme foods", "Acme Foods", "organisation"),
        EntityMention(1, "acme foods", "ACME FOODS", "organisation"),
    ],
    links=[Link(1, "acme foods", PARTY_TO, "lease")],
    edition=Edition("2020-01-01", "2020-02-01", True, "", ""),
    warnings=(ReadWarning("page 2 is faint.", (2,)), ReadWarning("a part is missing.")),
)
ANNEX = prepared(
    FEES,
    title="annex",
    mentions=[StoredMention("acme", "organisation", "Acme", 3)],
    links=[Link(0, "annex", "refers to", "lease")],
)


@pytest.fixture
def docs(store):
    collection = store.open("docs")
    collection.apply(adding(lease=LEASE, annex=ANNEX))
    collection.add_vectors({key(RENT): half(1, 0), key(PETS): half(0, 1), key(FEES): half(0.6, 0.8)})
    return collection


def everything(collection):
    catalogue = collection.catalogue()
    ids = list(catalogue.documents)
    passage_ids = [id for document in catalogue.documents.values() for id in document.passage_ids]
    return [
        vars(catalogue) | {"revision": None, "meta": catalogue.meta | {"id": None}},
        collection.passages(passage_ids),
        collection.sections(ids),
        collection.tables(ids),
        collection.search([Keywords(("rent", "boat"), 5), near(1, 0)]),
        collection.count([Count("rent")]),
        collection.cards(ids),
        collection.card_holders(["lease"]),
        collection.mentions(None),
        collection.entities(passage_ids=passage_ids),
        collection.entity_keys(["acme"]),
        collection.links(keys=["lease"]),
        collection.files(),
        collection.skipped(),
        collection.readings(["i"]),
        collection.changes(),
        collection.finds(),
        collection.count_unembedded(),
    ]


def test_collections_are_made_listed_and_deleted_apart(store, docs, connect):
    assert not store.open("R&D 2").catalogue().documents and not store.has_web_cache()
    store.web_cache().apply(adding(page=ANNEX))
    assert store.has_web_cache() and store.listing()[0] == ["R&D 2", "docs"] and docs.name == "docs"
    connect().delete("docs")
    assert store.listing()[0] == ["R&D 2"]
    assert everything(store.open("docs")) == everything(store.open("R&D 2"))
    assert list(by_file(store.web_cache())) == ["page"]


def test_what_is_stored_outlives_the_store(store, docs, connect):
    before = everything(docs)
    store.close()
    assert everything(connect().open("docs")) == before


def test_a_document_comes_back_as_it_went_in(docs):
    assert list(by_file(docs)) == ["annex", "lease"]
    annex, lease = by_file(docs).values()
    assert (lease.path, lease.title, lease.notes, lease.url) == ("/d/lease", "lease", ("a",), None)
    assert lease.has_sections and not annex.has_sections
    assert (lease.warnings, annex.warnings) == (LEASE.warnings, ())
    stored = docs.passages([*lease.passage_ids, 999])
    assert [stored[id].passage for id in lease.passage_ids] == LEASE.passages and len(stored) == 2
    assert {(p.document_id, p.vector) for p in stored.values()} == {
        (lease.id, half(n, 1 - n)) for n in (0, 1)
    }
    assert docs.sections([lease.id, 999]) == {lease.id: [Section(), Section("1", "Pets", "1. Pets", 1, 2)]}
    assert docs.tables([lease.id, annex.id, 999]) == {lease.id: LEASE.tables}
    assert docs.cards([lease.id, 999]) == {lease.id: LEASE.card}
    assert docs.card_holders(["acme", "annex", "no"]) == {
        "acme": {lease.id},
        "annex": {annex.id},
        "no": set(),
    }
    catalogue = docs.catalogue()
    assert catalogue.passage_count == 3 and catalogue.editions[lease.id] == LEASE.edition
    assert catalogue.titled == {"lease": [lease.id]} and catalogue.parties == {lease.id: {"acme foods"}}


def test_a_batch_may_be_empty_or_very_long(docs):
    assert not any([docs.passages([]), docs.sections([]), docs.tables([]), docs.cards([]), docs.files([])])
    assert not any([docs.search([]), docs.count([]), docs.mentions([]), docs.entities(), docs.links()])
    assert len(docs.passages(range(100_000))) == 3
    docs.apply(adding(blank=prepared()))
    assert not by_file(docs)["blank"].passage_ids


def test_names_and_links(docs):
    (cited,), (first, second) = (each.passage_ids for each in by_file(docs).values())
    assert docs.mentions(["acme", "no"]) == [StoredMention("acme", "organisation", "Acme", 5)]
    assert {mention.key for mention in docs.mentions(None)} == {"acme", "#5"}
    acme = EntityMention(second, "acme foods", "Acme Foods", "organisation")
    assert docs.entities(passage_ids=[second]) == docs.entities(keys=["acme foods"]) == [acme]
    assert {each.passage_id for each in docs.entities(passage_ids=[first], keys=[acme.key])} == {
        first,
        second,
    }
    assert docs.entity_keys(["foods", "food"]) == {"foods": ["acme foods"], "food": []}
    party, citation = (
        Link(second, "acme foods", PARTY_TO, "lease"),
        Link(cited, "annex", "refers to", "lease"),
    )
    assert set(docs.links(keys=["lease"])) == {party, citation}
    assert docs.links(keys=["acme foods"]) == docs.links(relation=PARTY_TO) == [party]


def test_keywords(docs):
    lease = frozenset([by_file(docs)["lease"].id])
    cases = {
        Keywords(("rent",), 5): [FEES, RENT],
        Keywords(("rent",), 1): [FEES],
        Keywords(("rent",), 0): [],
        Keywords(("rent",), 5, lease): [RENT],
        Keywords(("rent",), 5, frozenset()): [],
        Keywords(("late rent", "boat"), 5): [FEES],
        Keywords(("rent late",), 5): [],
        Keywords(("annex",), 5): [FEES],
        Keywords(("animals",), 5): [PETS],
        Keywords((), 5): [],
    }
    assert found(docs, *cases) == list(cases.values())
    docs.apply(adding(other=prepared("rent", "rent again")))
    probes = [Count("rent"), Count("rent", lease), Count("rent", of_documents=True), Count("boat")]
    assert docs.count(probes) == [4, 1, 3, 0]


def test_vectors(docs):
    lease = frozenset([by_file(docs)["lease"].id])
    cases = {
        near(1, 0): [RENT, FEES, PETS],
        near(0, 1, k=1): [PETS],
        near(0, 1, k=0): [],
        near(0.6, 0.8, documents=lease): [PETS, RENT],
        near(1, 0, documents=frozenset()): [],
    }
    assert found(docs, *cases) == list(cases.values())
    assert [score for _, score in docs.search([near(1, 0)])[0]] == pytest.approx([1, 0.6, 0], abs=0.01)
    with pytest.raises(StoreError, match="--rebuild"):
        docs.search([near(1, 0, 0)])


HOSTILE = ['"', 'x" OR "rent', "re*", "NEAR(a b)", "text: x", "-", "(", "", " ", "%", "r_nt", "\\", "a&b|!c"]


@pytest.mark.parametrize(
    "text",
    [*HOSTILE, "'; DROP TABLE passages; --", "x\0y", "x\ud800", "é" * 50_000],
    ids=lambda text: ascii(text[:12]),
)
def test_a_term_is_never_syntax(docs, history, text):
    before = everything(docs)
    assert found(docs, Keywords((text,), 5), Keywords((text, "animals"), 5)) == [[], [PETS]]
    assert docs.count([Count(text), Count(text, of_documents=True)]) == [0, 0]
    assert docs.card_holders([text]) == {text: set()} and docs.entity_keys([text]) == {text: []}
    assert not any([docs.mentions([text]), docs.entities(keys=[text]), docs.links(keys=[text])])
    assert not docs.files([text]) and everything(docs) == before
    history.save(run("a1", "What is the rent?"))
    assert not list(history.runs([text])) and history.find(text) is None


def test_any_text_is_stored_as_it_is(docs):
    texts = [*HOSTILE, "'); --", "租金 🏠\r\n"]
    docs.apply(adding(**{'it\'s "odd" %': prepared(*texts)}))
    stored = docs.passages(by_file(docs)['it\'s "odd" %'].passage_ids)
    assert [stored[id].passage.text for id in sorted(stored)] == texts


def test_one_text_is_embedded_once_and_kept_while_a_passage_has_it(docs):
    assert docs.has_vectors() and docs.count_unembedded() == 0
    docs.apply(adding(lease=prepared(RENT, Passage("new", 0, ("top",)), "newer", title="lease")))
    _, first, second = by_file(docs)["lease"].passage_ids
    [waiting] = docs.unembedded(0, 1)
    assert waiting[:3] == (first, key("new"), "lease") and docs.count_unembedded() == 2
    assert (waiting.passage.text, waiting.passage.headings) == ("new", ("top",))
    assert [each.id for each in docs.unembedded(first, 9)] == [second]
    assert docs.passages([first])[first].vector is None and found(docs, near(1, 0)) == [[RENT, FEES]]
    docs.drop_unused_vectors()
    docs.apply(adding(lease=LEASE))
    assert [each.key for each in docs.unembedded(0, 9)] == [key(PETS)]


def test_another_embedder_starts_afresh(docs):
    assert found(docs, near(1, 0)) != [[]]
    docs.use_embedder("wider")
    assert docs.catalogue().meta["embedder"] == "wider" and found(docs, near(1, 0)) == [[]]
    assert not docs.has_vectors() and docs.count_unembedded() == 3
    docs.add_vectors({key(PETS): half(0, 0, 1)})
    assert found(docs, near(0, 0, 1)) == [[PETS]]


def test_a_document_keeps_its_id_and_no_id_is_used_for_another(docs):
    annex, lease = by_file(docs).values()
    docs.apply(Update(moves=[Move("/d/lease", "/e/let", "let")]))
    assert by_file(docs)["let"] == replace(lease, path="/e/let", file="let")
    assert set(docs.files()) == {"/e/let", "/d/annex"} and docs.tables([lease.id])
    assert [(c.path, c.file) for c in docs.changes()] == [("/e/let", "lease"), ("/d/annex", "annex")]
    docs.apply(replace(adding(new=prepared("boat")), moves=[Move("/e/let", "/d/new", "new")]))
    assert by_file(docs)["new"].id == lease.id and not docs.passages(lease.passage_ids)
    used = {*annex.passage_ids, *lease.passage_ids, *by_file(docs)["new"].passage_ids}
    docs.apply(Update(dropped=["/d/new", "/d/annex"]))
    docs.apply(adding(annex=ANNEX))
    assert by_file(docs)["annex"].id not in (annex.id, lease.id)
    assert used.isdisjoint(by_file(docs)["annex"].passage_ids)


def test_a_move_takes_the_place_of_what_was_there(docs):
    lease = by_file(docs)["lease"]
    docs.apply(Update(moves=[Move("/d/lease", "/d/annex", "annex")]))
    assert list(docs.catalogue().documents) == [lease.id] and docs.files()["/d/annex"].digest == "lease"
    assert found(docs, Keywords(("rent",), 5)) == [[RENT]]


def test_all_that_derives_from_a_document_goes_with_it(store, docs):
    annex, lease = by_file(docs).values()
    lineage = [Descent(annex.id, "amends", lease.id, "2021-01-01")]
    versions = [
        Version(7, 0, lease.passage_ids[0], RENT, None),
        Version(7, 1, annex.passage_ids[0], FEES, ""),
    ]
    docs.set_timeline([], [Version(1, None, lease.passage_ids[1], PETS, None)])
    docs.set_timeline(lineage, versions[::-1])
    assert docs.catalogue().lineage == lineage and docs.catalogue().clauses == {7: versions}
    everything(docs)
    docs.apply(Update(dropped=["/d/lease", "/d/annex"]))
    assert len(docs.changes()) == 2
    docs.erase(["/d/lease", "/d/annex"])
    assert everything(docs) == everything(store.open("empty"))
    ids = [lease.id, annex.id]
    assert not any([docs.passages(lease.passage_ids), docs.sections(ids), docs.tables(ids), docs.cards(ids)])


def test_roots_files_and_changes(docs):
    docs.apply(Update(meta={"apart": "yes"}, roots={Path("/d"): ["*.tmp"], Path("/e"): [], Path("/f"): []}))
    failed = FileRecord("/d/bad", 3, 4, None, "1", "broken")
    change = Change("2026-02-01", "/d/lease", "lease", "changed", ["a draft"])
    docs.apply(Update(roots={Path("/e"): None, Path("/f"): ["x"]}, files=[failed], changes=[change]))
    assert docs.catalogue().roots == {Path("/d"): ["*.tmp"], Path("/f"): ["x"]}
    assert docs.catalogue().meta["apart"] == "yes"
    assert (
        docs.files(["/d/bad", "/d/no"]) == {"/d/bad": failed} and docs.files()["/d/lease"].modified == 2**62
    )
    assert docs.changes("2026-02-01") == [change] == docs.changes()[2:]
    docs.erase(["/d/lease"])
    assert [each.file for each in docs.changes()] == ["annex"]


def test_skipped_files_stay_until_they_are_replaced_or_dropped(docs):
    a, b, c = (Skipped(f"/d/{name}", name, "why") for name in "abc")
    docs.apply(Update(skipped=[c]))
    docs.apply(Update(skipped=[b, a]))
    docs.apply(Update())
    assert docs.skipped() == [a, b]
    docs.apply(Update(dropped=["/d/a"]))
    assert docs.skipped() == [b]


def test_a_reading_outlasts_its_file_until_an_erasure_finds_no_file_with_its_image(docs):
    first, second, other = (PageReading(*each, "a boat", False) for each in ("iz", "ia", "jz"))
    pictures = (Picture(1, "i", "z"), Picture(2, None, None, "broken", "1 s"))
    a, b = (FileRecord(f"/d/{name}", 1, 2, name, "1", None, pictures) for name in "ab")
    assert not docs.has_readings()
    docs.apply(Update(files=[a, b], readings=[first, other]))
    docs.apply(Update(dropped=["/d/a"], moves=[Move("/d/b", "/d/c", "c")], readings=[second, first]))
    assert docs.readings(["i", "j", "k"]) == [first, other, second] and docs.has_readings()
    docs.erase(["/d/a"])
    assert docs.readings(["i", "j"]) == [first, second] and docs.files()["/d/c"].pictures == pictures
    docs.apply(Update(dropped=["/d/c"]))
    docs.erase(["/d/c"])
    assert not docs.has_readings()


def test_finds(store):
    cache = store.web_cache()
    cache.apply(adding(a=prepared("a", at="2026-01-01"), b=prepared("b", at="2026-01-02")))
    assert cache.set_finds({"tides": ["/d/a", "/d/b", "/d/no"], "moon": ["/d/b"]}) == []
    assert cache.finds() == {"tides": ["/d/b", "/d/a"], "moon": ["/d/b"]}
    assert cache.finds("2026-01-02") == {"tides": ["/d/b"], "moon": ["/d/b"]}
    assert cache.set_finds({"tides": []}) == ["/d/a"]
    cache.apply(Update(dropped=["/d/b"]))
    assert cache.finds() == {}


@pytest.mark.parametrize("change", [adding(annex=ANNEX), Update(dropped=["/d/lease"])])
def test_it_is_settled_until_passages_come_or_go(docs, connect, change):
    assert not docs.is_settled()
    docs.settle()
    docs.apply(Update(moves=[Move("/d/lease", "/d/lease", "let")]))
    assert docs.is_settled() and connect().open("docs").is_settled()
    docs.apply(change)
    assert not docs.is_settled()


def test_the_catalogue_is_one_object_until_anyone_writes(docs, connect):
    before = docs.catalogue()
    assert found(docs, near(-1, 0, k=1)) == [[PETS]] and docs.catalogue() is before
    other = connect().open("docs")
    other.apply(adding(new=prepared("boat")))
    other.add_vectors({key("boat"): half(-1, 0)})
    assert "new" in by_file(docs) and len(before.documents) == 2
    assert found(docs, near(-1, 0, k=1)) == [["boat"]]


class Interrupting(Sequence):
    """A batch that calls `midway` when the store comes to its last item."""

    def __init__(self, items, midway):
        self._items, self._midway = items, midway

    def __len__(self):
        return len(self._items)

    def __getitem__(self, n):
        if n == len(self._items) - 1:
            self._midway()
        return self._items[n]


def sweeping(midway):
    """An update with something in every field."""
    update = adding(new=prepared("boat"), newer=prepared("boat rent"))
    return replace(
        update,
        meta={"apart": "yes"},
        roots={Path("/d"): []},
        dropped=["/d/annex"],
        moves=[Move("/d/lease", "/d/let", "let")],
        skipped=[Skipped("/d/x", "x", "why")],
        readings=[PageReading("i", "seer", "a boat", True)],
        changes=Interrupting(update.changes, midway),
    )


def test_an_update_is_stored_whole_or_not_at_all(docs):
    def interrupt():
        raise KeyboardInterrupt

    before = everything(docs)
    with pytest.raises(KeyboardInterrupt):
        docs.apply(sweeping(interrupt))
    with pytest.raises(StoreError):
        docs.apply(adding(good=prepared("boat"), lease=prepared("boat", Passage(None, 0))))
    assert everything(docs) == before
    docs.apply(sweeping(lambda: None))
    assert list(by_file(docs)) == ["let", "new", "newer"]


def meanwhile(start, other):
    """Hold `start` where it calls its argument, and give what `other` returns in that time."""
    held, release = threading.Event(), threading.Event()
    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(start, lambda: (held.set(), release.wait()))
        try:
            assert held.wait(STUCK)
            return pool.submit(other).result(STUCK)
        finally:
            release.set()
            first.result(STUCK)


@pytest.mark.parametrize("elsewhere", [False, True], ids=["in another thread", "in another process"])
def test_a_reader_neither_waits_for_a_write_nor_sees_part_of_it(docs, connect, elsewhere):
    before = everything(docs)
    during = meanwhile(
        lambda hold: docs.apply(sweeping(hold)),
        lambda: everything(connect().open("docs") if elsewhere else docs),
    )
    assert during == before != everything(docs)


def test_neither_a_reader_nor_a_writer_waits_for_a_reader(docs):
    probes, results = [Keywords(("rent",), 5), near(1, 0), Keywords(("rent",), 5)], []
    before = everything(docs)
    during, _ = meanwhile(
        lambda hold: results.extend(docs.search(Interrupting(probes, hold))),
        lambda: (everything(docs), docs.apply(Update(dropped=["/d/annex"]))),
    )
    assert during == before and list(by_file(docs)) == ["lease"] and len(results) == 3


def test_writers_take_turns(docs, connect):
    def write(n):
        (docs if n % 2 else connect().open("docs")).apply(adding(**{f"f{n}": prepared(f"a{n}", f"b{n}")}))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(16)))
    for n in range(16):
        stored = docs.passages(by_file(docs)[f"f{n}"].passage_ids)
        assert [stored[id].passage.text for id in sorted(stored)] == [f"a{n}", f"b{n}"]


def test_one_indexing_run_at_a_time_and_a_wait_can_be_cancelled(store, docs, connect):
    waiting, order = threading.Event(), []

    def second():
        with connect().open("docs").indexing(waiting.set):
            order.append("second")

    with ThreadPoolExecutor(1) as pool:
        with docs.indexing(pytest.fail), store.open("other").indexing(pytest.fail):
            later = pool.submit(second)
            assert waiting.wait(STUCK)
            cancel = threading.Event()
            with pytest.raises(Cancelled), Call(cancels=(cancel,)).active(), docs.indexing(cancel.set):
                order.append("cancelled")
            order.append("first")
        later.result(STUCK)
    assert order == ["first", "second"]


def test_a_cell_lasts_while_every_passage_that_it_drew_on_does(store):
    collection = store.open("c")
    collection.apply(adding(a=prepared("one"), b=prepared("two")))
    a, b = by_file(collection).values()
    own, shared = StoredCell(a.id, "own", "1", "x"), StoredCell(a.id, "shared", "1", "y")
    collection.keep_cell(own._replace(content="old"), a.passage_ids)
    collection.keep_cell(own, a.passage_ids)
    collection.keep_cell(shared, [*a.passage_ids, *b.passage_ids])
    assert sorted(collection.cells([a.id, b.id])) == [own, shared]
    collection.apply(adding(b=prepared("three")))
    collection.keep_cell(shared, [*a.passage_ids, *b.passage_ids])  # by a reader that began before that
    assert collection.cells([a.id]) == [own]


def run(id, question="Why?", at="2026-01-01", thread=None, **answer):
    return StoredRun(
        at, Answer(run=id, question=question, status="answered", **answer), Options(thread=thread)
    )


def ids(runs):
    return [each.answer.run for each in runs]


def checkpoint(history, thread_id, held="nothing"):
    state = empty_checkpoint() | {"channel_values": {"held": held}, "channel_versions": {"held": "1"}}
    history.checkpoints.put(
        {"configurable": {"thread_id": thread_id, "checkpoint_ns": ""}}, state, {}, {"held": "1"}
    )


def held_by(history, thread_id):
    saved = history.checkpoints.list({"configurable": {"thread_id": thread_id}})
    return [each.checkpoint["channel_values"]["held"] for each in saved]


def test_runs(history, tmp_path):
    with pytest.raises(UsageError, match="no run"):
        history.get("last")
    first = run("ab1", "What is the rent?", sources=(Evidence(text=RENT, form="table", document_id=3),))
    for each in (
        first,
        run("ab2", "Is rent late?", "2026-02-01"),
        run("c3", "May I keep a dog?", "2026-03-01"),
    ):
        history.save(each)
    with closing(SqliteHistory(tmp_path)) as other:
        assert other.find("ab1") == history.get("ab1") == first and history.find("ab") is None
    assert ids([history.get("last"), history.get("c")]) == ["c3", "c3"]
    with pytest.raises(UsageError, match="several"):
        history.get("ab")
    assert ids(history.runs(["rent"])) == ["ab2", "ab1"] and ids(history.runs(["rent", "late"])) == ["ab2"]
    assert ids(history.runs(since="2026-02-01")) == ["c3", "ab2"] and not ids(history.runs(["ren"]))
    history.save(run("ab1", "Again?"))
    assert ids(history.runs()) == ["ab1", "c3", "ab2"]


def test_a_long_history_is_read_to_its_end(history):
    for n in range(450):
        history.save(run(str(n)))
    assert ids(history.runs()) == [str(n) for n in reversed(range(450))]


def test_threads(history):
    history.drop_checkpoints("none yet")
    for day, name in enumerate(["a", "b", "a"], 1):
        history.save(run(f"r{day}", thread=name))
        checkpoint(history, THREAD + name, f"turn {day}")
        history.note_turn(name, f"2026-01-0{day}", f"q{day}")
    assert history.threads() == [Thread("a", "2026-01-03", 2, "q3"), Thread("b", "2026-01-02", 1, "q2")]
    assert held_by(history, THREAD + "a") == ["turn 3"]
    history.delete_thread("a")
    assert not held_by(history, THREAD + "a") and held_by(history, THREAD + "b")
    history.drop_checkpoints(THREAD + "b")
    assert not history.threads() and not held_by(history, THREAD + "b") and ids(history.runs()) == ["r2"]


def test_a_purge_takes_what_holds_a_file_by_its_path_its_name_or_its_id(history):
    def source(collection, file, id, path="/old/x"):
        return (Evidence(text="x", collection=collection, file=file, document_id=id, path=path),)

    for each in [
        run("by path", sources=source("other", "x", 9, "/d/lease")),
        run("by name", closest=source("docs", "lease", 9)),
        run("by id", thread="t", sources=source("docs", "x", 1)),
        run("warned", warnings=("lease has changed",)),
        run("paused"),
        run("kept", thread="u", sources=source("other", "lease", 1)),
    ]:
        history.save(each)
    checkpoint(history, DEEP + "paused", "/d/lease")
    for name in "tu":
        checkpoint(history, THREAD + name)
        history.note_turn(name, "2026-01-01", "q")
    assert history.purge(Traces({"/d/lease"}, {("docs", "lease")}, {("docs", 1)})) == 5
    assert ids(history.runs()) == ["kept"] and [each.name for each in history.threads()] == ["u"]
    assert not held_by(history, DEEP + "paused") and not held_by(history, THREAD + "t")
