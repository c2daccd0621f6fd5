"""QMSum (Zhong et al. 2021): one meeting in a JSON file, or one a line."""

import re
from collections.abc import Iterator
from typing import Any

import attrs

import segkit
from segkit_plugins.readers.json.node import as_text, shown
from segkit_plugins.readers.json.records import (
    LINES_SUFFIXES,
    first_record,
    opens_with_object,
    records,
)

_SIGNATURE = re.compile(r'"meeting_transcripts"\s*:')
# The meetings that QMSum took from AMI and ICSI spell out events that are not speech.
_EVENT = re.compile(r"\{(?:vocalsound|nonvocalsound|disfmarker|gap|pause|comment)\} ?")


@attrs.frozen
class Qmsum(segkit.CorpusReader):
    """Whole turns, with the reference `top`: the first turn and every span's start open a topic."""

    def recognises(self, source: segkit.Source) -> float:
        return opens_with_object(source) and bool(_SIGNATURE.search(source.text))

    def read(self, source: segkit.Source) -> Iterator[segkit.Transcript]:
        several = "\n" in source.text.strip() and first_record(source) is not None
        if several or source.suffix in LINES_SUFFIXES:
            for count, (line, meeting) in enumerate(records(source), 1):
                yield _transcript(meeting, f"{source.stem}-{count}", source, line)
        else:
            yield _transcript(source.json, source.stem, source)


def _transcript(
    meeting: Any, name: str, source: segkit.Source, line: int | None = None
) -> segkit.Transcript:
    try:
        turns = _listed(meeting, "meeting_transcripts")
        if not turns:
            raise segkit.InputError('holds no speech under "meeting_transcripts"')
        utterances = [_utterance(turn, index) for index, turn in enumerate(turns)]
        titles: dict[int, str] = {}
        for topic in _listed(meeting, "topic_list"):
            for span in _listed(topic, "relevant_text_span", required=True):
                title = as_text(topic.get("topic"), "topic") or ""
                titles.setdefault(_first_turn(span, len(turns)), title)
    except segkit.InputError as error:
        raise source.error(str(error), line) from None
    references = {"top": segkit.Segmentation.from_marks(titles, len(turns))} if titles else {}
    origin = f"{source.name}, line {line}" if line else source.name
    return segkit.Transcript(utterances, name, origin, references)


def _listed(record: Any, key: str, *, required: bool = False) -> list[Any]:
    if isinstance(record, dict):
        items = record.get(key)
        if isinstance(items, list) or (items is None and not required):
            return items or []
    raise segkit.InputError(f'expected an object with a list under "{key}", not {shown(record)}')


def _utterance(turn: Any, index: int) -> segkit.Utterance:
    text = as_text(turn.get("content"), "content") if isinstance(turn, dict) else None
    if text is None:
        raise segkit.InputError(f'turn {index} has no "content"')
    speaker = as_text(turn.get("speaker"), "speaker") or None
    return segkit.Utterance(_EVENT.sub("", text).strip(), speaker=speaker)


def _first_turn(span: Any, turns: int) -> int:
    first = str(span[0]).strip() if isinstance(span, list) and span else ""
    if not re.fullmatch(r"\d{1,9}", first) or int(first) >= turns:
        raise segkit.InputError(
            f"the topic span {shown(span)} does not start at a turn from 0 to {turns - 1}"
        )
    return int(first)
