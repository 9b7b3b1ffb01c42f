import json
import subprocess
import sys

import pytest

from researcher.core.call import Call
from researcher.core.errors import ModelError, Refused, UsageError
from researcher.core.events import ModelUsed, Noted, Reporter, Token, Warned
from researcher.core.workspace import load_settings
from researcher.models.chat import Completion
from researcher.models.chat_models import ChatModels
from researcher.models.ollama import ollama_url
from researcher.net.door import Door
from tests.support.servers import FakeServer, Reply, Response


@pytest.fixture
def events():
    return []


@pytest.fixture
def models(tmp_path, events):
    def build(**flags):
        settings = load_settings(tmp_path, **flags)
        return ChatModels(settings, Door(settings))

    with Call(report=Reporter(events.append)).active():
        yield build


@pytest.fixture(params=["/api/chat", "/v1/chat/completions"])
def chat_path(request):
    return request.param


@pytest.fixture
def model(chat_path, models, fake_ollama):
    if chat_path == "/api/chat":
        return models(ollama_host=fake_ollama.host).get()
    return models(openai_url=fake_ollama.url).get(name="llama3.2")


def test_a_reply_is_streamed_and_counted(model, fake_ollama, events):
    fake_ollama.replies = ["Sixty days [1]."]
    said = model.complete("Be brief.", "Notice?", Reporter(events.append), stream=True, examples=[("Q", "A")])
    assert said == Completion("Sixty days [1].", True)
    assert [event.text for event in events if isinstance(event, Token)] == ["Sixty", " days", " [1]."]
    assert [(e.model, e.output_tokens) for e in events if isinstance(e, ModelUsed)] == [("llama3.2", 3)]
    assert [turn["role"] for turn in fake_ollama.chats[0]["messages"]] == [
        "system",
        "user",
        "assistant",
        "user",
    ]


def test_a_reply_cut_by_length_is_not_finished(model, fake_ollama):
    fake_ollama.replies = [Reply("Sixty", "length")]
    assert model.complete("", "?", Reporter()) == Completion("Sixty", False)


@pytest.mark.parametrize(("ending", "cause"), [("unfinished", "before the end"), ("error", "runner crashed")])
def test_a_broken_stream_is_an_error(model, fake_ollama, ending, cause):
    fake_ollama.replies = [Reply("Sixty days", ending)]
    with pytest.raises(ModelError, match=cause):
        model.complete("", "?", Reporter(), stream=True)
    assert len(fake_ollama.chats) == 1


@pytest.mark.parametrize(
    ("fault", "cause", "attempts"),
    [
        ("hang", "within 0.4 s.*MODEL_TIMEOUT", 1),
        ("drip", "within 0.4 s", 1),
        ("drop", "dropped the connection", 3),
        ("rubbish", "cannot be read|before the end", 1),
        (429, "429 Too Many Requests", 3),
        (500, "a scripted fault", 3),
        (400, "400 Bad Request", 1),
        (404, "no model named llama3.2", 1),
        (Response("", 307, {"Location": "/elsewhere"}), "307", 1),
    ],
)
def test_a_fault_is_named(model, fake_ollama, chat_path, fault, cause, attempts, no_backoff):
    model.complete("", "Loads the client.", Reporter())
    fake_ollama.faults[chat_path] = fault
    with pytest.raises(ModelError, match=cause):
        model.complete("", "?", Reporter(), timeout=0.4 if fault in ("hang", "drip") else None)
    assert len(fake_ollama.chats) == 1 + attempts


def test_a_passing_fault_is_retried(model, fake_ollama, chat_path, no_backoff):
    fake_ollama.faults[chat_path] = [503, "drop"]
    assert model.complete("", "?", Reporter()).finished


def test_an_overlong_prompt_is_an_error(model):
    with pytest.raises(ModelError, match="too long for the model"):
        model.complete("", "word " * 9000, Reporter())


def test_ollama_gets_a_fixed_window_no_thinking_and_the_schema(models, fake_ollama):
    fake_ollama.install("tiny", window=2048)
    model = models(ollama_host=fake_ollama.host).get(name="tiny")
    model.complete("", "?", Reporter(), max_tokens=7, schema={"type": "object"})
    chat = fake_ollama.chats[0]
    assert chat["options"] == {"num_ctx": model.context_tokens, "num_predict": 7, "temperature": 0}
    assert (model.context_tokens, chat["think"], chat["format"]) == (2048, False, {"type": "object"})


def test_loopback_ignores_proxies(model, monkeypatch):
    with FakeServer() as proxy:
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        assert model.complete("", "?", Reporter()).finished
    assert proxy.requests == []


def test_a_name_beats_a_tier_which_beats_the_setting(models, fake_ollama):
    for name in "abc":
        fake_ollama.install(name)
    chosen = models(ollama_host=fake_ollama.host, llm_model="a", tiers={"fast": "b"})
    assert [chosen.get().name, chosen.get("fast").name, chosen.get("fast", "c").name] == ["a", "b", "c"]


