import dataclasses
import re
import shlex

from researcher.core.settings import Settings
from tests.support.command_line import MAIN

ROOT = MAIN.parent


def test_the_readmes_commands_give_the_output_that_it_shows(cli, monkeypatch):
    monkeypatch.chdir(ROOT)
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    examples = [example.partition("\n") for block in blocks for example in re.split(r"(?m)^\$ ", block)[1:]]
    assert len(examples) >= 4
    for command, _, shown in examples:
        done = cli(*shlex.split(command.removeprefix("research ")))
        assert done.code == 0, done
        assert re.sub(r"[\d.]+ s\.", "", done.out).split() == re.sub(r"[\d.]+ s\.", "", shown).split()


def test_the_python_example_runs(cli, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("RESEARCHER_HOME", str(cli.home))
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/commands.md").read_text(), re.DOTALL)[1])
    assert "£2,650" in capsys.readouterr().out


def test_every_setting_is_described():
    manual = (ROOT / "docs/settings.md").read_text()
    assert [
        f.name for f in dataclasses.fields(Settings) if not re.search(rf"[`\[](--)?{f.name}\b", manual)
    ] == []
