"""Loopback servers that speak the real protocols of Ollama, Tavily, SearXNG, DuckDuckGo and web pages.

A fault is an HTTP status, or "hang", "drip", "drop" or "rubbish", or a `Response` or an `Endless`.
`server.faults[path]` is one fault for every request to that path, or a list that is used up in order.
"""

import html
import json
import os
import re
import threading
import zlib
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest


@dataclass
class Request:
    path: str
    body: dict  # the JSON, the form or the query string
    headers: dict


@dataclass
class Response:
    body: object = ""  # bytes, text, or anything else as JSON
    status: int = 200
    headers: dict | None = None


@dataclass
class Endless:
    """`start`, then `again` until the client hangs up. `server.overran` is set if it never does."""

    start: bytes = b""
    again: bytes = b"a"
    status: int = 200
    gzip: bool = False


@dataclass
class Reply:
    """A reply that ends with "stop", "length", "error" (an error line) or "unfinished" (no last line)."""

    text: str
    ending: str = "stop"
    thought: str = ""  # sent first, in `field` or else the protocol's usual one
    field: str | None = None


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        fake, url = self.server.fake, urlsplit(self.path)
        data = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        body = json.loads(data) if data.startswith("{") else dict(parse_qsl(data or url.query))
        request = Request(url.path, body, {name.lower(): value for name, value in self.headers.items()})
        fake.requests.append(request)
        fault = fake.faults.get(url.path)
        if isinstance(fault, list):
            fault = fault.pop(0) if fault else None
        with suppress(ConnectionError):
            if fault == "hang":
                fake.closing.wait()
            elif fault == "drip":
                self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n")
                while not fake.closing.wait(0.05):
                    self.wfile.write(b" ")
            elif fault == "rubbish":
                self._send(Response(b"\x00\xfe<<not what was asked for", headers={"Content-Type": "x/y"}))
            elif isinstance(fault, Endless):
                self._flood(fault)
            elif isinstance(fault, int):
                self._send(Response({"error": "a scripted fault"}, fault))
            elif fault != "drop":
                self._send(fault or fake.respond(request))

    do_POST = do_GET

    def _flood(self, reply):
        self.send_response(reply.status)
        self.send_header("Content-Type", "text/html")
        if reply.gzip:
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        packer, block = zlib.compressobj(wbits=31), reply.again * (2**20 // len(reply.again))
        for data in (reply.start, *[block] * (4000 if reply.gzip else 100)):
            if self.server.fake.closing.is_set():
                return
            self.wfile.write(packer.compress(data) + packer.flush(zlib.Z_SYNC_FLUSH) if reply.gzip else data)
        self.server.fake.overran = True

    def _send(self, response):
        body, kind = response.body, "text/html; charset=utf-8"
        if not isinstance(body, str | bytes):
            body, kind = json.dumps(body), "application/json"
        body = body.encode() if isinstance(body, str) else body
        self.send_response(response.status)
        for name, value in {
            "Content-Type": kind,
            "Content-Length": len(body),
            **(response.headers or {}),
        }.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class FakeServer:
    def __init__(self):
        self.requests, self.faults, self.closing = [], {}, threading.Event()
        self.overran = False
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler, bind_and_activate=False)
        self._server.request_queue_size, self._server.fake = 64, self
        self._server.server_bind()
        self._server.server_activate()
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.host}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def use_tls(self, context):
        """Call it before the server starts."""
        self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        return self

    def bodies(self, path):
        return [request.body for request in self.requests if request.path == path]

    def respond(self, request):
        return Response({"error": "not found"}, 404)


