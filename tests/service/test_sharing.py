"""One service, many calls: events, consent and the working folder belong to the call."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from researcher import Finished, ModelUsed, Progress, Researcher, StepEnded, StepStarted, Token
from researcher.core.call import Call, current_call
from researcher.core.events import Reporter
from researcher.service.use_cases import Service
from tests.support.command_line import write_files
from tests.support.slow_model import PATIENCE

SHADES = "amber beige black blue brown cream gold green grey lilac olive orange pink purple red white"
COLOURS = SHADES.split()


def test_sixteen_threads_ask_while_it_indexes_and_each_hears_only_its_own_events(tmp_path, fake_ollama):
    facts = {colour: f"The {colour} jug costs £{n + 20}" for n, colour in enumerate(COLOURS)}
    docs = write_files(tmp_path / "docs", {f"{colour}.md": f"{fact}." for colour, fact in facts.items()})
    with Researcher(tmp_path / "home") as library:
        library.index(docs)
    write_files(docs, {f"shelves/{n}.md": f"Shelf {n} was painted in {1800 + n}." for n in range(200)})

    def reply(body):
        prompt = body["messages"][-1]["content"]
        return next(f"{fact} [1]." for colour, fact in facts.items() if f"the {colour} jug cost?" in prompt)

    fake_ollama.default = reply
    everything, indexing, start, answered = [], [], threading.Barrier(17), threading.Event()

    def hear_indexing(event):
        indexing.append(event)
        if len(indexing) == 1:
            start.wait(PATIENCE)
        elif isinstance(event, Progress) and event.task == "Embedding":
            assert answered.wait(4 * PATIENCE)  # so that it can't end before the questions are under way

    def ask(colour):
        heard = []
        start.wait(PATIENCE)
        answer = library.ask(
            f"What does the {colour} jug cost?", route="rag", thread=colour, on_event=heard.append
        )
        answered.set()
        return answer, heard

    # Nothing is loaded yet, so the threads also race to build what they share.
    library = Researcher(tmp_path / "home", on_event=everything.append, ollama_host=fake_ollama.host)
    with ThreadPoolExecutor(17) as pool, library:
        indexed = pool.submit(library.index, docs, on_event=hear_indexing)
        results = list(pool.map(ask, COLOURS))
        assert indexed.result()[0].added == 200

    steps = []
    for fact, (answer, heard) in zip(facts.values(), results, strict=True):
        assert (answer.answer, answer.warnings) == (f"{fact} [1].", ())
        assert [event for event in heard if isinstance(event, Finished | Progress)] == [Finished(answer)]
        assert "".join(event.text for event in heard if isinstance(event, Token)) == answer.answer
        own = {event.id for event in heard if isinstance(event, StepStarted)}
        assert own == {event.id for event in heard if isinstance(event, StepEnded)}
        assert [event.step in own for event in heard if isinstance(event, ModelUsed)] == [True]
        steps += own
    assert len(steps) == len(set(steps))
    assert {type(event) for event in indexing} == {Progress}
    assert len(everything) == len(indexing) + sum(len(heard) for _, heard in results)
    with Service(Call(), tmp_path / "home") as service:
        assert sorted(thread.name for thread in service.threads(Call())) == COLOURS


def test_consent_is_asked_of_the_caller(tmp_path, fake_web):
    fake_web.add_page("Gases", "Argon boils at minus 186 degrees.")
    settings = {"web_providers": ["searxng"], "searxng_url": fake_web.env["SEARXNG_URL"], "web": "ask"}
    both = threading.Barrier(2)

    def ask(gas, agrees):
        def confirm(query, _why):
            both.wait(PATIENCE)
            assert gas in query
            return query if agrees else None

        return library.ask(f"When does {gas} boil?", route="web", quotes=True, confirm=confirm).web_queries

    library = Researcher(tmp_path, confirm=lambda *_: pytest.fail("not this one"), **settings)
    with ThreadPoolExecutor() as pool, library:
        sent, withheld = pool.map(ask, ["argon", "neon"], [True, False])
    assert fake_web.queries == list(sent) == ["When does argon boil?"] and not withheld


def test_calls_from_different_folders_get_different_collections_and_files(tmp_path):
    calls = {}
    with Service(Call(), tmp_path / "home") as service, ThreadPoolExecutor() as pool:
        for name, day in (("north", "Monday"), ("south", "Friday")):
            write_files(tmp_path / name, {"kiln.md": f"The kiln is fired every {day}.", "old.md": "Gone."})
            calls[name] = Call(folder=tmp_path / name)
            assert next(service.index(calls[name], ["."])).collection == name

        def ask(call):
            return service.ask(call, "When is the kiln fired?", route="rag", quotes=True)

        for name, answer in zip(calls, pool.map(ask, calls.values()), strict=True):
            assert {source.collection for source in answer.sources} == {name}
        assert service.collections_in_play(Call(folder=tmp_path)) == ["north", "south"]
        assert "Friday" in service.show(calls["south"], "kiln.md").text
        assert service.scope_to_docs(calls["south"], ["kiln.md"]).within == (f"{tmp_path}/south/kiln.md",)
        assert service.remove(calls["north"], "old.md").paths == (str(tmp_path / "north" / "old.md"),)


def test_a_workspace_is_found_upward_from_the_calls_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("RESEARCHER_HOME")
    write_files(tmp_path, {"researcher.toml": 'plugins = ["absent:PLUGIN"]', "inner/a.md": "Clay."})
    assert Service.trust(Call(folder=tmp_path / "inner")).folder == tmp_path


def test_two_iterators_on_one_thread_keep_their_own_calls(bakery):
    heard = {"lease*": [], "hand*": []}
    with Service(Call(), bakery.home) as service:
        lease, handbook = (
            service.each(Call(report=Reporter(events.append)), "What is the rent?", within=glob, quotes=True)
            for glob, events in heard.items()
        )
        for answers in (lease, handbook, lease):
            next(answers)
            assert current_call().report.listener is None
    counts = [[(e.done, e.total) for e in events if isinstance(e, Progress)] for events in heard.values()]
    assert counts == [[(1, 2), (2, 2)], [(1, 1)]]
