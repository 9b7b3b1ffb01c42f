"""`research serve` as a process, and a script's client for it."""

import json
import shutil
import time

import httpx
import pytest

from tests.support.command_line import CommandLine

TOKEN = "a-token-for-these-tests-alone"


def until(holds, seconds=120):
    """What `holds` returns, once that is true. The time only ends a test that would hang."""
    end = time.monotonic() + seconds
    while not (found := holds()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.05)
    return found


def events_of(response):
    for line in (lines := response.iter_lines()):
        if line.startswith("event: "):
            yield line.removeprefix("event: "), json.loads(next(lines).removeprefix("data: "))


class Served:
    def __init__(self, cli, env=None):
        self.cli, self._env = cli, {"RESEARCHER_TOKEN": TOKEN} | (env or {})
        self.start()

    def start(self):
        self.process = self.cli.spawn("serve", "--no-browser", "--port", 0, env=self._env)
        self._link = self.process.stdout.readline().strip()
        assert self._link.startswith("http://127.0.0.1:"), self.process.stderr.read()
        self.url = self._link.partition("/?")[0]
        self.stranger = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
        self.http = httpx.Client(
            base_url=self.url, headers={"Authorization": f"Bearer {TOKEN}"}, timeout=120, trust_env=False
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        self.process.kill()
        said = self.process.communicate()[1]
        self.http.close()
        self.stranger.close()
        assert "Traceback" not in said and "a fault" not in said, said

    def restart(self):
        self.kill()
        self.start()

    def link(self):
        """The first that it printed, then each that follows a use."""
        link, self._link = self._link, None
        return link or next(line for line in self.process.stderr if "?token=" in line).split()[-1]

    def __call__(self, route, /, **arguments):
        """`served("POST /page/notes", remark="…")` gives the JSON of a reply that must be a success."""
        method, path = route.split()
        sent = {"json" if method in ("POST", "PUT") else "params": arguments}
        response = self.http.request(method, path, **sent)
        assert response.status_code == 200, response.text
        return response.json()

    def streamed(self, path, /, **arguments):
        return self.http.stream("POST", path, json=arguments, headers={"Accept": "text/event-stream"})

    def upload(self, name, content, collection="uploads"):
        return self.http.put(
            f"/page/collections/{collection}/uploads", params={"file": name}, content=content
        )

    def finished(self):
        """The jobs, once none but a watch is running."""
        until(lambda: all(x["state"] != "running" or x["kind"] == "watch" for x in self("GET /page/jobs")))
        return self("GET /page/jobs")


@pytest.fixture(scope="module")
def served_bakery(indexed_examples, tmp_path_factory):
    """One server for a whole file of tests, with its own copy of the examples' index."""
    cli = CommandLine(shutil.copytree(indexed_examples, tmp_path_factory.mktemp("served") / "home"))
    with Served(cli) as served:
        yield served
