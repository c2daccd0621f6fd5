"""The titler `chat`."""

import os
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from urllib.parse import urlsplit

import attrs

import segkit
from segkit_plugins.extras import require_extra
from segkit_plugins.titlers.base import Naming, TopicTitler, Untitled
from segkit_plugins.titlers.chat.wording import question, title_and_summary

# After a time-out, the transcripts that follow do not wait for the server for this long.
_REST_SECONDS = 60
_EXAMPLE = "as in chat:url=http://localhost:11434/v1,model=llama3.2"


@attrs.define
class _Rest:
    """Why the server is being left alone, and until when."""

    cause: str = ""
    until: float = 0.0


@attrs.frozen(repr=False)
class Chat(TopicTitler):
    """Asks an OpenAI-compatible server for each topic's title and summary.

    It needs the extra `chat`. It sends passages of the transcript to `url`, and to no other
    address. A topic that the server fails on gets the default titler's title, with a note.
    """

    url: str = segkit.parameter("", "The server's address, which usually ends in /v1. Required.")
    model: str = segkit.parameter("", "The name of the model on that server. Required.")
    key_env: str | None = segkit.parameter(
        None,
        "The environment variable that holds the server's key. Without it no key is sent, "
        "except that https://api.openai.com gets OPENAI_API_KEY.",
    )
    words: int = segkit.parameter(1000, "The most words of a topic that are sent.", least=20)
    max_tokens: int = segkit.parameter(1000, "The longest reply, with any reasoning.", least=1)
    timeout: float = segkit.parameter(120.0, "The seconds to wait for a reply.", above=0, below=1e5)
    proxy: str | None = segkit.parameter(
        None, "The address of a proxy. Those in the environment are not used."
    )
    _rest: _Rest = attrs.field(init=False, factory=_Rest, eq=False, repr=False)

    def __attrs_post_init__(self) -> None:
        if not self.url or not self.model:
            raise ValueError(f"needs the url of a server and the name of a model, {_EXAMPLE}")
        for name, address in (("url", self.url), ("proxy", self.proxy)):
            if address is not None and not _origin(address):
                raise ValueError(f"{name} must be an http:// or https:// address, {_EXAMPLE}")
        self._key()
        require_extra("chat", "openai")

    def __repr__(self) -> str:
        return f"Chat({segkit.describe(self)})"

    @property
    def summarises(self) -> bool:
        return True

    def _key(self) -> str:
        """The key is read where it is used, so that it never travels to a worker."""
        is_openai = _origin(self.url) == "https://api.openai.com"
        variable = self.key_env or ("OPENAI_API_KEY" if is_openai else "")
        key = os.environ.get(variable, "").strip() if variable else ""
        # The name is not quoted, since it may be the key itself.
        if self.key_env and not key:
            raise segkit.OptionError(
                "key_env must be the name of an environment variable that holds the key, "
                "but no such variable is set"
            )
        if not re.fullmatch(r"[ -~]*", key):
            raise segkit.OptionError("the key holds a line break or a character that is not ASCII")
        return key

    def name(self, document: segkit.Document, topics: Sequence[Untitled]) -> list[Naming]:
        answers = list(self._answers(topics))
        causes = [answer for answer in answers if isinstance(answer, str)]
        note = (
            f"the server at {_origin(self.url)} {', and '.join(dict.fromkeys(causes))}; "
            f"{len(causes)} of {len(topics)} topics got no title or summary from it"
        )
        failed = Naming(note=note, provisional=True)
        return [failed if isinstance(answer, str) else answer for answer in answers]

    def _answers(self, topics: Sequence[Untitled]) -> Iterator[Naming | str]:
        """Each topic's naming, or why it has none."""
        from segkit_plugins.titlers.chat.server import Fault, Outage, Server, SlowOutage

        outage = self._rest.cause if time.time() < self._rest.until else ""
        with (
            closing(Server(self.url, self._key(), self.timeout, self.proxy)) as server,
            segkit.progress("titling", len(topics)) as advance,
        ):
            for topic in topics:
                sentences = topic.sentences(self.words)
                try:
                    if outage or not sentences:
                        yield outage or Naming()
                        continue
                    reply = server.ask(self.model, question(sentences), self.max_tokens)
                    title, summary = title_and_summary(reply)
                    if not title:
                        raise Fault("sent a reply without a short title")
                    yield Naming([title], summary=summary)
                except Fault as fault:
                    if isinstance(fault, SlowOutage):
                        self._rest.cause, self._rest.until = str(fault), time.time() + _REST_SECONDS
                    outage = str(fault) if isinstance(fault, Outage) else ""
                    yield str(fault)
                advance(1)


def _origin(url: str) -> str:
    """The scheme, host and port of a web address, or nothing if it is not one."""
    try:
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return ""
    is_whole = not re.search(r"[\s\\]", url) and url.isprintable()
    # A slash in a password would turn the user's name into the host.
    is_whole = is_whole and "@" not in parts.path + parts.query + parts.fragment
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}" if is_web and is_whole else ""
