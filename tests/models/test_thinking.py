"""Models that think before they answer, and servers that refuse some of what they are sent."""

import random

import pytest

from researcher.core.errors import ModelError
from researcher.core.events import ModelUsed, Reporter, Token
from researcher.core.workspace import load_settings
from researcher.models.chat import Completion
from researcher.models.chat_models import ChatModels
from researcher.net.door import Door
from tests.support.servers import Reply, Response

ANSWER = "The monthly rent is £2,650 [1]."


def thinker(style, words=600, obeys=False):
    """A word is a token, and thought counts against the limit, as on a real server."""

    def reply(body):
        limit = body.get("options", {}).get("num_predict") or body.get("max_tokens")
        limit = limit or body["max_completion_tokens"]
        off = body.get("think") is False or body.get("chat_template_kwargs") == {"enable_thinking": False}
        if obeys and off:
            return ANSWER
        thought = " ".join(f"hmm{n}" for n in range(min(words, limit)))
        text, ending = (ANSWER, "stop") if words + 10 < limit else ("", "length")
        if style == "hidden":
            return Reply(text, ending)
        if style in ("tags", "unopened"):
            opening = "<think>\n" if style == "tags" else ""
            return Reply(opening + thought + (text and f"\n</think>\n\n{text}"), ending)
        return Reply(text, ending, thought, None if style == "field" else style)

    return reply


@pytest.fixture
def model_on(tmp_path, fake_ollama):
    def model_on(server, declared=False):
        if declared:
            fake_ollama.models["llama3.2:latest"]["capabilities"].append("thinking")
        where = {"ollama_host": fake_ollama.host} if server == "ollama" else {"openai_url": fake_ollama.url}
        settings = load_settings(tmp_path, **where)
        return ChatModels(settings, Door(settings)).get(name="llama3.2")

    return model_on


def streamed(model):
    events = []
    said = model.complete("", "Rent?", Reporter(events.append), max_tokens=260, stream=True)
    assert any(isinstance(event, ModelUsed) for event in events)
    return said, [event.text for event in events if isinstance(event, Token)]


@pytest.mark.parametrize("words", [5, 400])
@pytest.mark.parametrize("style", ["field", "tags", "unopened", "hidden"])
@pytest.mark.parametrize(("server", "declared"), [("ollama", True), ("ollama", False), ("openai", False)])
def test_thought_has_room_and_is_left_out(model_on, fake_ollama, server, declared, style, words):
    fake_ollama.default, model = thinker(style, words), model_on(server, declared)
    said, tokens = streamed(model)
    assert said == Completion(ANSWER, True)
    # Nothing tells an unopened thought from an answer, the first time that such a model is met.
    assert "".join(tokens) == ANSWER or (style == "unopened" and not declared)
    asked = len(fake_ollama.chats)
    assert asked == 1 or not declared
    said, tokens = streamed(model)
    assert said.text == "".join(tokens) == ANSWER and len(fake_ollama.chats) == asked + 1


@pytest.mark.parametrize("server", ["ollama", "openai"])
def test_thinking_is_switched_off_where_it_can_be(model_on, fake_ollama, server):
    fake_ollama.default, model = thinker("reasoning", 10**6, obeys=True), model_on(server, declared=True)
    assert streamed(model)[0].text == ANSWER
    assert len(streamed(model)[1]) == len(ANSWER.split())


def test_ollamas_window_has_room_for_the_thought_and_gpt_oss_gets_a_level(model_on, fake_ollama):
    fake_ollama.models["llama3.2:latest"]["model_info"]["general.architecture"] = "gptoss"
    streamed(model_on("ollama", declared=True))
    [chat] = fake_ollama.chats
    assert (chat["think"], chat["options"]["num_ctx"], chat["shift"]) == ("low", 8192, False)


def test_the_room_stays_within_the_window_that_the_server_states(model_on, fake_ollama):
    fake_ollama.faults["/v1/models"] = Response({"data": [{"id": "llama3.2", "max_model_len": 2048}]})
    fake_ollama.default = thinker("field")
    assert streamed(model_on("openai"))[0].text == ANSWER and fake_ollama.chats[-1]["max_tokens"] < 2048


