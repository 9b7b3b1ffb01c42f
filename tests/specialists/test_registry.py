import subprocess
import sys
import zipfile

import pytest

from tests.specialists import plugins
from tests.support.command_line import EXAMPLES


@pytest.fixture
def ask(bakery):
    bakery.env = {"RESEARCHER_PLUGINS": "tests.specialists.plugins:ALL"}
    plugins.HEARD.clear()
    plugins.BUILT.clear()
    return lambda question, *options, **env: (
        bakery(question, "--json", *(options or ["--route", "rag"]), env=env).json
    )


@pytest.mark.parametrize(
    ("cue", "warning"),
    [
        ("#ping", "ping → pong → ping is a cycle"),
        ("#level1", "more than 3 calls deep"),
        ("#thief", "did not declare"),
    ],
)
def test_what_is_refused_is_a_warning_beside_the_answer(ask, cue, warning):
    answer = ask(f"How much holiday do staff get? {cue}")
    assert "29 days" in answer["answer"] and warning in str(answer["warnings"])


def test_a_wait_has_a_deadline(ask):
    assert "sleeper failed: it gave nothing" in str(
        ask("#sleeper", RESEARCHER_SPECIALIST_TIMEOUT="0.5")["warnings"]
    )


def test_only_those_called_are_built_and_findings_are_shared(ask, bakery):
    ask("#twice")
    assert (plugins.BUILT, plugins.HEARD) == (["twice", "ear"], ["same"])
    steps = {step["name"]: step for step in bakery("trace", "--json").json["steps"]}
    assert steps["ear"]["parent"] == steps["twice"]["id"]


def test_independent_ones_run_at_once(ask):
    assert "Met" in ask("#meet")["answer"]


def test_one_that_reaches_outside_hears_no_private_term(ask):
    ask("#abroad usual price of flour from Harrowgill", "--route", "both")
    assert plugins.HEARD and "harrowgill" not in plugins.HEARD[0].lower()
    ask("#abroad usual price of flour", "--route", "both", "--offline")
    assert len(plugins.HEARD) == 1


def test_settings_disable_one_pin_a_model_and_set_a_price(ask, bakery, fake_ollama):
    fake_ollama.install("small")
    settings = (
        "[specialists.ear]\nenabled = false\n[specialists.writer]\nmodel "
        '= "small"\n[prices.small]\nprompt = 1e6'
    )
    (bakery.home / "researcher.toml").write_text(settings)
    ask("#ear #writer", **fake_ollama.env)
    assert plugins.HEARD == [] and fake_ollama.chats[0]["model"].startswith("small")
    assert not next(s for s in bakery("specialists", "--json").lines if s["name"] == "ear")["enabled"]
    usage = bakery("usage", "--json").json
    assert usage["specialists"]["writer"]["cost"] == usage["specialists"]["writer"]["prompt_tokens"] > 0


def test_the_example_works_as_an_installed_package(cli, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=EXAMPLES.parent / "plugin", check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    run = cli.spawn(
        "On which day of the week does 2031-03-04 fall?", env={"PYTHONPATH": str(tmp_path / "site")}
    )
    assert "2031-03-04 is a Tuesday [1]." in run.communicate()[0]


def test_the_reader_summarises_and_finds(bakery):
    summary = bakery("Summarise the flour supply agreement", "--json").json
    assert len({source["section"] for source in summary["sources"]}) >= 4
    where = bakery("Where does the staff handbook deal with expenses?", "--json").json
    assert [source["section"] for source in where["sources"]] == ["Expenses"]


def test_memory_cites_an_earlier_run_with_its_own_sources(bakery):
    run = bakery("How much holiday do staff get?", "--json").json["run"]
    answer = bakery("What did I find last week about holiday?", "--json").json
    assert "29 days" in answer["answer"] and {source["kind"] for source in answer["sources"]} == {"memory"}
    assert answer["sources"][1]["file"] == "handbook.md" and run in answer["sources"][1]["notes"][0]
