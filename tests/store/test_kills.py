import json
import subprocess
import sys

import pytest

from researcher.ingest import removal
from tests.store.conftest import listed, on_disk
from tests.support.command_line import MAIN


@pytest.mark.parametrize("work", ["indexing", "migrating", "removing"])
def test_a_killed_command_ends_as_a_clean_one_does(work):
    command = [sys.executable, MAIN.parent / "benchmarks/kills.py", "--kills", "2", "--only", work]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout).items() >= {"kills": 2, "failures": 0}.items()


@pytest.mark.parametrize("then", [["remove", "rules.md"], ["index", "-c", "yard"]])
def test_a_removal_that_was_cut_short_is_finished_by_the_next_write(harbour, monkeypatch, then):
    with monkeypatch.context() as patch:
        patch.setattr(removal, "settle", lambda *_: sys.exit(9))
        assert harbour("remove", "rules.md").code == 9
    assert b"quillhaven" in on_disk(harbour)
    done = harbour(*then)
    assert done.code == 0 and "Finishing" in done.err
    assert b"quillhaven" not in on_disk(harbour) and listed(harbour)["docs"] == ["sub/tides.md"]