@pytest.mark.parametrize("style", ["field", "tags", "hidden"])
@pytest.mark.parametrize("server", ["ollama", "openai"])
def test_a_thought_that_never_ends_is_named(model_on, fake_ollama, server, style):
    fake_ollama.default = thinker(style, 10**6)
    with pytest.raises(ModelError, match=r"was still thinking.*--model"):
        streamed(model_on(server))


def test_thought_in_parts_of_the_content_is_left_out(model_on, fake_ollama):
    parts = '[{"type": "thinking", "thinking": [{"text": "hmm"}]}, {"type": "text", "text": "Yes."}]'
    fake_ollama.default = Response(
        f'data: {{"choices": [{{"delta": {{"content": {parts}}}, "finish_reason": "stop"}}]}}\n\n'
    )
    assert streamed(model_on("openai"))[0] == Completion("Yes.", True)


def test_an_answer_may_speak_of_the_tags(model_on, fake_ollama):
    fake_ollama.default = "Wrap it in <think> and </think> [1]."
    assert streamed(model_on("ollama"))[0].text == fake_ollama.default


def test_a_reply_reads_the_same_however_it_is_cut_into_pieces():
    from researcher.models.thinking import Draft

    chance = random.Random(1)
    for _ in range(500):
        answer = "".join(chance.choices(["<", "think", ">", "a b", "\n", "😀", "</"], k=6)).strip() + "."
        answer = "A" + answer.replace("</think>", "")
        start = chance.choice(["", " <think>a < b</think>\n", "<think></think>", "a < b\n</think>\n\n"])
        units = (start + answer).encode("utf-16-le")
        cuts = sorted(chance.choices(range(0, len(units), 2), k=8))
        draft = Draft(held=start.startswith("a"))
        pieces = (units[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True))
        shown = "".join(draft.add(piece.decode("utf-16-le", "surrogatepass")) for piece in pieces)
        assert shown + draft.end() == draft.text == answer


def test_openais_current_models_get_what_they_accept(model_on, fake_ollama):
    def reply(body):
        refusals = {
            "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.": "max_tokens" in body,
            "Unsupported value: 'temperature' does not support 0.": "temperature" in body,
            "Unknown parameter: 'chat_template_kwargs'.": "chat_template_kwargs" in body,
            "Unsupported value: 'reasoning_effort' can't be 'none'.": body.get("reasoning_effort") == "none",
        }
        if message := next((message for message, refused in refusals.items() if refused), None):
            return Response({"error": {"message": message, "type": "invalid_request_error"}}, 400)
        return thinker("hidden")(body)

    fake_ollama.default, model = reply, model_on("openai")
    assert streamed(model)[0].text == ANSWER and fake_ollama.chats[-1]["reasoning_effort"] == "low"
    asked = len(fake_ollama.chats)
    assert streamed(model)[0].text == ANSWER and len(fake_ollama.chats) == asked + 1


def test_a_server_that_refuses_the_switches_without_naming_them_is_asked_without(model_on, fake_ollama):
    def reply(body):
        unknown = body.keys() & {"chat_template_kwargs", "reasoning_effort"}
        return Response({"detail": [{"type": "extra_forbidden"}]}, 422) if unknown else thinker("tags")(body)

    fake_ollama.default = reply
    assert streamed(model_on("openai"))[0].text == ANSWER


def test_the_thinking_model_that_we_pick_writes_an_answer(bakery, fake_ollama):
    fake_ollama.models.clear()
    fake_ollama.install("qwen3:4b", size="4.0B")
    fake_ollama.models["qwen3:4b"]["capabilities"].append("thinking")
    fake_ollama.default = thinker("unopened")
    answer = bakery("What is the monthly rent?", "--route", "rag", "--json", env=fake_ollama.env).json
    assert (answer["mode"], answer["warnings"]) == ("written", []) and answer["answer"].startswith(ANSWER)
