import shutil

import pytest

from tests.support.command_line import CommandLine, write_files

HARBOUR = {
    "docs/rules.md": "# Rules\n\nA mooring at Quillhaven Ltd costs £40 a night.",
    "docs/sub/tides.md": "High water is at noon.",
    "docs/drafts/new.md": "A mooring may cost more.",
    "yard/crane.md": "# Crane\n\nThe crane lifts ten tons.",
}
MOORING = "How much does a mooring cost?", "--route", "rag", "--json"
CRANE = "How much does the crane lift?", "--route", "rag", "--json"


@pytest.fixture(scope="session")
def harbour_folder(tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("harbour"), HARBOUR)
    cli = CommandLine(folder / "home")
    assert cli("index", folder / "docs", folder / "yard", "--exclude", "drafts").code == 0
    assert "£40" in cli(*MOORING).out
    return folder


@pytest.fixture
def harbour(cli, harbour_folder):
    """The command line, with its own copy of the collections docs and yard, and of one past run."""
    shutil.copytree(harbour_folder / "home", cli.home)
    return cli


def on_disk(cli):
    return b"".join(file.read_bytes() for file in cli.home.rglob("*") if file.is_file()).lower()


def listed(cli):
    return {each["name"]: each["files"] for each in cli("list", "--json").lines}
