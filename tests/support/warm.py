"""The encoders and the readers' processes are real, but outlive a command that is run in this process.

Each would otherwise start its own, which is half of the suite's time. A command that is spawned still does.
"""

import os
import sys

import pytest

from researcher.core.settings import Settings

_PER_TEST = (
    "PYTEST_CURRENT_TEST",
    "RESEARCHER_",
    "RAG_",
    "OLLAMA_HOST",
)  # no reader's process looks at these
_MOST_SPARE = 2


@pytest.fixture(autouse=True, scope="session")
def encoders_loaded_once():
    from researcher.models.encoder import Encoder

    load, loaded = Encoder.__init__, {}

    def load_once(self, *arguments):
        if arguments not in loaded:
            load(self, *arguments)
            loaded[arguments] = vars(self)
        vars(self).update(loaded[arguments])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Encoder, "__init__", load_once)
        yield


@pytest.fixture(autouse=True, scope="session")
def readers_started_once():
    """Only one that is idle, in the same surroundings, and not under a test of its deadline."""
    from researcher.ingest import worker as module
    from researcher.ingest.worker import Worker

    start, ask, close, spare = Worker.start, Worker._ask, Worker.close, []
    usual_timeout = Settings(home=None, cache=None).read_timeout

    def surroundings(worker):
        variables = {name: value for name, value in os.environ.items() if not name.startswith(_PER_TEST)}
        return variables, list(sys.path), module._START, worker._settings.read_timeout == usual_timeout

    def started(self):
        if not self._process:
            self.started_in = surroundings(self)
            for each in [each for each in spare if each[0] == self.started_in][:1]:
                spare.remove(each)
                self._process = each[1]
        return start(self)

    def asked(self, *arguments):
        self.is_busy = True
        try:
            return ask(self, *arguments)
        finally:
            self.is_busy = False

    def closed(self):
        if self._process and self.started_in[-1] and not getattr(self, "is_busy", False):
            spare.append((self.started_in, self._process))
            self._process = spare.pop(0)[1] if len(spare) > _MOST_SPARE else None
        close(self)

    with pytest.MonkeyPatch.context() as patch:
        for name, method in (("start", started), ("_ask", asked), ("close", closed)):
            patch.setattr(Worker, name, method)
        yield
    for _, process in spare:
        process.communicate()
