"""Finds the lists that matter in a JSON document: the speech, who speaks when, and the names."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import segkit
from segkit_plugins.readers.json.fields import Said, kind_of, said
from segkit_plugins.readers.json.node import Node, shown
from segkit_plugins.readers.json.shapes import ORDINARY, Shape, at

_DEEPEST = 6
_SAMPLE = 20
_OPENING = 30
_ID_KEYS = ("speaker_id", "speakerId", "speaker", "id")
# These hold text, and often times, but not what was said.
_NOT_SPEECH = re.compile(
    "(?i)translat|summar|comment|chapter|highlight|entit|topic|action|ocr|keyword"
)


class _Candidate(NamedTuple):
    """A place with speech, and whether it is a list and has times, speakers and sentences."""

    node: Node
    text: str
    merit: tuple[bool, bool, bool, bool]


def speech_lists(root: Node, shape: Shape, notes: list[str]) -> list[Node]:
    """The lists of records that hold the speech: one, or one for each channel, or none."""
    for path in shape.records.split():
        if any(node.value for node in at(root, path)):
            return at(root, path)
    found = []
    for node in _places(root):
        records = _sample(node)
        is_timed = any(r.start is not None or r.end is not None or r.word_list for r in records)
        has_speakers = any(r.speaker for r in records)
        # Much JSON has a "value" or a "message", so unknown files must also say when or who.
        is_speech = shape is not ORDINARY or is_timed or (has_speakers and len(records) > 1)
        if (text := _text(node.value)) and (is_speech or any(r.node.get("text") for r in records)):
            merit = isinstance(node.value, list), is_timed, has_speakers, _is_prose(records)
            found.append(_Candidate(node, text, merit))
    if not found:
        return []
    # A file often has the same speech several times: whole, by turn and by word.
    most = max(len(one.text) for one in found)
    best = max((one for one in found if len(one.text) >= most / 2), key=lambda one: one.merit)
    others = [one for one in found if one is not best and one.merit[0] and any(one.merit[1:3])]
    read = _letters(best.text) if others else ""
    if lost := [one for one in others if _letters(one.text[:_OPENING]) not in read]:
        count = sum(len(one.text.split()) for one in lost)
        paths = shown([one.node.path for one in lost], 120)
        notes.append(f"read {best.node.path or 'the text'}, and left out {count} words in {paths}")
    return [best.node]


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text).lower()


def _places(node: Node, depth: int = 0) -> Iterator[Node]:
    """Every object and list of objects, except those inside a list of several."""
    if isinstance(node.value, dict) and node.value and all(map(str.isdigit, node.value)):
        node = node.holding(list(node.value.values()))  # pandas numbers its records.
    if isinstance(node.value, dict):
        yield node
        keys = (key for key in node.value if not _NOT_SPEECH.match(key))
        if isinstance(node.key, int):  # A record's words are read with the record.
            keys = (key for key in keys if kind_of(key) not in ("words", "best"))
        inner = [node[key] for key in keys if isinstance(node.value[key], dict | list)]
    elif isinstance(node.value, list) and node.value and isinstance(node.value[0], dict):
        yield node
        inner = list(node) if len(node.value) == 1 else []
    else:
        return
    for child in inner if depth < _DEEPEST else ():
        yield from _places(child, depth + 1)


def items(node: Node) -> Iterator[Node]:
    """The records of a list. An object alone is a list of one."""
    return iter([node] if isinstance(node.value, dict) else node)


def _sample(node: Node) -> list[Said]:
    records = []
    for item in islice(items(node), _SAMPLE):
        record = Said(item)
        with suppress(segkit.InputError):  # It is reported if this list is the one to be read.
            said(item, into=record)
        records.append(record)
    return records


def _text(value: object, depth: int = 0) -> str:
    """The speech in a record or a list of records."""
    if isinstance(value, list) and depth < _DEEPEST:
        return " ".join(_text(item, depth + 1) for item in value if isinstance(item, dict)).strip()
    texts = [""]
    for key, field in value.items() if isinstance(value, dict) else ():
        role = kind_of(key)
        if isinstance(field, str) and (role == "text" or key == "words"):
            texts.append(field.strip())
        elif role in ("words", "best") and isinstance(field, list) and depth and not any(texts):
            texts.append(_text(field[:1] if role == "best" else field, depth + 1))
    return max(texts, key=len)


def _is_prose(records: list[Said]) -> bool:
    return any(record.word_list or " " in (record.text or "").strip() for record in records)


def speaker_spans(root: Node, per_second: float | None) -> list[Said]:
    """Who speaks when, for a file that lists this apart from the words."""
    for node in _places(root):
        first = _sample(node)[0]
        is_span = first.speaker and first.start is not None and first.text is None
        if is_span and isinstance(node.value, list) and "speaker" in str(first.node.value).lower():
            return [said(item, per_second) for item in node]
    return []


def speaker_names(root: Node) -> dict[str | None, str]:
    """The name for each speaker's id, for a file that lists its speakers."""
    names: dict[str | None, str] = {}
    for node in _places(root):
        if isinstance(node.value, list) and node.key in ("speakers", "participants"):
            for item in (item for item in node if isinstance(item.value, dict)):
                label = next(filter(None, map(item.label, _ID_KEYS)), None)
                if label and (name := item.label("name") or said(item).speaker):
                    names[label] = name
    return names
