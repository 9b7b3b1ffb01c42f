"""A call that is cancelled or times out stops working, and no other call notices."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from researcher import Cancelled, Progress, Researcher, StepEnded
from researcher.core.call import Call
from researcher.service.use_cases import Service
from tests.support.command_line import write_files
from tests.support.slow_model import PATIENCE

QUICK, SLOW = "When is the kiln fired?", "When is the kiln eventually fired?"
STUDIO = {"kiln.md": "# Kiln\n\nThe kiln is fired every Tuesday morning.\n", "clay.md": "Clay costs £14."}


@pytest.fixture
def pool():
    with ThreadPoolExecutor() as threads:
        yield threads


@pytest.fixture
def studio(tmp_path, slow_ollama, pool):
    with Researcher(tmp_path / "home", ollama_host=slow_ollama.host) as library:
        library.index(write_files(tmp_path / "studio", STUDIO))
        assert library.ask(QUICK, route="rag").mode == "written"
        yield library


@pytest.mark.parametrize("writes", [True, False], ids=["writing", "silent"])
def test_a_cancelled_question_hangs_up_on_the_model_while_others_go_on(studio, slow_ollama, pool, writes):
    slow_ollama.writes, cancel = writes, threading.Event()
    slow = pool.submit(studio.ask, SLOW, route="rag", cancel=cancel)
    assert slow_ollama.held.acquire(timeout=PATIENCE)
    assert studio.ask(QUICK, route="rag").mode == "written" and not slow.done()
    cancel.set()
    assert isinstance(slow.exception(PATIENCE), Cancelled)
    assert slow_ollama.hung_up.acquire(timeout=PATIENCE)
    assert studio.ask(QUICK, route="rag").mode == "written"
    assert not slow_ollama.held.acquire(blocking=False)  # it was not tried again


@pytest.mark.parametrize(
    "slowly",
    [
        lambda studio, **stop: studio.ask(SLOW, route="rag", **stop),
        lambda studio, **stop: list(studio.each(SLOW, **stop)),
    ],
    ids=["ask", "each"],
)
def test_a_call_that_times_out_hangs_up_on_the_model(studio, slow_ollama, slowly):
    with pytest.raises(Cancelled, match="after 3 s"):
        slowly(studio, timeout=3)
    assert slow_ollama.hung_up.acquire(timeout=PATIENCE)


def test_closing_cancels_the_calls_that_run(studio, slow_ollama, pool):
    slow = pool.submit(studio.ask, SLOW, route="rag")
    assert slow_ollama.held.acquire(timeout=PATIENCE)
    studio.close()
    assert isinstance(slow.exception(PATIENCE), Cancelled) and slow_ollama.hung_up.acquire(timeout=PATIENCE)
    assert studio.search("kiln")


def test_a_cancelled_question_sends_nothing_more(tmp_path, fake_web):
    fake_web.add_page("Argon", "Argon boils at minus 186 degrees.")
    cancel = threading.Event()

    def confirm(query, _why):
        cancel.set()
        return query

    settings = {"web_providers": ["searxng"], "searxng_url": fake_web.env["SEARXNG_URL"]}
    with Researcher(tmp_path, **settings) as library, pytest.raises(Cancelled):
        library.ask("When does argon boil?", route="web", web="ask", confirm=confirm, cancel=cancel)
    assert fake_web.requests == []


def test_cancelled_deep_research_can_be_resumed(studio):
    cancel = threading.Event()

    def hear(event):
        if isinstance(event, StepEnded):
            cancel.set()

    with pytest.raises(Cancelled):
        studio.ask(QUICK, route="rag", quotes=True, deep=True, on_event=hear, cancel=cancel)
    assert "Tuesday" in studio.resume("last").answer


@pytest.mark.parametrize("task", ["Reading", "Embedding"])
def test_cancelled_indexing_stops_and_resumes_later(tmp_path, task):
    files = {f"{n}.md": f"# Shelf {n}\n\nShelf {n} holds {n * 7} jugs." for n in range(300)}
    docs, cancel, call = write_files(tmp_path / "docs", files), threading.Event(), Call()

    def hear(event):
        if isinstance(event, Progress) and event.task == task and event.done:
            cancel.set()

    with Researcher(tmp_path / "home") as library, Service(call, tmp_path / "home") as service:
        with pytest.raises(Cancelled):
            library.index(docs, on_event=hear, cancel=cancel)
        assert sum(each.passages - each.not_embedded for each in service.collections(call)) < 300
        [summary] = library.index(docs)
        assert summary.added + summary.unchanged == 300 and (summary.unchanged or task == "Reading")
        [whole] = service.collections(call)
        assert (whole.passages, whole.not_embedded) == (300, 0)


def test_waiting_for_another_index_can_be_given_up(tmp_path, pool):
    docs, inside, go_on = write_files(tmp_path / "docs", STUDIO), threading.Event(), threading.Event()

    def hold(event):
        if isinstance(event, Progress):
            inside.set()
            go_on.wait(PATIENCE)

    with Researcher(tmp_path / "home") as library:
        first = pool.submit(library.index, docs, on_event=hold)
        assert inside.wait(PATIENCE)
        with pytest.raises(Cancelled):
            library.index(docs, timeout=0.3)
        assert not first.done()
        go_on.set()
        assert first.result(PATIENCE)[0].added == 2


def test_watching_ends_when_it_is_cancelled(tmp_path):
    docs, cancel = write_files(tmp_path / "docs", STUDIO), threading.Event()
    with Service(Call(), tmp_path / "home") as service:
        rounds = service.watch(Call(cancels=(cancel,)), [docs])
        assert next(rounds).added == 2
        cancel.set()
        with pytest.raises(Cancelled):
            next(rounds)
