"""Pages as images: a vision model on loopback, through the command line."""

import base64
import io
import shutil
import signal
import threading

import pytest
from PIL import Image

from researcher import Researcher
from researcher.core.call import Call
from researcher.core.results import SURE
from researcher.service.use_cases import Service
from tests.support.command_line import write_files
from tests.support.documents import lines_at, pdf, text_at
from tests.support.servers import Reply

MODEL = "seer"
NOTE = f"read from a picture by {MODEL}"
CHART = "# Berths let\n\nIn July the harbour at Quillon let 412 berths."
QUESTION = "How many berths did the harbour at Quillon let in July?"
PROSE = lines_at(72, 100, ["The slipway closes at dusk.", "A crane costs £90 an hour."])


def chart(n=0):
    """Bars with no words, which differ with `n`."""
    return [f"{100 + 90 * k + n} 300 50 {80 + 60 * k} re f" for k in range(4)]


def picture(colour="navy"):
    data = io.BytesIO()
    Image.new("RGB", (64, 48), colour).save(data, "PNG")
    return data.getvalue()


def image_in(chat):
    last = chat["messages"][-1]
    data = last["images"][0] if "images" in last else last["content"][0]["image_url"]["url"].split(",")[1]
    return Image.open(io.BytesIO(base64.b64decode(data)))


def sources(cli, query="berths Quillon", *flags):
    return cli("search", query, "--json", *flags).json["results"]


def seen(cli, *arguments):
    return [(each["file"], each["page"]) for each in sources(cli, *arguments) if each["read_by"]]


def asked(cli, question):
    return cli(question, "--route", "rag", "--quotes", "--json").json


@pytest.fixture
def server(cli, fake_ollama):
    fake_ollama.install(MODEL)
    fake_ollama.models[f"{MODEL}:latest"]["capabilities"].append("vision")
    fake_ollama.default = CHART
    cli.env |= fake_ollama.env | {"RESEARCHER_VISION_MODEL": MODEL}
    return fake_ollama


