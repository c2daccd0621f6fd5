"""The titler `chat` against a mock server on loopback."""

import json
import random
import socket
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import segkit
from results import awkward
from segkit.testing import check
from segkit_plugins.titlers.chat.wording import title_and_summary
from tiny import document_of

KEY = "sk-hunter2"


def completion(text):
    return json.dumps({"choices": [{"message": {"content": text}}]})


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append((self.path, self.headers, body))
        self.server.answer(self, len(self.server.requests))

    def send(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def good(handler, number):
    handler.send(completion(f"Title: Part {number}\nSummary: It is about {number}."))


def silent(handler, _):
    handler.rfile.read(1)  # This returns when the client gives up.


def trickle(handler, _):
    handler.send("")
    for _ in range(200):
        handler.wfile.write(b" ")
        time.sleep(0.05)


@pytest.fixture
def serve():
    servers = []

    def start(answer=good):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.answer, server.requests, server.handle_error = answer, [], lambda *_: None
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.spec = f"chat:url={server.url},model=small"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(scope="module")
def default(example):
    return segkit.segment(example, topics=3)


@pytest.fixture
def titled(example):
    return lambda titler, **options: segkit.segment(example, topics=3, titler=titler, **options)


def test_each_topic_gets_a_title_and_a_summary_from_its_own_words(serve, titled, default):
    server = serve()
    result = titled(server.spec)
    assert [(t.title, t.summary) for t in result.segments] == [
        (f"Part {n}", f"It is about {n}.") for n in (1, 2, 3)
    ]
    assert (result.boundaries, result.notes) == (default.boundaries, default.notes)
    for (path, _, body), topic in zip(server.requests, result.segments, strict=True):
        assert (path, body["model"]) == ("/v1/chat/completions", "small")
        passages = body["messages"][0]["content"].split("transcript>")[1].removesuffix("</")
        assert 0 < len(passages.split()) <= 1000
        assert set(passages.split()) <= set(topic.text.split())


def test_a_given_title_stays_and_gets_a_summary(serve):
    titler = segkit.build(segkit.Titler, serve().spec)
    document = document_of(segkit.Transcript(["The roof leaks.", "The sale is in May.", "..."]))
    given = segkit.Segmentation.from_marks({0: "Mine", 1: "", 2: ""}, 3)
    assert [(s.title, s.summary) for s in titler.title(document, given).segments[:2]] == [
        ("Mine", "It is about 1."),
        ("Part 2", "It is about 2."),
    ]


def test_it_keeps_the_contract_of_a_titler(serve):
    check(segkit.build(segkit.Titler, serve(lambda handler, _: good(handler, 1)).spec))


@pytest.mark.parametrize(
    ("answer", "requests", "cause"),
    [
        (silent, 1, "did not answer in time"),
        (trickle, 1, "did not answer in time"),
        (lambda h, _: h.connection.shutdown(socket.SHUT_RDWR), 1, "broke off"),
        (lambda h, _: h.send("{", content_length="99"), 1, "broke off"),
        (lambda h, _: h.send(KEY, 429, retry_after="0"), 3, "rate limit"),
        (lambda h, _: h.send(KEY, 429, retry_after="3600"), 1, "rate limit"),
        (lambda h, _: h.send(f"{KEY} is wrong", 401), 1, "wants a valid key"),
        (lambda h, _: h.send("", 404), 1, "does not know the model"),
        (lambda h, _: h.send(KEY, 500), 3, "status 500"),
        (lambda h, _: h.send(f"<html>{KEY}"), 3, "other than a chat reply"),
        (lambda h, _: h.send('{"choices": []}'), 3, "other than a chat reply"),
        (lambda h, _: h.send(completion(None)), 3, "empty reply"),
        (lambda h, _: h.send(completion(" \n")), 3, "empty reply"),
        (lambda h, _: h.send(completion("word " * 50)), 3, "without a short title"),
        (lambda h, _: h.send(completion("x" * 2**21)), 3, "far too long"),
    ],
)
def test_a_fault_keeps_the_default(serve, titled, default, monkeypatch, answer, requests, cause):
    monkeypatch.setenv("MY_KEY", KEY)
    server = serve(answer)
    result = titled(f"{server.spec},key_env=MY_KEY,timeout={1 if 'time' in cause else 30}")
    assert result.segments == default.segments
    (note,) = set(result.notes) - set(default.notes)
    assert cause in note
    assert "3 of 3" in note
    assert len(server.requests) == requests
    assert KEY not in segkit.write(result, "json")


def test_a_closed_port_keeps_the_default(titled, default):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        result = titled(f"chat:url=http://127.0.0.1:{unheard.getsockname()[1]}/v1,model=m")
    assert result.segments == default.segments
    assert "could not be reached" in result.notes[-1]


@pytest.mark.parametrize("status", [400, 429])
def test_a_passing_refusal_is_tried_again(serve, titled, default, status):
    server = serve(lambda h, n: h.send("", status, retry_after="0") if n == 1 else good(h, n))
    result = titled(server.spec)
    assert (result.segments[0].title, result.notes) == ("Part 2", default.notes)


def test_a_folder_waits_once_and_a_rerun_makes_up_for_the_outage(serve, cli, corpus, tmp_path):
    server = serve(silent)
    run = ("segment", corpus, "-o", tmp_path / "out", "--titler", f"{server.spec},timeout=2")
    assert "4 done" in cli(*run).err
    assert len(server.requests) == 1
    server.answer = good
    assert "4 done" in cli(*run).err
    assert all("Part" in path.read_text() for path in (tmp_path / "out").glob("*.txt"))
    assert "4 kept" in cli(*run).err


def test_the_environment_adds_no_address_proxy_key_or_header(serve, titled, monkeypatch):
    server, other = serve(), serve()
    for name in ("OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, other.url)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"Authorization: {KEY}\nX-Key: {KEY}")
    with pytest.raises(segkit.OptionError, match="needs the url"):
        segkit.build(segkit.Titler, "chat:model=m")
    titled(server.spec)
    assert (len(server.requests), other.requests) == (3, [])
    assert not any(KEY in str(h) or "authorization" in h for _, h, _ in server.requests)
    titled(f"{server.spec},proxy={other.url}")
    assert (len(server.requests), len(other.requests)) == (3, 3)


def test_a_redirect_is_not_followed(serve, titled):
    other = serve()
    server = serve(lambda h, _: h.send("", 307, location=f"{other.url}/chat/completions"))
    assert "redirects" in titled(server.spec).notes[-1]
    assert other.requests == []


@pytest.mark.parametrize(
    ("url", "more", "authorization", "query"),
    [
        ("http://{}/v1", ",key_env=MY_KEY", f"Bearer {KEY}", ""),
        ("http://me:hunter2@{}/v1/", "", "Basic bWU6aHVudGVyMg==", ""),
        ("http://{}/v1/chat/completions?api-key=hunter2", "", None, "?api-key=hunter2"),
    ],
)
def test_credentials_reach_the_server_and_no_output(
    serve, titled, monkeypatch, url, more, authorization, query
):
    monkeypatch.setenv("MY_KEY", f"{KEY}\n")
    echo = completion(f"Title: Key\nSummary: It is {KEY if more else 'unknown'}.")
    server = serve(lambda h, n: h.send(echo) if n == 1 else h.send("", 500))
    address = url.format(f"127.0.0.1:{server.server_port}")
    titler = segkit.build(segkit.Titler, f"chat:url={address},model=m{more}")
    result = titled(titler)
    path, headers, _ = server.requests[0]
    assert (path, headers["authorization"]) == (f"/v1/chat/completions{query}", authorization)
    assert "hunter2" not in segkit.write(result, "json") + segkit.write(result, "html")
    assert "hunter2" not in repr(titler)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ("url=localhost:11434", "http:// or https://"),
        ("url=http://me:1/hunter2@127.0.0.1/v1", "http:// or https://"),
        (f"url=http://127.0.0.1/v1,key_env={KEY}", "no such variable"),
        (f"url=http://127.0.0.1/v1,api_key={KEY}", "key_env"),
    ],
)
def test_a_bad_parameter_is_refused_without_quoting_it(parameters, message):
    with pytest.raises(segkit.OptionError, match=message) as raised:
        segkit.build(segkit.Titler, f"chat:model=m,{parameters}")
    assert "hunter2" not in str(raised.value)


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(segkit.OptionError, match=r"pip install .*\[chat\]"):
        segkit.build(segkit.Titler, "chat:url=http://127.0.0.1/v1,model=m")


