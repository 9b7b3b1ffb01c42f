import os
import random
import resource
import signal
import sqlite3
import time

import pytest
from filelock import FileLock

from tests.support.command_line import write_files
from tests.support.documents import lines_at, pdf

NOTES = {"tides.md": "# Tides\n\nHigh water is at noon.", "sub/fees.txt": "A mooring costs £40 a night."}


def counts(result):
    return {
        name: result.json[name]
        for name in ("added", "changed", "moved", "removed", "unchanged")
        if result.json[name]
    }


def rows(cli, sql, name="docs"):
    with sqlite3.connect(cli.home / "collections" / name / "collection.sqlite") as database:
        found = database.execute(sql).fetchall()
    database.close()
    return found


def files_found(cli, query, *options):
    return [result["file"] for result in cli("search", query, "--json", *options).json["results"]]


def test_only_what_changed_is_done_again(cli, indexed):
    docs = indexed(NOTES | {"old.txt": "The ferry is withdrawn.", "same.txt": "Dogs stay on a lead."})
    write_files(
        docs, {"tides.md": "# Tides\n\nHigh water is at dusk.", "new.txt": "Fuel is sold on Fridays."}
    )
    (docs / "old.txt").unlink()
    (docs / "sub/fees.txt").rename(docs / "fees.txt")
    os.utime(docs / "same.txt", (1, 1))
    assert counts(cli("index", "--json")) == {
        "added": 1,
        "changed": 1,
        "moved": 1,
        "removed": 1,
        "unchanged": 1,
    }
    assert files_found(cli, "mooring")[0] == "fees.txt"
    assert "old.txt" not in files_found(cli, "ferry")
    log = [(change["action"], change["file"]) for change in cli("changes", "--json").lines]
    assert {
        ("added", "old.txt"),
        ("removed", "old.txt"),
        ("moved", "fees.txt"),
        ("changed", "tides.md"),
    } <= set(log)
    assert cli("changes", "--json", "--since", "2999-01-01").lines == []


def test_only_changed_passages_are_embedded_again(cli, indexed, fake_ollama):
    cli.env = fake_ollama.env | {"RAG_EMBED_MODEL": "nomic-embed-text"}
    text = "# Rules\n\n## Pets\n\nDogs stay on a lead.\n\n## Fires\n\nNo fires after {}."
    indexed({"rules.md": text.format("dusk")})
    fake_ollama.requests.clear()
    indexed({"rules.md": text.format("noon")})
    [embedded] = [text for body in fake_ollama.bodies("/api/embed") for text in body["input"]]
    assert "noon" in embedded


def test_another_embedder_is_named_with_the_way_to_rebuild(cli, indexed, fake_ollama):
    indexed(NOTES)
    cli.env = fake_ollama.env | {"RAG_EMBED_MODEL": "nomic-embed-text"}
    for refused in (cli("index"), cli("search", "tides"), cli("When is high water?", "--route", "rag")):
        assert refused.code == 2
        assert all(word in refused.err for word in ("all-MiniLM-L6-v2", "nomic-embed-text", "--rebuild"))
    assert cli("index", "--rebuild").code == 0
    assert files_found(cli, "high water")[0] == "tides.md"


@pytest.mark.parametrize("options", [["-c", "second"], ["--rebuild"]])
def test_an_embedder_that_is_missing_changes_nothing(cli, indexed, fake_ollama, options):
    docs = indexed(NOTES)
    before = cli("list", "--json").out
    refused = cli("index", docs, *options, env=fake_ollama.env | {"RAG_EMBED_MODEL": "absent"})
    assert refused.code == 3 and "ollama pull absent" in refused.err
    assert cli("list", "--json").out == before
    assert files_found(cli, "high water")[0] == "tides.md"


def test_what_is_left_out(cli, tmp_path):
    docs = write_files(
        tmp_path / "docs",
        NOTES
        | {
            ".hidden.md": "x y",
            "~$lock.docx": "x",
            "drafts/a.md": "A draft.",
            "photo.heic": "x",
            "bad.pdf": "no",
        },
    )
    (docs / "sub/loop").symlink_to(docs)
    cli.home = docs / "workspace"
    write_files(cli.home, {"web_cache/page.md": "From the web."})
    done = cli("index", docs, "--exclude", "drafts")
    assert done.code == 0 and "photo.heic" in done.err and "bad.pdf" in done.err
    assert cli("index", "--strict").code == 3
    assert cli("list", "--json").json["files"] == ["sub/fees.txt", "tides.md"]


def test_nothing_readable_fails_and_leaves_no_collection(cli, tmp_path):
    assert cli("index", write_files(tmp_path / "docs", {"bad.pdf": "no"})).code == 3
    assert cli("index", tmp_path / "nowhere").code == 2
    assert cli("list", "--json").lines == []


def test_which_collection(cli, tmp_path, monkeypatch):
    first = write_files(tmp_path / "a/docs", NOTES)
    cli("index", first)
    cli("index", write_files(tmp_path / "b/docs", {"b.txt": "A mooring costs £55 in winter."}))
    client = write_files(tmp_path / "client", {"c.txt": "A mooring costs £70 here."})
    cli("index", client, "--apart")
    assert cli("index", first / "sub", "--json").json["collection"] == "docs"
    assert [each["name"] for each in cli("list", "--json").lines] == ["b-docs", "client", "docs"]
    assert "c.txt" not in files_found(cli, "mooring")
    assert "b-docs: b.txt" in cli("search", "mooring").out
    assert files_found(cli, "mooring", "-c", "client") == ["c.txt"]
    monkeypatch.chdir(client)
    assert files_found(cli, "mooring") == ["c.txt"]


def test_a_missing_folder_is_not_taken_as_deleted(cli, indexed):
    docs = indexed(NOTES)
    docs.rename(docs.with_name("away"))
    assert "kept" in cli("index").err
    docs.mkdir()
    assert "kept" in cli("index").err
    assert cli("list", "--json").json["documents"] == 2


def test_a_file_that_went_bad_keeps_its_last_good_text(cli, indexed):
    docs = indexed({"berth.pdf": pdf(lines_at(72, 700, ["A berth costs 12 pounds a night."]))})
    (docs / "berth.pdf").write_bytes(b"broken")
    assert "last good text" in cli("index").err
    answer = cli("What does a berth cost?", "--route", "rag", "--json").json
    assert "12 pounds" in answer["answer"] and "can't be read" in answer["warnings"][0]


def test_answers_notice_what_changed_on_disk(cli, indexed):
    docs = indexed(NOTES)
    write_files(
        docs, {"sub/fees.txt": "A mooring costs £45 a night.", "crane.txt": "The crane lifts ten tons."}
    )
    assert "has changed" in cli("How much is a mooring?", "--route", "rag").err
    assert "crane.txt" in cli("Who owns the Selkie crane?", "--route", "rag").err
    (docs / "sub/fees.txt").unlink()
    assert "has gone" in cli("How much is a mooring?", "--route", "rag").err


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:200] + b"\xff" * 90 + data[290:], None]
)
def test_a_lost_vector_file_is_rebuilt_without_embedding(cli, indexed, fake_ollama, damage):
    cli.env = fake_ollama.env | {"RAG_EMBED_MODEL": "nomic-embed-text"}
    indexed(NOTES)
    file = cli.home / "collections/docs/vectors.faiss"
    whole = file.read_bytes()
    file.write_bytes(damage(whole)) if damage else file.unlink()
    fake_ollama.requests.clear()
    assert files_found(cli, "mooring")[0] == "sub/fees.txt"
    assert file.read_bytes() == whole
    assert not any(
        "search_document" in text for body in fake_ollama.bodies("/api/embed") for text in body["input"]
    )


def test_a_large_collection_gets_an_approximate_index(cli, indexed, monkeypatch):
    import faiss

    monkeypatch.setattr("researcher.store.sqlite.faiss_cache.EXACT_UP_TO", 10)
    indexed(NOTES | {f"{n}.txt": f"Locker {n} holds {n} ropes." for n in range(30)})
    assert isinstance(faiss.read_index(str(cli.home / "collections/docs/vectors.faiss")), faiss.IndexIVF)
    assert files_found(cli, "price of tying up a boat overnight")[0] == "sub/fees.txt"


def test_keywords_work_before_the_vectors_are_done(cli, indexed):
    indexed(NOTES)
    rows(cli, "DELETE FROM embeddings")
    assert files_found(cli, "mooring") == ["sub/fees.txt"]


def test_a_reader_that_hangs_or_crashes_costs_that_file_alone(cli, tmp_path, monkeypatch):
    from researcher.ingest import worker

    faulty = (
        "import os, time, researcher.ingest.reading as r; read = r.read_document; "
        "r.read_document = lambda p, **k: os.abort() if 'crash' in p.name else "
        "time.sleep(99) if 'hang' in p.name else read(p, **k); "
    )
    monkeypatch.setattr(
        worker, "_START", worker._START.replace("from researcher", faulty + "from researcher")
    )
    docs = write_files(tmp_path / "docs", NOTES | {"crash.txt": "a b", "hang.txt": "a b"})
    done = cli("index", docs, "--json", env={"RESEARCHER_READ_TIMEOUT": "6"}).json
    reasons = {each["file"]: each["reason"] for each in done["skipped"]}
    assert done["added"] == 2 and "crashed" in reasons["crash.txt"] and "took over" in reasons["hang.txt"]