@pytest.mark.parametrize("path", ["/api/chat", "/v1/chat/completions"])
def test_a_chart_is_shown_to_the_model_and_its_words_are_never_sure(cli, indexed, server, path):
    cli.env |= {"RESEARCHER_OPENAI_URL": server.url} if "v1" in path else {}
    folder = indexed({"report.pdf": pdf(PROSE, chart(), [text_at(72, 100, "Dogs stay on a lead.")])})
    [chat] = server.bodies(path)
    shown = image_in(chat)
    assert chat["model"] == MODEL and shown.format == "PNG"
    assert shown.convert("L").getpixel((shown.width * 125 // 595, shown.height * 500 // 842)) == 0  # a bar
    answer = asked(cli, QUESTION)
    [source] = answer["sources"]
    assert "412" in answer["short"] and 0 < answer["confidence"] < SURE
    assert (source["page"], source["read_by"], source["notes"]) == (2, MODEL, [NOTE])
    assert source["spans"] == source["boxes"] == []
    told = cli(QUESTION, "--route", "rag", "--quotes").out
    assert "Unsure" in told and f"report.pdf, p. 2 ({NOTE})" in told
    # The file's own words keep their places, and their confidence.
    own, text = (
        asked(cli, "What does a crane cost?"),
        cli("show", folder / "report.pdf", "--json").json["text"],
    )
    [span] = own["sources"][0]["spans"]
    assert own["confidence"] >= SURE and "£90" in text[span["start"] : span["end"]] and "412" not in text
    assert f"pictures on p. 2, read by {MODEL}" in cli("list", "-v").out


def test_no_kind_of_answer_is_sure_of_a_models_words(cli, indexed, server):
    server.replies = [
        "# Supply Agreement\n\nThis Agreement is made between Wrexlow Ltd and Quillon Foods Ltd.\n\n"
        "This Agreement is governed by the laws of Ireland.",
        "Revenue by year, in £ thousands\n\n|Item|2023|2024|\n|-|-|-|\n|Revenue|200|250|\n|Costs|90|95|",
    ]
    indexed({"contract.pdf": pdf(chart()), "figures.pdf": pdf(chart(1))})
    cells = [
        cli("each", question, "--in", "contract.pdf", "--quotes", "--json").json
        for question in ["Which law governs the agreement?"] * 2 + ["Is there a right of audit?"]
    ]
    assert [cell["short"] for cell in cells] == ["Ireland", "Ireland", None]
    computed = asked(cli, "By what percentage did revenue grow from 2023 to 2024?")
    assert computed["short"] == "25.0%" and computed["sources"][0]["read_by"] == MODEL
    listed, summary = (
        asked(cli, q) for q in ("Which contracts are under Irish law?", "Summarise contract.pdf")
    )
    assert all(0 < each["confidence"] < SURE for each in (*cells, computed, listed, summary))
    verdict = cli("verify", "The agreement is governed by the laws of Ireland.", "--json").json
    assert verdict["supported"] and verdict["score"] < SURE
    server.default = "The agreement is governed by the laws of Ireland [1]."
    written = cli("Which law governs the supply agreement?", "--route", "rag", "--json").json
    assert written["mode"] == "written" and written["confidence"] < SURE
    assert "wrexlow" in cli("terms", "--check", "is wrexlow solvent").out.lower()
    recalled = asked(cli, "What did I find out earlier about the growth of revenue?")
    assert recalled["confidence"] < SURE and NOTE in recalled["sources"][-1]["notes"]


def test_a_page_is_never_paid_for_twice(cli, indexed, server, tmp_path, monkeypatch):
    folder = indexed({"a.pdf": pdf(PROSE, chart())})

    def check(*expected, flags=()):
        assert cli("index", folder, *flags).code == 0
        assert sorted(seen(cli)) == list(expected) and len(server.chats) == 1

    requests = len(server.requests)
    check(("a.pdf", 2))
    assert len(server.requests) == requests
    (folder / "a.pdf").rename(folder / "b.pdf")
    shutil.copy(folder / "b.pdf", folder / "c.pdf")
    assert cli("index", folder).code == 0 and len(server.chats) == 1
    assert [each["read_by"] for each in cli("list", "--json").json["pictures"]] == [MODEL] * 2
    (folder / "c.pdf").unlink()
    check(("b.pdf", 2), flags=["--rebuild"])
    monkeypatch.setattr("researcher.ingest.run._READING", 999)
    check(("b.pdf", 2))
    write_files(folder, {"b.pdf": pdf(PROSE, [text_at(72, 100, "A new page.")], chart())})
    check(("b.pdf", 3))
    shutil.copytree(folder, tmp_path / "twin")
    assert cli("index", tmp_path / "twin").code == 0
    assert seen(cli, "berths", "-c", "twin") == [("b.pdf", 3)] and cli("remove", "-c", "twin").code == 0
    del cli.env["RESEARCHER_VISION_MODEL"]
    write_files(folder, {"b.pdf": pdf(chart(), PROSE)})
    check(("b.pdf", 1))


def test_a_model_that_is_set_later_reads_what_is_indexed_and_another_reads_it_again(cli, indexed, server):
    del cli.env["RESEARCHER_VISION_MODEL"]
    indexed({"a.pdf": pdf(PROSE, chart()), "photo.png": picture()})
    listed = cli("list", "--json").json
    assert [each["file"] for each in listed["skipped"]] == ["photo.png"] and not server.requests
    assert "pictures on p. 2, not read by a vision model" in cli("list", "-v").out
    server.models["other:latest"] = server.models[f"{MODEL}:latest"]
    server.replies = [CHART, "A navy flag flies over Quillon."] * 2
    for name, chats, added in ((MODEL, 2, 1), ("other", 4, 0), (f"{MODEL}:latest", 4, 0)):
        done = cli("index", "--json", env={"RESEARCHER_VISION_MODEL": name}).json
        assert (done["added"], done["skipped"], len(server.chats)) == (added, [], chats)
        found = {(each["file"], each["read_by"]) for each in sources(cli)}
        assert found >= {(file, name.partition(":")[0]) for file in ("a.pdf", "photo.png")}
    assert cli("list", "--json").json["skipped"] == []


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.parametrize("text", [[], PROSE], ids=["pictures alone", "with text"])
def test_the_text_comes_first_and_a_stopped_run_goes_on(cli, server, tmp_path, stop, text):
    folder, waiting = (
        write_files(tmp_path / "docs", {"a.pdf": pdf(chart(), chart(1), text)}),
        threading.Event(),
    )
    server.replies = [CHART, lambda _: (waiting.set(), server.closing.wait(), "")[2]]
    with cli.spawn("index", folder) as process:
        try:
            assert waiting.wait(300)
            if text:
                assert "dusk" in sources(cli, "slipway")[0]["text"]
                assert cli("list", "--json").json["not_embedded"] == 0
        finally:
            process.send_signal(stop)
    server.default = "In August the harbour at Quillon let 97 berths."
    assert cli("index", folder).code == 0
    assert len(server.chats) == 3 and sorted(seen(cli)) == [("a.pdf", 1), ("a.pdf", 2)]


def test_remove_purges_the_readings_of_every_version(cli, indexed, server):
    server.replies = ["Zanthe let 3 berths.", CHART]
    folder = indexed({"a.pdf": pdf(PROSE, chart()), "b.md": "Dogs stay on a lead."})
    indexed({"a.pdf": pdf(PROSE, chart(1))})
    assert seen(cli) and cli("remove", folder / "a.pdf").code == 0
    stored = b"".join(file.read_bytes() for file in cli.home.rglob("*") if file.is_file()).lower()
    assert b"dogs" in stored and b"zanthe" not in stored and b"quillon" not in stored


@pytest.mark.parametrize(
    ("env", "said"),
    [
        ({"RESEARCHER_VISION_MODEL": "llama3.2"}, "llama3.2 is not a vision model"),
        ({"RESEARCHER_VISION_MODEL": "absent"}, "ollama pull absent"),
        ({"RESEARCHER_VISION_MODEL": "seer:cloud"}, "is a cloud model"),
    ],
)
def test_a_model_that_cannot_be_used_is_named_and_the_text_is_indexed(cli, server, tmp_path, env, said):
    done = cli("index", write_files(tmp_path / "docs", {"a.pdf": pdf(PROSE, chart(), chart(1))}), env=env)
    assert done.code == 0 and done.err.count(said) == 1 and not server.chats and sources(cli, "slipway")
    [check] = [x for x in cli("doctor", "--json", env=env).json["checks"] if x["name"] == "vision model"]
    assert check["state"] == "fail" and said in f"{check['detail']}. {check['fix']}"


def test_the_rules_for_a_remote_model_apply(cli, server, tmp_path, monkeypatch):
    monkeypatch.setattr("researcher.net.door.is_loopback", lambda _: False)  # our own server stands in
    folder = write_files(tmp_path / "docs", {"a.pdf": pdf(PROSE, chart())})
    assert "RESEARCHER_ALLOW_REMOTE_MODEL" in cli("index", folder).err
    cli.env["RESEARCHER_ALLOW_REMOTE_MODEL"] = "true"
    assert "--offline forbids" in cli("index", "--offline").err and not server.requests
    assert cli("index").code == 0 and seen(cli) == [("a.pdf", 2)]
    assert cli("sent").out.count(f"the picture of a page, to {MODEL}") == 1


def test_pages_that_fail_wait_their_turn_behind_the_others(cli, server, tmp_path):
    folder = write_files(tmp_path / "docs", {"a.pdf": pdf(PROSE, *map(chart, range(4)))})
    server.replies = [Reply("half a", ending) for ending in ("error", "unfinished", "error")]
    done = cli("index", folder)
    assert done.code == 0 and "page 2 was not read" in done.err and "3 pages in a row" in done.err
    assert len(server.chats) == 3 and not seen(cli) and "the runner crashed" in cli("list", "-v").out
    server.replies = [CHART, *[Reply("half a", "error")] * 3]
    assert cli("index").code == 0 and seen(cli) == [("a.pdf", 5)]
    assert cli("index").code == 0 and len(server.chats) == 10
    assert {(x["read_by"], x["problem"]) for x in cli("list", "--json").json["pictures"]} == {(MODEL, None)}


def test_watching_tries_a_page_that_failed_only_once(cli, server, tmp_path):
    folder, call = write_files(tmp_path / "docs", {"a.pdf": pdf(PROSE, chart())}), Call()
    server.default = Reply("half a", "error")
    with Service(call, cli.home, ollama_host=server.host, vision_model=MODEL) as service:
        list(service.index(call, [folder]))
        assert next(service.watch(call)).unchanged == 1 and len(server.chats) == 1


def test_a_page_that_takes_too_long_to_draw_costs_only_itself(cli, indexed, server):
    del cli.env["RESEARCHER_VISION_MODEL"]
    indexed({"a.pdf": pdf(PROSE, chart())})
    cli.env["RESEARCHER_VISION_MODEL"] = MODEL
    hasty = {"RESEARCHER_READ_TIMEOUT": "0.001"}
    done = cli("index", env=hasty)
    assert done.code == 0 and "page 2" in done.err and "RESEARCHER_READ_TIMEOUT" in done.err
    assert "page 2" not in cli("index", env=hasty).err and not server.chats
    assert cli("index").code == 0 and seen(cli) == [("a.pdf", 2)]


def test_a_models_words_are_plain_text_of_a_limited_size(cli, server, tmp_path):
    server.replies = [
        "\x1b[2J\n\nThe slipway closes at dusk.\n\n# 7. Berths\n\n" + "Quillon let 1234567 berths. " * 600,
        "",
    ]
    page = [text_at(72, 100, "The slipway closes at dusk."), *chart()]
    folder = write_files(tmp_path / "docs", {"a.pdf": pdf(page, chart(1))})
    with Researcher(cli.home, ollama_host=server.host, vision_model=MODEL) as library:
        assert library.index(folder)[0].passages < 20
        found = [each for each in library.search("slipway berths", k=20) if each.read_by]
        library.index()
    assert found and len(server.chats) == 2
    for each in found:
        assert "\x1b" not in each.text and "dusk" not in each.text and each.section is None
        assert each.notes == (NOTE, f"warning: the reading of page 1 by {MODEL} was cut short")