@pytest.mark.parametrize(
    "reply",
    [
        "Title: The roof\nSummary: It leaks.",
        'Sure! Here it is:\n\n**Title:** "The roof"\n\n**Summary**: It leaks.\n\nAnything else?',
        "<think>Title: no</think>\n# The roof\nIt leaks.",
        '```json\n{"Title": "The roof.", "summary": "It leaks."}\n```',
        "Titel: The roof\nZusammenfassung: It\x1b\nleaks.\nTitel: Again",
        "Title: The roof Summary: It leaks.",
    ],
)
def test_the_usual_forms_of_a_reply_are_read(reply):
    assert title_and_summary(reply) == ("The roof", "It leaks.")


@pytest.mark.parametrize(
    "reply",
    [
        '{"title": ',
        '{"title": 3}',
        "[]",
        "<think>Hm",
        "Title: ...",
        "Title: [Title]",
        "I cannot help with that.",
    ],
)
def test_a_reply_without_a_title_gives_nothing(reply):
    assert title_and_summary(reply) == ("", "")


def test_any_reply_gives_short_printable_lines():
    rng = random.Random(0)
    for _ in range(300):
        title, summary = title_and_summary(f"Title: {awkward(rng)}\nSummary: {awkward(rng) * 99}")
        assert segkit.printable(title + summary) == title + summary
        assert len(title) <= 120
        assert len(summary) <= 500
