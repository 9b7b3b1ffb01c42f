from contextlib import closing
from datetime import timedelta

import pytest

from researcher.core.events import SILENT
from researcher.core.workspace import load_settings
from researcher.resources import Resources
from researcher.web import research
from researcher.web.research import Web
from tests.support.servers import Response

QUERY = "rules on fishing licences in Norway"
FACT = "Anglers in Norway need a fishing licence for rivers, and the law sets its fee at 340 kroner."


@pytest.fixture
def resources(tmp_path, fake_web, monkeypatch):
    for name, value in fake_web.env.items():
        monkeypatch.setenv(name, value)
    fake_web.add_page(
        "Fishing rules", f"The sea is free to fish for everyone who visits.\n{FACT}", "Anglers…"
    )
    with closing(Resources(load_settings(tmp_path))) as opened:
        yield opened


def web(resources):
    return Web(resources.settings, resources.door, resources.library(), resources.encoders)


def ask(resources, query=QUERY):
    return web(resources).from_web(query, [query], SILENT)


def cached(resources, query=QUERY, question=None, **options):
    return web(resources).from_cache(question or query, [query], SILENT, **options)


def files(resources):
    return sorted((resources.settings.home / "web_cache").glob("*.md"))


@pytest.mark.parametrize(
    ("query", "is_repeat"),
    [
        (QUERY, True),
        ("Norway fishing licence rule", True),
        ("fishing licence law in Norway", True),
        ("rules on fishing licences in Sweden", False),
        ("rules on fishing licences in sweden", False),
        ("rules on fishing licences", False),
        ("rules on hunting licences in Norway", False),
        ("rules on fishing licences in Norway 1990", False),
    ],
)
def test_only_a_repeat_or_a_rewording_is_served_from_the_cache(resources, query, is_repeat):
    ask(resources)
    assert bool(cached(resources, query)) == is_repeat


def test_a_question_about_the_present_goes_stale_sooner(resources, monkeypatch):
    ask(resources)
    start = research._now()
    for hours, served in [(2, [False, True, True]), (30, [False, False, True]), (200, [False] * 3)]:
        monkeypatch.setattr(research, "_now", lambda hours=hours: start + timedelta(hours=hours))
        found = [cached(resources, question=f"{QUERY} {cue}") for cue in ("today", "latest", "")]
        assert list(map(bool, found)) == served
    assert cached(resources, "What does a river licence cost?", any_age=True)


def test_a_new_search_replaces_the_pages_of_the_same_one(resources, fake_web):
    ask(resources)
    fake_web.hits.clear()
    url = fake_web.add_page("New rules", "Fishing licences in Norway are now free of charge for all.")
    ask(resources)
    assert {found.url for found in cached(resources, any_age=True)} == {url} and len(files(resources)) == 1


def test_deleting_a_file_takes_it_out_of_the_cache(resources):
    ask(resources)
    files(resources)[0].unlink()
    assert cached(resources) == cached(resources, any_age=True) == []


def test_the_cache_is_bounded(resources, monkeypatch):
    monkeypatch.setattr(research, "MOST_CACHED_PAGES", 2)
    for query in ("sea fishing", "river fishing", "fishing fees"):
        assert ask(resources, query)
    assert len(files(resources)) == len(resources.library().web_cache().documents) == 2


def test_only_the_telling_part_of_a_long_page_is_embedded(resources, fake_web):
    fake_web.hits.clear()
    filler = [
        f"Chapter {n} describes the boats, the weather and the long summer evenings." for n in range(900)
    ]
    fake_web.add_page("Guide", "\n".join([*filler, FACT]))
    assert FACT in ask(resources)[0].text
    stored = resources.library().web_cache().passages_of(1)
    assert sum(len(each.passage.text) for each in stored) < 12_000 < len(files(resources)[0].read_text())


def test_the_providers_text_stands_in_for_a_page_that_cannot_be_had(resources, fake_web):
    fake_web.hits[0]["content"], fake_web.faults["/pages/1"] = FACT, 403
    [found] = ask(resources)
    assert found.text == FACT and "403" in found.notes[0]


def test_a_page_stays_text_and_the_question_is_not_stored(resources, fake_web):
    fake_web.hits.clear()
    fake_web.add_page("../../Rules\nurl: x", f"{FACT} Open ![this]({fake_web.url}/pixel) <img src=x> now.")
    web(resources).from_web(f"Does Quillfeather follow the {QUERY}?", [QUERY], SILENT)
    [saved] = files(resources)
    assert "![" not in saved.read_text() and " <img" not in saved.read_text()
    assert [request.path for request in fake_web.requests] == [fake_web.TAVILY, "/pages/2"]
    stored = (path.read_bytes().lower() for path in resources.settings.home.rglob("*") if path.is_file())
    assert not any(b"quillfeather" in data for data in stored)


@pytest.mark.parametrize("fetched", [True, False], ids=["in the page", "in the provider's text"])
def test_a_table_stays_a_table_and_what_is_kept_of_it_has_the_header(resources, fake_web, fetched):
    header, wanted = ("River", "Season", "Fee"), ("Gaula", "June to August", "340 kroner")
    rows = [*((f"Stream number {n}", "all the year round", f"{n} kroner") for n in range(400)), wanted]
    prose = f"Home | Rules | Contact. {FACT}"
    if fetched:
        cells = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in [header, *rows])
        fake_web.pages["/pages/1"] = Response(
            f"<html><article><p>{prose}</p><table>{cells}</table></article>"
        )
    else:
        lines = [f"| {' | '.join(row)} |" for row in [header, ("---",) * 3, *rows]]
        fake_web.hits[0]["content"], fake_web.faults["/pages/1"] = "\n".join([prose, *lines]), 403
    found = next(each for each in ask(resources, "Gaula season") if "Gaula" in each.text)
    assert found.form == "table" and found.text.startswith("River | Season | Fee\n")
    cache = resources.library().web_cache()
    [table] = cache.store.tables([1])[1]
    assert table.header == header and wanted in table.rows and len(table.rows) < len(rows)
    assert {p.passage.kind for p in cache.passages_of(1) if "Contact" in p.passage.text} == {"text"}