class FakeOllama(FakeServer):
    """`replies` are used up in order, then `default` answers.

    Each is a text, a `Reply`, a `Response`, or a function from the request's body to one of those.
    """

    def __init__(self):
        super().__init__()
        self.env = {"OLLAMA_HOST": self.host}
        self.models, self.replies, self.default = {}, [], "I don't know."
        self.install("llama3.2", size="3.2B")
        self.install("nomic-embed-text", "embedding", size="137M", window=2048)

    def install(self, name, capability="completion", size="1B", window=131072, remote_host=None):
        self.models[_tagged(name)] = {
            "capabilities": [capability],
            "details": {"parameter_size": size},
            "model_info": {"llama.context_length": window},
        } | ({"remote_host": remote_host} if remote_host else {})

    @property
    def chats(self):
        """The body of each chat request."""
        return self.bodies("/api/chat") + self.bodies("/v1/chat/completions")

    @property
    def prompts(self):
        """All the text of each chat request."""
        return ["\n".join(map(_words_of, chat["messages"])) for chat in self.chats]

    def respond(self, request):
        path, body = request.path, request.body
        if path == "/api/tags":
            return Response({"models": [{"name": name, **facts} for name, facts in self.models.items()]})
        if path == "/v1/models":
            return Response({"object": "list", "data": [{"id": name} for name in self.models]})
        if not (model := self.models.get(_tagged(body.get("model", "")))):
            return Response({"error": f"model '{body.get('model')}' not found"}, 404)
        if path == "/api/show":
            return Response(model)
        texts = body.get("input") or ["".join(map(_words_of, body["messages"]))]
        tokens = max(map(len, texts)) // 4
        window = body.get("options", {}).get("num_ctx", model["model_info"]["llama.context_length"])
        if tokens > window and body.get("truncate") is False:
            return Response({"error": "the input length exceeds the context length"}, 400)
        if path == "/api/embed":
            return Response({"embeddings": [_bag_of_words(text) for text in texts]})
        reply = self.replies.pop(0) if self.replies else self.default
        reply = reply(body) if callable(reply) else reply
        if isinstance(reply, Response):
            return reply
        reply = Reply(reply) if isinstance(reply, str) else reply
        lines = _ollama_lines if path == "/api/chat" else _openai_lines
        field = reply.field or ("thinking" if path == "/api/chat" else "reasoning_content")
        pieces = [{"content": "", field: piece} for piece in _pieces(reply.thought)]
        pieces += [{"content": piece} for piece in _pieces(reply.text)]
        return Response("".join(lines(pieces, reply.ending, tokens)))


def _pieces(text):
    return re.findall(r"\s*\S+|\s+", text)


def _words_of(message):
    """Beside an image, OpenAI's protocol has a list of parts."""
    content = message.get("content", "")
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def _tagged(name):
    return name if ":" in name else f"{name}:latest"


def _bag_of_words(text):
    vector = [1e-3] * 256
    for word in re.findall(r"\w{3,}", re.sub(r"^search_\w+: ", "", text).lower()):
        vector[zlib.crc32(word[:6].encode()) % 256] += 1
    length = sum(value**2 for value in vector) ** 0.5
    return [value / length for value in vector]


def _ollama_lines(pieces, ending, tokens):
    lines = [{"message": {"role": "assistant", **piece}, "done": False} for piece in pieces]
    if ending == "error":
        lines.append({"error": "the runner crashed"})
    elif ending != "unfinished":
        counts = {"prompt_eval_count": tokens, "eval_count": len(pieces)}
        last = {"message": {"role": "assistant", "content": ""}, "done": True, "done_reason": ending}
        lines.append(last | counts)
    return [json.dumps(line) + "\n" for line in lines]


def _openai_lines(pieces, ending, tokens):
    events = [{"choices": [{"delta": piece, "finish_reason": None}]} for piece in pieces]
    if ending == "error":
        events.append({"error": {"message": "the runner crashed"}})
    elif ending != "unfinished":
        events.append({"choices": [{"delta": {}, "finish_reason": ending}]})
        events.append({"choices": [], "usage": {"prompt_tokens": tokens, "completion_tokens": len(pieces)}})
    return [f"data: {json.dumps(event)}\n\n" for event in events] + ["data: [DONE]\n\n"]


