import shutil
import socket

import pytest

from researcher.core.machine import collect_seldom
from researcher.core.workspace import VARIABLES
from tests.support.command_line import EXAMPLES, CommandLine, write_files

collect_seldom()
pytest_plugins = [
    "tests.support.servers",
    "tests.support.serving",
    "tests.support.postgres",
    "tests.support.slow_model",
    "tests.support.warm",
]


@pytest.fixture(autouse=True, scope="session")
def isolated_environment(tmp_path_factory):
    """No test sees the user's settings, the user's Ollama or a real search service."""
    with pytest.MonkeyPatch.context() as patch, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and never listening
        for variable in set(VARIABLES.values()) - {VARIABLES["cache"]}:
            patch.delenv(variable, raising=False)
        patch.setenv("RESEARCHER_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        patch.setenv("WEB_PROVIDERS", "tavily")  # with no key, that leaves no provider at all
        patch.setenv("OLLAMA_HOST", f"127.0.0.1:{closed.getsockname()[1]}")
        yield


@pytest.fixture
def cli(tmp_path):
    """The command line, with an empty workspace of its own."""
    return CommandLine(tmp_path / "home")


@pytest.fixture(scope="session")
def indexed_examples(tmp_path_factory):
    built = CommandLine(tmp_path_factory.mktemp("examples") / "home")
    assert built("index", EXAMPLES).code == 0
    return built.home


@pytest.fixture
def bakery(cli, indexed_examples):
    """The command line, with its own copy of an index of the example documents."""
    shutil.copytree(indexed_examples, cli.home)
    return cli


@pytest.fixture
def indexed(cli, tmp_path):
    """Writes files into docs/, indexes that, and returns the folder."""

    def index(files, *options):
        folder = write_files(tmp_path / "docs", files)
        done = cli("index", folder, *options)
        assert done.code == 0, done
        return folder

    return index
