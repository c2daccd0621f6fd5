"""The one reader of JSON documents, under the name of each tool whose output it reads."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from operator import attrgetter
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

import attrs

import segkit
from segkit_plugins.readers import precedence
from segkit_plugins.readers.json import search
from segkit_plugins.readers.json.fields import Said, kind_of, said, said_with_words
from segkit_plugins.readers.json.marks import opening_titles, references
from segkit_plugins.readers.json.node import Node, shown
from segkit_plugins.readers.json.records import LINES_SUFFIXES, first_record, is_json, opening
from segkit_plugins.readers.json.shapes import GENERAL, SHAPES, Shape, at, job_report, shape_of
from segkit_plugins.readers.json.times import settle
from segkit_plugins.readers.json.words import (
    speakers_at,
    turns_in,
    whole_words,
    without_repeats,
    words_within,
)
from segkit_plugins.readers.names import carried_forward, finished_transcript
from segkit_plugins.readers.word_times import (
    Turn,
    in_short_sentences,
    joined_unspaced,
    regroup_turns,
    turns_of,
)

# Records that average fewer bytes than this are words.
_WORD_BYTES = 12
_LINE_KEYS = frozenset({"start", "end", "speaker", "topic", "subtopic", "estimated"})
# Keys like these name neither a time nor a speaker, so ignoring them needs no note.
_HARMLESS = re.compile(
    r"(?i)^id$|uuid|index|seek|token|temperature|prob|conf|score|ratio|lang|locale|type|usage|"
    r"text|task|model|groq"
)
# So many records show which keys a file has.
_SAMPLE = 100

_claims: WeakKeyDictionary[segkit.Source, tuple[str, float]] = WeakKeyDictionary()


def claim(source: segkit.Source) -> tuple[str, float]:
    """The name of the reader for a JSON document, and how sure it is; 0 for any other file."""
    # Kept, since a file that fails to parse would otherwise be parsed again under every name.
    if source not in _claims:
        _claims[source] = _claim(source) if is_json(source) else ("", 0)
    return _claims[source]


def _claim(source: segkit.Source) -> tuple[str, float]:
    try:
        root = Node(source.json)
    except segkit.InputError:
        return ("whisper", precedence.SIGNATURE) if _refusal(source) else ("", 0)
    shape = shape_of(root.value)
    if not shape.is_loose and shape.reader != GENERAL:
        return shape.reader, precedence.SIGNATURE
    lists = search.speech_lists(_videos(root)[0], shape, [])
    if lists and lists[0] is root and isinstance(root.value, dict):
        if source.suffix in LINES_SUFFIXES or _LINE_KEYS & set(map(str.lower, root.value)):
            return "", 0  # It is a single line of JSON Lines.
    elif not lists and not (at(root, "error") and len(root.value) == 1):
        return "", 0
    return shape.reader, precedence.JSON_LINES


def _refusal(source: segkit.Source) -> str | None:
    """Why a file that looks like a transcript in JSON is none, if that is so."""
    if opening(source).startswith("```"):
        return "is JSON inside a Markdown code fence; remove the ``` lines"
    try:
        document: Any = source.json
    except segkit.InputError:
        document = first_record(source)
    if at(Node(document), "segments.0.start_index"):
        return (
            "is segkit's own --format json output, which holds topics and no utterances; "
            "give the transcript, or the output of --format jsonl"
        )
    return None


def _videos(root: Node) -> list[Node]:
    """Each recording in the file. youtube_transcript_api writes a list for each video."""
    return [video for video in root if video.value] if at(root, "0.0") else [root]


@attrs.frozen
class JsonRecords(segkit.CorpusReader):
    """Reads any JSON with a list of records whose fields have ordinary names."""

    format: ClassVar[str] = GENERAL

    def recognises(self, source: segkit.Source) -> float:
        name, sureness = claim(source)
        return sureness if name == self.format else 0

    def read(self, source: segkit.Source) -> Iterator[segkit.Transcript]:
        if cause := _refusal(source):
            raise source.error(cause)
        shape = shape_of(source.json)
        if shape.is_loose and self.format not in (shape.reader, GENERAL):
            shape = next(row for row in reversed(SHAPES) if row.reader == self.format)
        videos = _videos(Node(source.json))
        for number, video in enumerate(videos, 1):
            notes: list[str] = []
            try:
                utterances, marks = self.speech(video, shape, notes)
                if not utterances and (report := job_report(video)):
                    raise report
            except segkit.InputError as error:
                raise source.error(str(error)) from None
            name = source.stem if len(videos) == 1 else f"{source.stem}-{number}"
            yield finished_transcript(source, utterances, notes, marks, name)

    def speech(
        self, root: Node, shape: Shape, notes: list[str]
    ) -> tuple[list[segkit.Utterance], dict[str, segkit.Segmentation]]:
        """The regrouped speech and its references. What the user should know goes to `notes`."""
        lists = search.speech_lists(root, shape, notes)
        records = [record for node in lists for record in _records(node, shape)]
        records = [record for lane in _lanes(records) for record in without_repeats(lane)]
        if not records:
            return [], {}
        is_open = shape.reader in (GENERAL, "whisper")
        is_whole_text = _letters(root) == "".join("".join(r.text or "" for r in records).split())
        if is_open and not is_whole_text and _are_bare_words(records, root):
            records = _records(root, shape)
        _add_words(records, root, shape)
        _add_speakers(records, root, shape)
        if is_open:
            notes += _unread(records)
        # Hugging Face's chunks are in order, and so are records that add up to the whole text.
        in_order = shape.reader == "whisper" and (is_whole_text or bool(at(root, "chunks")))
        findings = [note for lane in _lanes(records) for note in settle(lane, shape.unit, in_order)]
        notes += findings[:1]
        return _regrouped(records, shape)


def _records(node: Node, shape: Shape) -> list[Said]:
    """The records of one list, each with its words and its channel."""
    records = [said_with_words(item, shape.per_second) for item in search.items(node)]
    if shape.is_loose and not node.parent and isinstance(node.value, dict):
        # A name or a date beside the whole text belongs to the file, and not to a speaker.
        records = [Said(node, records[0].text, words=records[0].words)]
    lane = node
    while lane.parent and lane.parent.key != "channels":
        lane = lane.parent
    channel = lane.parent and (lane.label("channel_label") or str(lane.key))
    for record in records:
        record.channel = channel or record.channel
        if record.text is None and not any(word.text for word in record.words):
            roles = set(map(kind_of, record.node.value))
            # A recogniser writes an empty list where it heard nothing.
            if record.word_list or not roles & {"best", "words"}:
                record.node.text("text")
    return records


def _add_words(records: Sequence[Said], root: Node, shape: Shape) -> None:
    """Hand each record its words, if the file lists them all beside the records."""
    holder = records[0].node.parent
    if holder and holder.key != "words" and not any(record.words for record in records):
        words = [said(word, shape.per_second) for word in at(root, "words.*")]
        for record, own in zip(records, words_within(records, words), strict=True):
            record.words = own


def _add_speakers(records: Sequence[Said], root: Node, shape: Shape) -> None:
    """Name each speaker, from a list of turns, a list of names or the channel if need be."""
    everything = _with_words(records)
    if not any(map(attrgetter("speaker"), everything)):
        if spans := search.speaker_spans(root, shape.per_second):
            parts = [part for record in records for part in record.words or [record]]
            for part, name in zip(parts, speakers_at([p.start for p in parts], spans), strict=True):
                part.speaker = name
    elif shape.speaker_holds:
        for record, name in zip(records, carried_forward(r.speaker for r in records), strict=True):
            record.speaker = name
    names: dict[str | None, str | None] = {**search.speaker_names(root), shape.nobody: None}
    for part in everything if len(names) > 1 or shape.nobody else ():
        part.speaker = names.get(part.speaker, part.speaker)
    if len({record.channel for record in records} - {None}) > 1:
        for record in (record for record in records if record.channel):
            channel = shape.channel.format(record.channel)
            if record.speaker and shape.speakers_by_channel:
                record.speaker = f"{channel} speaker {record.speaker}"
            elif not any(part.speaker for part in (record, *record.words)):
                record.speaker = channel


def _unread(records: Sequence[Said]) -> list[str]:
    """A note on the keys that may hold the times or the speakers, if those were not found."""
    parts = _with_words(records)
    lacking = {
        "times": all(part.start is None and part.end is None for part in parts),
        "speakers": not any(map(attrgetter("speaker"), parts)),
    }
    keys = {
        key
        for record in records[:_SAMPLE]
        for key, value in record.node.value.items()
        if value is not None and not _HARMLESS.search(key)
        if not kind_of(key) or (kind_of(key) == "start" and lacking["times"])
        if lacking["times"] or (lacking["speakers"] and type(value) in (str, int, dict, list))
    }
    what = " or ".join(kind for kind, is_lacking in lacking.items() if is_lacking)
    return [f"found no {what} among the key(s) {shown(sorted(keys), 120)}"] if keys else []


def _with_words(records: Sequence[Said]) -> list[Said]:
    return [*records, *chain.from_iterable(record.words for record in records)]


def _letters(root: Node) -> str:
    """The whole text that a file gives beside its records, without its spaces."""
    return "".join("".join(n.value for n in at(root, "text") if isinstance(n.value, str)).split())


def _are_bare_words(records: Sequence[Said], root: Node) -> bool:
    """Whether the records only say when each word of the whole text was spoken."""
    is_word_list = records[0].node.path == "words[0]" and not any(r.speaker for r in records)
    return is_word_list and 2 * len(_letters(root)) > sum(len(r.text or "") for r in records)


def _lanes(records: Sequence[Said]) -> list[list[Said]]:
    lanes = defaultdict(list)
    for record in records:
        lanes[record.channel].append(record)
    return list(lanes.values())


def _regrouped(
    records: Sequence[Said], shape: Shape
) -> tuple[list[segkit.Utterance], dict[str, segkit.Segmentation]]:
    """Regroup each stretch between two marks by itself, so that every mark opens an utterance."""
    titles = {i: r.topic for i, r in enumerate(records) if r.topic is not None}
    subtitles = {i: r.subtopic for i, r in enumerate(records) if r.subtopic is not None}
    marks = [opening_titles(titles, len(records))]
    marks.append(opening_titles(subtitles, len(records), marks[0]))
    turns = (i for i, r in enumerate(records, 1) if r.node.value.get("speaker_turn_next"))
    utterances: list[segkit.Utterance] = []
    opener = {}
    for low, high in pairwise(sorted({0, *marks[0], *marks[1], *turns, len(records)})):
        opener[low] = len(utterances)
        utterances += regroup_turns(_turns(records[low:high], shape))
    size = len(utterances)
    topics, subtopics = ({opener[i]: t for i, t in m.items() if opener[i] < size} for m in marks)
    return utterances, references(topics, subtopics, size)


def _turns(records: Sequence[Said], shape: Shape) -> list[Turn]:
    size = sum(len((record.text or "").encode()) for record in records)
    if size < _WORD_BYTES * len(records) and not any(record.words for record in records):
        lanes = (whole_words(lane, shape.tokens) for lane in _lanes(records))
        return turns_of(map(joined_unspaced, lanes))
    short = [False] * len(records)
    if any(record.words for record in records):
        short = in_short_sentences([" ".join((record.text or "").split()) for record in records])
    return [turn for pair in zip(records, short, strict=True) for turn in turns_in(*pair)]