class FakeWeb(FakeServer):
    """Every search finds the pages given to `add_page`. `env` sets up Tavily, then SearXNG."""

    KEY = "tvly-not-a-real-key"
    TAVILY, SEARXNG, DUCKDUCKGO = "/tavily/search", "/searxng/search", "/duckduckgo"

    def __init__(self):
        super().__init__()
        self.hits, self.pages = [], {}
        self.limiter = False  # SearXNG's
        self.env = {
            "WEB_PROVIDERS": "tavily,searxng",
            "TAVILY_API_KEY": self.KEY,
            "TAVILY_API_URL": f"{self.url}/tavily",
            "SEARXNG_URL": f"{self.url}/searxng",
            "RESEARCHER_ALLOW_PAGE_HOSTS": "127.0.0.1",
        }

    def add_page(self, title, text, snippet=None):
        """Serve `text`, a paragraph to a line, as an article. Returns its URL."""
        path = f"/pages/{len(self.pages) + 1}"
        paragraphs = "".join(f"<p>{html.escape(line)}</p>" for line in text.splitlines() if line.strip())
        self.pages[path] = Response(
            f"<!doctype html><html><head><title>{html.escape(title)}</title></head><body>"
            f"<nav><a href='/'>Home</a></nav><article><h1>{html.escape(title)}</h1>{paragraphs}</article>"
            "</body></html>"
        )
        self.hits.append({"title": title, "url": self.url + path, "content": snippet or text[:160]})
        return self.url + path

    @property
    def queries(self):
        """What was searched for, with any provider."""
        searches = [r for r in self.requests if r.path in (self.TAVILY, self.SEARXNG, self.DUCKDUCKGO)]
        return [request.body.get("query") or request.body.get("q") for request in searches]

    @property
    def fetched(self):
        return [request.path for request in self.requests if request.path in self.pages]

    def respond(self, request):
        if request.path == self.TAVILY:
            if (given := request.headers.get("authorization")) != f"Bearer {self.KEY}":
                return Response({"detail": {"error": f"Unauthorized: {given} is not a key."}}, 401)
            return Response({"query": request.body["query"], "results": self.hits})
        if request.path == self.SEARXNG:
            if self.limiter and not _like_a_browser(request.headers):
                return Response("Too Many Requests", 429)
            return Response({"results": self.hits, "unresponsive_engines": []})
        if request.path == self.DUCKDUCKGO:
            row = '<div class="result__body"><h2>{title}</h2><a href="{url}">{content}</a></div>'
            rows = (
                row.format_map({key: html.escape(text) for key, text in hit.items()}) for hit in self.hits
            )
            return Response(f"<html><body>{''.join(rows)}</body></html>")
        return self.pages.get(request.path) or super().respond(request)


def _like_a_browser(headers):
    return (
        headers.get("accept-language")
        and re.search(r"text/html|\*/\*", headers.get("accept", ""))
        and re.search("gzip|deflate", headers.get("accept-encoding", ""))
        and not re.match("python|curl|wget", headers.get("user-agent", "python"), re.IGNORECASE)
        and headers.get("connection") != "close"
    )


@pytest.fixture
def fake_ollama():
    with FakeOllama() as server:
        yield server


@pytest.fixture
def fake_web():
    with FakeWeb() as server:
        yield server


@pytest.fixture
def fake_duckduckgo(fake_web, monkeypatch):
    """`fake_web`, also standing in for DuckDuckGo, in this process alone."""
    from ddgs.engines import ENGINES

    monkeypatch.setattr(ENGINES["text"]["duckduckgo"], "search_url", fake_web.url + fake_web.DUCKDUCKGO)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.delenv("DDGS_PROXY", raising=False)
    return fake_web


@pytest.fixture
def real_ollama():
    """The host of an Ollama that has smollm2:135m and all-minilm."""
    if not (host := os.environ.get("TEST_OLLAMA_HOST")):
        pytest.skip("needs a real Ollama: set TEST_OLLAMA_HOST, as .ci/run does")
    return host


@pytest.fixture
def no_backoff(monkeypatch):
    """Retries follow one another at once."""
    monkeypatch.setattr("researcher.net.retries.FIRST_WAIT", 0.001)
