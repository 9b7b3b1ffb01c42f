import os
import pty
from contextlib import suppress
from io import FileIO

from tests.support.command_line import EXAMPLES


def test_an_error_starts_on_a_clean_line(cli, tmp_path):
    screen, terminal = pty.openpty()
    env = {"RESEARCHER_CACHE": str(tmp_path / "no-encoders"), "TERM": "xterm", "NO_COLOR": ""}
    shown = b""
    with cli.spawn("index", EXAMPLES, "--offline", env=env, stderr=terminal), FileIO(screen) as reader:
        os.close(terminal)
        with suppress(OSError):  # Linux's word for a terminal that has closed
            while more := reader.read(4096):
                shown += more
    assert b"\r\x1b[K\x1b[31merror: the embedder" in shown