def test_a_second_run_waits_and_says_so_while_questions_go_on(cli, indexed):
    indexed(NOTES)
    with FileLock(cli.home / "collections/docs/index.lock"):
        second = cli.spawn("index")
        assert "Waiting" in second.stderr.readline()
        assert files_found(cli, "mooring")
    assert "unchanged" in second.communicate()[0]


def test_watching_picks_up_a_new_file_and_ends_quietly(cli, indexed):
    docs = indexed(NOTES)
    watcher = cli.spawn("index", "--watch")
    assert "2 unchanged" in watcher.stdout.readline()
    write_files(docs, {"new.txt": "Fuel is sold on Fridays."})
    assert "1 added" in watcher.stdout.readline()
    watcher.send_signal(signal.SIGINT)
    assert "Traceback" not in watcher.communicate()[1] and watcher.returncode == 130


@pytest.fixture
def many(tmp_path):
    rng, words = random.Random(3), ["keel", "mast", "hull", "tiller", "anchor", "cleat", "boom", "sheet"]
    section = "\n\n## Part {}\n\nThe {} is checked."
    return write_files(
        tmp_path / "docs",
        {
            f"{n}.md": f"# Boat {n}"
            + "".join(section.format(m, " ".join(rng.choices(words, k=20))) for m in range(6))
            for n in range(50)
        },
    )


WHOLE = """SELECT file, position, text, vector FROM documents d JOIN passages p ON document_id = d.id
           JOIN passage_keys ON passage_id = p.id JOIN embeddings USING (key) ORDER BY 1, 2"""
SIZES = "SELECT file, (SELECT count(*) FROM passages WHERE document_id = d.id) FROM documents d"


def test_kills_at_random_moments_lose_nothing(cli, many):
    cli("index", many, "-c", "clean")
    rng, sizes, killed = random.Random(7), set(rows(cli, SIZES, "clean")), 0
    progress = "SELECT (SELECT count(*) FROM documents) + (SELECT count(*) FROM embeddings) / 6"
    for goal in sorted(rng.sample(range(1, 90), 5)):
        run = cli.spawn("index", many, "-c", "docs")
        while run.poll() is None:
            try:
                if rows(cli, progress)[0][0] >= goal:
                    break
            except sqlite3.OperationalError:
                pass  # not made yet
            time.sleep(rng.random() / 100)
        run.kill()
        run.communicate()
        killed += run.returncode == -signal.SIGKILL
        assert cli("list", "-c", "docs").code == 0
        assert set(rows(cli, SIZES)) <= sizes
    assert killed >= 2
    assert cli("index", many, "-c", "docs").code == 0
    assert rows(cli, WHOLE) == rows(cli, WHOLE, "clean")
    assert len(cli("changes", "-c", "docs", "--json").lines) == 50


def test_a_full_disk_is_named_and_the_next_run_resumes(cli, many):
    full = cli.spawn(
        "index", many, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (900_000,) * 2)
    )
    error = full.communicate()[1]
    assert full.returncode == 3 and "free space" in error and "Traceback" not in error
    done = cli("index", many, "--json").json
    assert done["unchanged"] > 0 and done["added"] + done["unchanged"] == 50


def test_a_collection_in_another_language_gets_a_suggestion(cli, tmp_path):
    text = (
        "Il canone di locazione viene pagato ogni mese con bonifico "
        "bancario entro il quinto giorno lavorativo."
    )
    assert "multilingual" in cli("index", write_files(tmp_path / "it", {"affitto.txt": text})).err


def test_what_was_kept_out_stays_out_and_a_dangling_link_deletes_nothing(cli, tmp_path):
    docs = write_files(
        tmp_path / "docs", NOTES | {"secret.md": "A secret.", "client/c.txt": "A client's file."}
    )
    drive = write_files(tmp_path / "drive", {"far.txt": "On another drive."})
    (docs / "link").symlink_to(drive)
    cli("index", docs / "client", "--apart")
    cli("index", docs, "--exclude", "secret*")
    cli("index", docs / "sub", "--exclude", "*.tmp")
    assert cli("index", docs / "sub", "--apart").code == 2
    drive.rename(tmp_path / "unmounted")
    cli("index")
    assert cli("list", "-c", "docs", "--json").json["files"] == ["link/far.txt", "sub/fees.txt", "tides.md"]


def test_a_long_report_is_found_by_its_meaning_and_by_its_figures(cli, indexed):
    sections = [f"## Shed {n}\n\n" + f"Crate {n} was weighed, stamped and stacked. " * 14 for n in range(210)]
    sections[150] = "## Livestock\n\n" + "The herd of dairy cows grew to 4,417 head over the winter. " * 10
    indexed({"report.md": "\n\n".join(["# Yearly report", *sections])})
    assert cli("list", "--json").json["passages"] >= 200
    for query in ("cattle", "4,417"):
        assert "dairy cows" in cli("search", query, "--json").json["results"][0]["text"]