def test_the_best_suited_local_model_is_picked_and_named_once(models, fake_ollama, events):
    del fake_ollama.models["llama3.2:latest"]
    for name, size in {"huge:70b": "70B", "mid:4b": "4B", "speck": "135M", "far:3b-cloud": "3B"}.items():
        fake_ollama.install(name, size=size)
    fake_ollama.install("alias", size="3B", remote_host="https://models.example")
    chosen = models(ollama_host=fake_ollama.host)
    assert chosen.get().name == chosen.get("fast").name == "mid:4b"
    assert len(events) == 1 and "mid:4b" in events[0].message


@pytest.mark.parametrize("name", ["big:cloud", "big:120b-CLOUD", "alias"])
def test_a_cloud_model_is_refused_before_it_is_looked_up(models, fake_ollama, name):
    fake_ollama.install("alias", remote_host="https://models.example")
    with pytest.raises(ModelError, match="cloud model"):
        models(ollama_host=fake_ollama.host).get(name=name)
    assert fake_ollama.bodies("/api/show") == []


@pytest.mark.parametrize(
    ("name", "fix"), [("absent", "ollama pull absent"), ("nomic-embed-text", "not a chat")]
)
def test_a_named_model_must_be_there(models, fake_ollama, name, fix):
    with pytest.raises(ModelError, match=fix):
        models(ollama_host=fake_ollama.host).get(name=name)


def test_with_no_server_there_is_one_note_or_an_error_for_a_named_model(models, events):
    chosen = models()
    assert chosen.get() is chosen.get("fast") is None
    assert [type(event) for event in events] == [Noted]
    with pytest.raises(ModelError, match=r"connection refused.*ollama serve"):
        chosen.get(name="llama3.2")


def test_with_no_server_nothing_heavy_is_imported():
    script = (
        "import sys; from researcher.core.workspace import load_settings;"
        "from researcher.resources import Resources;"
        "assert Resources(load_settings()).chat_models.get() is None;"
        "assert not {'httpx', 'langchain_core', 'numpy'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_remote_server_needs_a_setting(models, events, monkeypatch):
    monkeypatch.setattr("researcher.net.http.request_json", lambda *_, **__: pytest.fail("it was contacted"))
    chosen = models(ollama_host="models.invalid")
    assert chosen.get() is None
    assert isinstance(events[0], Warned) and "ALLOW_REMOTE_MODEL" in events[0].message
    with pytest.raises(Refused):
        chosen.get(name="llama3.2")


def test_a_key_that_the_server_echoes_is_hidden(models, fake_ollama):
    fake_ollama.faults["/v1/models"] = Response({"error": {"message": "sk-secret is wrong"}}, 401)
    with pytest.raises(ModelError, match=r"\[key\] is wrong"):
        models(openai_url=fake_ollama.url, openai_key="sk-secret").get(name="llama3.2")
    assert fake_ollama.requests[0].headers["authorization"] == "Bearer sk-secret"


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("box", "http://box:11434"),
        (":99", "http://127.0.0.1:99"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("box:99/path/", "http://box:99/path"),
        ("[::1]", "http://[::1]:11434"),
        ("::1", "http://[::1]:11434"),
        ("::", "http://[::1]:11434"),
        ("[::]:99", "http://[::1]:99"),
        ("https://::1/path", "https://[::1]:443/path"),
        ('" box:99 "', "http://box:99"),
        ("'0.0.0.0'", "http://127.0.0.1:11434"),
        ("''", "http://127.0.0.1:11434"),
        ("HTTP://Box", "http://box:80"),
        ("http://box", "http://box:80"),
        ("https://me:pw@box", "https://me:pw@box:443"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(host, url):
    assert ollama_url(host) == url


@pytest.mark.parametrize("host", ["box:port", "ftp://box", "[::1"])
def test_a_malformed_host_is_a_usage_error(host):
    with pytest.raises(UsageError, match="OLLAMA_HOST"):
        ollama_url(host)


@pytest.mark.ollama
@pytest.mark.parametrize("setting", ["ollama_host", "openai_url"])
def test_a_real_server_follows_a_schema_and_keeps_to_its_limits(models, real_ollama, events, setting):
    model = models(**{setting: f"http://{real_ollama}"}).get(name="smollm2:135m")
    schema = {"type": "object", "properties": {"sky": {"enum": ["blue", "red"]}}, "required": ["sky"]}
    said = model.complete("Reply in JSON.", "The sky's colour?", Reporter(events.append), schema=schema)
    assert json.loads(said.text)["sky"] in ("blue", "red") and events[-1].prompt_tokens > 0
    assert not model.complete("", "Tell a long story.", Reporter(), max_tokens=2).finished
    with pytest.raises(ModelError, match="too long for the model"):
        model.complete("", "word " * 9000, Reporter())
