"""Drive `research` as a script would."""

import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from unittest import mock

from researcher.cli.app import run

MAIN = Path(__file__).parents[2] / "main.py"
EXAMPLES = MAIN.parent / "examples" / "documents"


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.split("\n") if line]

    @property
    def json(self):
        assert len(self.lines) == 1, self
        return self.lines[0]


@dataclass
class CommandLine:
    home: Path
    env: dict = field(default_factory=dict)

    def __call__(self, *arguments, stdin="", env=None):
        """Run the real entry point in this process, which saves importing everything again."""
        out, err, code = io.StringIO(), io.StringIO(), 0
        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        with (
            mock.patch.dict(os.environ, self._variables(env)),
            mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(data))),
            redirect_stdout(out),
            redirect_stderr(err),
        ):
            try:
                run([str(argument) for argument in arguments])
            except SystemExit as stop:
                code = stop.code or 0
        return Result(code, out.getvalue(), err.getvalue())

    def spawn(self, *arguments, env=None, **options):
        """Start it as a process, for tests of signals, pipes and locks."""
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [sys.executable, MAIN, *map(str, arguments)]
        return subprocess.Popen(command, env=os.environ | self._variables(env), text=True, **pipes | options)

    def _variables(self, env):
        return {"RESEARCHER_HOME": str(self.home)} | self.env | (env or {})


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder
