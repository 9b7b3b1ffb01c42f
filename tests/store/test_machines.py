"""Other people's machines: Windows, a read-only or full disk, a network drive, an old SQLite."""

import ctypes
import errno
import os
import resource
import shutil
import sqlite3
import sys
from contextlib import closing, suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

from researcher.core.globs import matches
from researcher.store.sqlite.files import uri
from tests.store.conftest import MOORING, listed, on_disk
from tests.store.test_formats import restore

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it uses /proc, or capabilities")
LEASE = str(PureWindowsPath("C:/Users/Ann/Docs/Leases/2024/Dock.pdf"))


@pytest.mark.parametrize(
    ("file", "glob", "fits"),
    [
        (LEASE, "dock.pdf", True),
        (LEASE, "leases/*", True),
        (LEASE, "Leases\\2024", True),
        (LEASE, ".\\leases\\**\\*.pdf", True),
        (LEASE, "c:\\users\\ann\\docs\\", True),
        (LEASE, "C:/Users/Ann/Docs", True),
        (LEASE, "D:\\Users\\Ann", False),
        (LEASE, "eases\\2024", False),
        ("\\\\server\\share\\a.md", "\\\\server\\share", True),
        ("sub/drafts/a.md", "sub/.\\drafts\\*", True),
        ("sub/final/a.md", "drafts\\*", False),
    ],
)
def test_a_glob_fits_with_either_slash(file, glob, fits):
    assert matches(file, [glob]) == fits


def test_backslashes_on_the_command_line(harbour):
    found = harbour("search", "water", "--in", "docs\\sub\\*", "--json").json["results"]
    assert [each["file"] for each in found] == ["sub/tides.md"]
    assert harbour("remove", "sub\\tides.md").code == 0
    harbour("index", "-c", "docs", "--exclude", ".\\drafts\\*", "--exclude", "sub\\tides.md")
    assert listed(harbour)["docs"] == ["rules.md"]


def test_a_database_has_an_address_that_sqlite_takes(tmp_path):
    assert uri(PureWindowsPath("C:\\a b\\c#.db"), "mode=rw") == "file:///C:/a%20b/c%23.db?mode=rw"
    assert uri(PureWindowsPath("\\\\nas\\share\\c.db"), "mode=rw") == "file:////nas/share/c.db?mode=rw"
    with closing(sqlite3.connect(uri(PurePosixPath(f"/{tmp_path}/é?%.db"), "mode=rwc"), uri=True)):
        assert [file.name for file in tmp_path.iterdir()] == ["é?%.db"]


@pytest.fixture
def as_on_windows(monkeypatch):
    """What is open, or holds something open, can be neither renamed nor deleted."""

    def refusing(act):
        def checked(path, *others, **options):
            for descriptor in Path("/proc/self/fd").iterdir():
                with suppress(FileNotFoundError):
                    if descriptor.readlink().is_relative_to(path):
                        raise PermissionError(errno.EACCES, "It is being used by another process", str(path))
            return act(path, *others, **options)

        return checked

    for name in ("rename", "replace", "unlink"):
        monkeypatch.setattr(os, name, refusing(getattr(os, name)))


@on_linux
def test_windows_removes_a_collection_and_keeps_the_history_until_it_can(harbour, as_on_windows):
    with (harbour.home / "collections/docs/collection.sqlite").open("rb"):
        refused = harbour("remove", "docs")
    assert refused.code == 3 and "Close any program" in refused.err
    assert harbour("history", "--json").lines and "docs" in listed(harbour)
    assert harbour("remove", "docs", "--json").json["runs"] == 1
    assert not (harbour.home / "collections/docs").exists() and b"quillhaven" not in on_disk(harbour)


@on_linux
def test_windows_mends_a_collection(harbour, as_on_windows):
    os.truncate(harbour.home / "collections/yard/collection.sqlite", 8192)
    assert harbour("index", "-c", "yard", "--rebuild").code == 0 and listed(harbour)["yard"] == ["crane.md"]


def finished(process):
    out, err = process.communicate()
    return process.returncode, out, err


def read_only(cli):
    """Gives a way to run commands that are held to the permissions, as root otherwise isn't."""
    for path in [cli.home, *cli.home.rglob("*")]:
        path.chmod(0o500 if path.is_dir() else 0o400)
    drop_from_bounding_set, override_permissions, prctl = 24, 1, ctypes.CDLL(None).prctl
    return lambda *arguments: finished(
        cli.spawn(*arguments, preexec_fn=lambda: prctl(drop_from_bounding_set, override_permissions, 0, 0, 0))
    )


@on_linux
def test_a_read_only_workspace_answers_and_says_why_it_keeps_nothing(harbour):
    run, before = read_only(harbour), on_disk(harbour)
    code, out, _ = run(*MOORING, "--thread", "t")
    assert code == 0 and "£40" in out and "read-only" in out
    for command in (["index"], ["remove", "docs"]):
        code, _, err = run(*command)
        assert code == 3 and "read-only" in err
    assert on_disk(harbour) == before


@on_linux
def test_a_read_only_workspace_of_an_older_format_is_searched(cli):
    restore(cli, 1)
    run, before = read_only(cli), on_disk(cli)
    code, out, _ = run("search", "berth")
    assert code == 0 and "£15" in out and on_disk(cli) == before


@on_linux
def test_a_read_only_copy_is_read_with_its_log(harbour, tmp_path):
    with closing(sqlite3.connect(harbour.home / "collections/yard/collection.sqlite")) as database:
        database.execute("UPDATE documents SET file = 'hoist.md'")
        database.commit()
        harbour.home = shutil.copytree(
            harbour.home, tmp_path / "copy", ignore=shutil.ignore_patterns("*-shm")
        )
    assert "yard: hoist.md" in read_only(harbour)("list", "-v")[1]


def test_a_disk_that_fills_during_deep_research_is_named(harbour):
    harbour(*MOORING, "--thread", "t")  # so that the tables are there, and it is a checkpoint that fails
    code, out, err = finished(
        harbour.spawn(
            *MOORING, "--deep", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40_000,) * 2)
        )
    )
    assert code == 3 and "free space" in out + err and "fault" not in out + err
    assert "£40" in harbour("resume", "last").out


def test_a_drive_that_cannot_share_memory_is_searched_and_named(harbour, monkeypatch):
    connect = sqlite3.connect

    def on_a_share(address, **options):
        if "mode=rw" in str(address):
            error = sqlite3.OperationalError("disk I/O error")
            error.sqlite_errorname = "SQLITE_IOERR_SHMMAP"
            raise error
        return connect(address, **options)

    monkeypatch.setattr(sqlite3, "connect", on_a_share)
    assert "£40" in harbour("search", "mooring").out
    done = harbour("index")
    assert done.code == 3 and "network drive" in done.err


def test_too_old_an_sqlite_is_named(harbour, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.22.0")
    done = harbour("search", "mooring")
    assert done.code == 3 and "SQLite 3.22.0, and 3.26 or later" in done.err
