"""Talks to one OpenAI-compatible server, and to nothing else."""

import base64
import json
import time
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import openai

_LONGEST_REPLY = 2**20
_CONNECT_SECONDS = 10
# The pauses after each refusal for a rate limit, unless the server asks for others.
_PAUSES = (2.0, 10.0)
# The client adds other headers from the environment, which were meant for another server.
_SENT_HEADERS = {
    *("accept", "accept-encoding", "content-length", "content-type", "user-agent"),
    "x-stainless-raw-response",  # The client reads this one back, to know that it should stream.
}
_REFUSALS = {
    401: "wants a valid key; name its environment variable with key_env",
    403: "refused access; check the key",
    404: "does not know the model or the address; check the model's name, and that url ends in /v1",
}


class Fault(Exception):
    """One request failed. The message continues "the server", and never quotes it."""


class Outage(Fault):
    """Other requests would fail in the same way."""


class SlowOutage(Outage):
    """Other requests would fail in the same way, and only after a wait."""


class Server:
    """A connection that follows no redirect and takes nothing from the environment."""

    def __init__(self, url: str, key: str, timeout: float, proxy: str | None):
        parts = urlsplit(url)
        self._host, self._timeout = parts.netloc.rpartition("@")[2], timeout
        self._key = key
        if parts.username and not key:
            pair = unquote(f"{parts.username}:{parts.password or ''}")
            self._authorization = f"Basic {base64.b64encode(pair.encode()).decode()}"
        else:
            self._authorization = key and f"Bearer {key}"
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        self._client = openai.OpenAI(
            base_url=f"{parts.scheme}://{self._host}{path}",
            default_query=dict(parse_qsl(parts.query)),
            api_key="unused",
            max_retries=0,
            timeout=openai.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS)),
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False,
                trust_env=False,
                proxy=proxy,
                event_hooks={"request": [self._set_headers]},
            ),
        )

    def close(self) -> None:
        """End the connection."""
        self._client.close()

    def _set_headers(self, request: Any) -> None:
        for name in set(request.headers) - _SENT_HEADERS:
            del request.headers[name]
        request.headers["host"] = request.url.netloc.decode()
        if self._authorization:
            request.headers["authorization"] = self._authorization

    def ask(self, model: str, question: str, max_tokens: int) -> str:
        """The text of the model's reply."""
        request = {"model": model, "messages": [{"role": "user", "content": question}]}
        tuning, pauses = {"temperature": 0, "max_tokens": max_tokens}, list(_PAUSES)
        while True:
            try:
                text = _text_of(self._post(request | tuning))
                return text.replace(self._key, "***") if self._key else text
            except openai.APIStatusError as error:
                if error.status_code == 400 and tuning:
                    tuning = {}  # Some hosted models refuse both settings.
                elif error.status_code in (429, 503) and pauses:
                    self._pause(error.response.headers.get("retry-after", ""), pauses.pop(0))
                else:
                    raise _fault_of(error.status_code) from None

    def _pause(self, asked: str, usual: float) -> None:
        seconds = float(asked) if asked.isdecimal() else min(usual, self._timeout)
        if seconds > self._timeout:
            raise _fault_of(429) from None
        time.sleep(seconds)

    def _post(self, request: dict[str, Any]) -> bytes:
        """The body of the answer. The client's own time-out starts anew with every byte."""
        deadline, body = time.monotonic() + self._timeout, bytearray()
        try:
            with self._client.chat.completions.with_streaming_response.create(**request) as answer:
                for piece in answer.iter_bytes():
                    body += piece
                    if len(body) > _LONGEST_REPLY or time.monotonic() > deadline:
                        break
                else:
                    return bytes(body)
        except openai.APIStatusError:
            raise
        except Exception as error:  # While the body arrives, errors are the HTTP library's own.
            if not isinstance(error, openai.APITimeoutError) and time.monotonic() < deadline:
                raise Outage("could not be reached, or broke off") from None
        if len(body) > _LONGEST_REPLY:
            raise Fault("sent a reply that was far too long")
        raise SlowOutage(f"did not answer in time (timeout={self._timeout:g})")


def _fault_of(status: int) -> Fault:
    if status in (429, 503):
        return SlowOutage("is busy, or its rate limit was reached")
    if status < 400:
        return Outage("redirects to another address, which segkit does not follow")
    if status in _REFUSALS:
        return Outage(_REFUSALS[status])
    return (SlowOutage if status == 504 else Fault)(f"answered with HTTP status {status}")


def _text_of(body: bytes) -> str:
    try:
        text = json.loads(body)["choices"][0]["message"]["content"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise Fault("sent something other than a chat reply") from None
    if not isinstance(text, str) or not text.strip():
        raise Fault("sent an empty reply (a model that reasons may need a larger max_tokens)")
    return text
