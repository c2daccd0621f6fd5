"""QMSum (Zhong et al. 2021): one meeting in a JSON file, or one a line."""

import re
from collections.abc import Iterator

import attrs

import segkit
from segkit_plugins.readers import precedence
from segkit_plugins.readers.json.marks import references
from segkit_plugins.readers.json.node import Node, shown
from segkit_plugins.readers.json.records import (
    LINES_SUFFIXES,
    first_record,
    opening,
    records,
)

_SIGNATURE = re.compile(r'"meeting_transcripts"\s*:')
# The meetings that QMSum took from AMI and ICSI spell out events that are not speech.
_EVENT = re.compile(r"\{(?:vocalsound|nonvocalsound|disfmarker|gap|pause|comment)\} ?")


@attrs.frozen
class Qmsum(segkit.CorpusReader):
    """Reads QMSum's turns. The first turn and the start of each span open a topic in `top`."""

    def recognises(self, source: segkit.Source) -> float:
        is_qmsum = opening(source).startswith("{") and _SIGNATURE.search(source.text)
        return precedence.SIGNATURE if is_qmsum else 0

    def read(self, source: segkit.Source) -> Iterator[segkit.Transcript]:
        several = "\n" in source.text.strip() and first_record(source) is not None
        if several or source.suffix in LINES_SUFFIXES:
            for count, (line, meeting) in enumerate(records(source), 1):
                yield _transcript(Node(meeting), f"{source.stem}-{count}", source, line)
        else:
            yield _transcript(Node(source.json), source.stem, source)


def _transcript(
    meeting: Node, name: str, source: segkit.Source, line: int | None = None
) -> segkit.Transcript:
    try:
        turns = [
            segkit.Utterance(
                _EVENT.sub("", turn.text("content")).strip(),
                speaker=turn.text("speaker", "") or None,
            )
            for turn in meeting.each("meeting_transcripts")
        ]
        if not turns:
            raise segkit.InputError('holds no speech under "meeting_transcripts"')
        titles: dict[int, str] = {}
        for topic in meeting.each("topic_list"):
            for span in topic["relevant_text_span"]:
                titles.setdefault(_first_turn(span, len(turns)), topic.text("topic", ""))
    except segkit.InputError as error:
        raise source.error(str(error), line) from None
    origin = f"{source.name}, line {line}" if line else source.name
    return segkit.Transcript(turns, name, origin, references(titles, {}, len(turns)))


def _first_turn(span: Node, turns: int) -> int:
    first = str(span.value[0]).strip() if isinstance(span.value, list) and span.value else ""
    if not re.fullmatch(r"\d{1,9}", first) or int(first) >= turns:
        raise span.error(f"does not start at a turn from 0 to {turns - 1}: {shown(span.value)}")
    return int(first)
