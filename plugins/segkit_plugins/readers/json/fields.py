"""Reads one JSON record by the ordinary names of its fields, such as `startMs` or `speaker_id`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import lru_cache

import segkit
from segkit_plugins.readers.clock import CLOCK, Time, parse_time
from segkit_plugins.readers.json.node import Node, shown

# The names of each role, the preferred one first, in lower case and without separators.
_NAMES = {
    "text": "punctuatedword text transcript body content sentence utterance display displaytext "
    "spokentext transcription transcripttext word value caption speech message dialogue line",
    "speaker": "speakername speakerdisplayname speakerinfo speaker speakerlabel participantname "
    "participant displayname username who person author participantrole name role speakerid "
    "speakertag spk participantid user userid users speakers sender",
    "channel": "channellabel channel channelindex channeltag channelid mediachannel",
    "words": "displaywords words elements sentences segments utterances cues result",
    "best": "alternatives nbest instances",
    "topic": "topic",
    "subtopic": "subtopic",
}
_ROLES = {
    name: (role, rank) for role, names in _NAMES.items() for rank, name in enumerate(names.split())
}
_EDGES = {"start": "start", "begin": "start", "from": "start", "end": "end", "stop": "end"}
_EDGES |= {"to": "end", "duration": "duration", "dur": "duration"}
_TIME = r"time|stamps?|offsets?|ts|code|in|at|result|audio|relative|t"
_PER_SECOND = dict.fromkeys(("s", "sec", "secs", "seconds"), 1.0) | {"ticks": 1e7}
_PER_SECOND |= dict.fromkeys(("ms", "msec", "millis", "milliseconds"), 1000.0)
_TIME_KEY = re.compile(
    f"(?:{_TIME})*?({'|'.join(_EDGES)})?(?:ed)?(?:{_TIME})*({'|'.join(_PER_SECOND)})?"
)
_WHISPER_WORD = frozenset({"word", "start", "end", "speaker", "probability", "score"})
_RANGE = re.compile(rf"\[?({CLOCK}) ?(?:-+>?|–) ?({CLOCK})\]?")


@dataclass(slots=True)
class Said:
    """What a record says.

    `start` and `end` are in the file's unit until `settle` has run. `start_form` and `end_form`
    keep a time as it is written, unless it is a bare number.
    """

    node: Node
    text: str | None = None
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    channel: str | None = None
    word_list: Node | None = None
    words: Sequence[Said] = ()
    topic: str | None = None
    subtopic: str | None = None
    start_form: Time | None = None
    end_form: Time | None = None
    estimated: tuple[bool, bool] = (False, False)

    def note_time(self, edge: str, time: Time | None) -> None:
        """Keep a start or an end as it is written."""
        if time and edge == "start":
            self.start_form, self.start = time, time.amount
        elif time:
            self.end_form, self.end = time, time.amount

    def written(self, edge: str) -> Time | None:
        """The start or the end as it is written."""
        form, bare = (self.start_form, self.start) if edge == "start" else (self.end_form, self.end)
        return form or (None if bare is None else Time(bare, "number"))


@lru_cache(maxsize=4096)
def _role(key: str) -> tuple[str, int, float | None] | None:
    """A key's role, its rank among the keys of that role, and the units in a second if it says."""
    name = re.sub(r"[\s_()-]", "", key).lower()
    if name in _ROLES:
        return *_ROLES[name], None
    time = _TIME_KEY.fullmatch(name) if len(name) < 40 else None
    if time and (time[1] or re.search("time|offset|^ts?$", name)):
        # A key that names its edge, and then its unit, is the surest.
        rank = 2 * (not time[1]) + (not time[2])
        return _EDGES[time[1] or "start"], rank, _PER_SECOND.get(time[2])
    return (
        ("speaker", len(_ROLES), None) if re.fullmatch("speaker(?:no|num.*|index)", name) else None
    )


def kind_of(key: str) -> str | None:
    """What a key holds, such as "text", "start" or "speaker", if its name is an ordinary one."""
    return role[0] if (role := _role(key)) else None


@lru_cache(maxsize=1024)
def _plan(keys: tuple[str, ...]) -> list[tuple[str, str, float | None]]:
    """The keys that have a role, with that role and their unit, in order of preference."""
    known = sorted(
        ((role, key) for key in keys if (role := _role(key))),
        key=lambda pair: (pair[0][0] == "best", pair[0][0] == "duration", pair[0][1]),
    )
    return [(key, role, unit) for (role, _, unit), key in known]


