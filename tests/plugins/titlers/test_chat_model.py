"""The titler `chat` against a real server on loopback, with a very small model."""

import socket
import subprocess
import sys
import time

import pytest

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
pytestmark = pytest.mark.models


@pytest.fixture(scope="module")
def url():
    with socket.create_server(("127.0.0.1", 0)) as free:
        host, port = free.getsockname()
    serve = [sys.executable, "-m", "transformers.cli.transformers", "serve", MODEL]
    with subprocess.Popen(
        [*serve, "--host", host, "--port", str(port), "--device", "cpu"]
    ) as server:
        try:
            deadline = time.monotonic() + 600
            while not listens(host, port):
                assert server.poll() is None, "the server stopped"
                assert time.monotonic() < deadline, "the server did not start"
                time.sleep(0.5)
            yield f"http://{host}:{port}/v1"
        finally:
            server.terminate()


def listens(host, port):
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


def test_a_real_server_gives_titles_and_summaries(cli, example, url):
    run = ("segment", example, "--topics", 5, "--format", "json")
    default = cli(*run)
    chat = cli(*run, "--titler", f"chat:url={url},model={MODEL},words=200,max_tokens=60")
    assert chat.starts == default.starts
    pairs = list(zip(chat.json["segments"], default.json["segments"], strict=True))
    assert all(ours["title"] for ours, _ in pairs)
    # So small a model does not always keep to the form, and then the default stands in.
    assert any(ours["title"] != plain["title"] and "summary" in ours for ours, plain in pairs)
    assert all("without a short title" in note for note in chat.json["notes"] if "server" in note)
