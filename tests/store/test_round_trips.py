"""Each call to the store may be a round trip to a server, so a question makes few."""

from collections import Counter

import pytest

from researcher import Researcher, resources
from researcher.store.sqlite import history_file

MOST_CALLS = 25
QUESTIONS = [
    "What is the monthly rent?",
    "What does article 3 of the lease say about termination?",
    "What do we pay Harrowgill for flour?",
]


class Counted:
    """A real store, collection or history that notes each call of a method."""

    def __init__(self, real, calls):
        self._real, self._calls = real, calls

    def __getattr__(self, name):
        if not callable(member := getattr(self._real, name)):
            return member

        def counted(*arguments, **options):
            self._calls.append(name)
            result = member(*arguments, **options)
            return Counted(result, self._calls) if name in ("open", "web_cache") else result

        return counted


@pytest.fixture
def calls(monkeypatch):
    made = []
    for module, name in ((resources, "SqliteStore"), (history_file, "SqliteHistory")):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda home, real=real: Counted(real(home), made))
    return made


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_warm_quoted_answer(bakery, calls, question):
    with Researcher(bakery.home) as library:
        library.ask("When does the bakery open?", quotes=True)  # another, so that no answer is remembered
        calls.clear()
        answer = library.ask(question, quotes=True)
        assert answer.status == "answered" and answer.sources[0].spans
        assert {"search", "save"} <= set(calls) and len(calls) <= MOST_CALLS, Counter(calls)