def said(node: Node, per_second: float | None = None, into: Said | None = None) -> Said:
    """Read a record. `per_second` is the unit of a time whose key and value give none."""
    record, fields = into or Said(node), node.fields()
    for key, role, unit in _plan(tuple(fields)):
        value = fields[key]
        if value is None or value != value:  # pandas and aligners write NaN for a missing value.
            continue
        if role == "text":
            if record.text is None and not isinstance(value, (list, dict)):
                record.text = node.text(key)
        elif role in ("start", "end") and type(value) in (float, int) and not (unit or per_second):
            if getattr(record, role) is None:
                setattr(record, role, float(node.number(key)))
        elif key in ("from", "to") and not re.match(r"-?\d", str(value)):
            if key == "from":  # These are the sender and the receiver of a message.
                record.speaker = _label(node, key)
        elif role == "start" and isinstance(value, list) and value and isinstance(value[0], list):
            # IBM Watson lists each word with its start and end.
            listed = (word if isinstance(word, list) else () for word in value)
            words = [dict(zip(("word", "start", "end"), word, strict=False)) for word in listed]
            record.word_list = node[key].holding(words)
        elif role in ("start", "end"):
            if getattr(record, role) is None:
                # A key such as "time" may hold other things, unlike one that names its edge.
                is_vague = isinstance(value, str) and not re.search("(?i)start|begin|end", key)
                with suppress(segkit.InputError) if is_vague else nullcontext():
                    _read_time(record, role, node[key], unit or per_second)
        elif role == "duration":
            start = record.written("start") if record.end is None else None
            if start and (length := _time(node[key], unit or per_second)):
                end = round(start.amount + length.amount, 6)
                record.note_time("end", start._replace(amount=end))
        elif role == "best":
            if isinstance(value, list) and value:
                said(Node(value[0], node[key], 0), per_second, record)
        elif role == "words":
            if isinstance(value, str) and key == "words":
                record.text = record.text or node.text(key)
            elif isinstance(value, list) and value and record.word_list is None:
                record.word_list = node[key]
        elif getattr(record, role) is None:
            is_title = role.endswith("topic") and isinstance(value, str)
            setattr(record, role, node.text(key) if is_title else _label(node, key))
    return record


def said_with_words(node: Node, per_second: float | None = None) -> Said:
    """Read a record and the words that it lists."""
    record = said(node, per_second)
    if record.word_list:
        record.words = listed_words(record.word_list, per_second)
    return record


def listed_words(word_list: Node, per_second: float | None) -> list[Said]:
    """Read a list of words. An hour has ten thousand, so Whisper's own form takes a short cut."""
    # No error can arise in a word of that form, so it needs no node of its own.
    words, shared = [], word_list.holding({})
    for index, fields in enumerate(word_list.value):
        if type(fields) is not dict:
            continue
        text, start, end = fields.get("word"), fields.get("start"), fields.get("end")
        speaker = fields.get("speaker")
        is_usual = (
            type(start) is float
            and type(end) is float
            and type(text) is str
            and 0.0 <= start <= end < 1e6
            and text.isprintable()
            and (speaker is None or (type(speaker) is str and speaker.isidentifier()))
            and _WHISPER_WORD.issuperset(fields)
            and not per_second
        )
        if is_usual:
            words.append(Said(shared, text, start, end, speaker))
        else:
            words.append(said(Node(fields, word_list, index), per_second))
    return words


def _label(node: Node, key: str) -> str | None:
    """A name or a number, which may stand in an object of its own."""
    value = node.get(key)
    if isinstance(value, list) and value and not isinstance(value[0], list):
        return _label(node.holding({key: value[0]}), key)
    if isinstance(value, dict):
        return said(node[key]).speaker or node[key].label("label") or node[key].label("id")
    return None if isinstance(value, list | bool) else node.label(key)


def _read_time(record: Said, edge: str, node: Node, per_second: float | None) -> None:
    """Read one time, or both from a pair, a range such as `0:03-0:07`, or an object."""
    value = node.value
    if isinstance(value, str) and (both := _RANGE.fullmatch(value.strip())):
        node = node.holding(value := list(both.groups()))
    if isinstance(value, list):
        if len(value) != 2:
            raise node.error("is not a pair of times")
        for side, time in zip(("start", "end"), node, strict=True):
            record.note_time(side, _time(time, per_second))
    elif isinstance(value, dict) and value and not value.keys() & {"seconds", "nanos", "relative"}:
        said(node, per_second, record)
    else:
        record.note_time(edge, _time(node, per_second))


def _time(node: Node, per_second: float | None) -> Time | None:
    value = node.value
    if value is None or value == "" or value != value:
        return None
    if isinstance(value, dict):
        if "relative" in value:
            return _time(node["relative"], 1)
        whole, nanos = node.optional_number("seconds"), node.optional_number("nanos")
        return Time((whole or 0) + (nanos or 0) / 1e9, "seconds")
    if not isinstance(value, str):
        time = Time(node.as_number(), "number")
    else:
        try:
            time = parse_time(value)
        except ValueError:
            raise node.error(f"is not a number or a clock time: {shown(value)}") from None
    return (
        Time(time.amount / per_second, "seconds") if per_second and time.kind == "number" else time
    )
