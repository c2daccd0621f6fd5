"""The readers of YouTube's own caption formats: json3, and the XML formats srv1 and srv3."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence

import attrs

import segkit
from segkit_plugins.readers import names, precedence, timing
from segkit_plugins.readers.json.node import Node, shown
from segkit_plugins.readers.json.reader import JsonRecords
from segkit_plugins.readers.json.shapes import Shape
from segkit_plugins.readers.regroup import regroup
from segkit_plugins.readers.word_times import split_at_words
from segkit_plugins.readers.xml import Element, parse_xml, root_name

_NUMBER = re.compile(r"\s*-?\d{1,13}(?:\.\d+)?\s*")
_NEW_SPEAKER = ">>"

# A caption for as long as it shows, and each word in it that has a start.
_Caption = tuple[timing.Row, list[tuple[str, float]]]


@attrs.frozen
class Json3(JsonRecords):
    """Reads YouTube's json3 captions, which are events with timed words."""

    format = "json3"

    def speech(
        self, root: Node, shape: Shape, notes: list[str]
    ) -> tuple[list[segkit.Utterance], dict[str, segkit.Segmentation]]:
        events = (event for event in root.each("events") if event.get("segs") is not None)
        return _utterances(list(map(_event, events)), "ms", notes), {}


def _event(event: Node) -> _Caption:
    start, duration = event.number("tStartMs"), event.optional_number("dDurationMs")
    texts, words = [], list[tuple[str, float]]()
    for seg in event["segs"]:
        texts.append(seg.text("utf8", ""))
        if (offset := seg.optional_number("tOffsetMs")) is not None or not words:
            words.append((texts[-1], start + (offset or 0)))
    return timing.Row("".join(texts), start, None if duration is None else start + duration), words


@attrs.frozen
class Srv3(segkit.CorpusReader):
    """Reads YouTube's XML captions, in the formats srv3 and srv1."""

    def recognises(self, source: segkit.Source) -> float:
        root = root_name(source)
        is_srv1 = root == "transcript" and re.search(r"<text [^<>]*start=", source.text[:4096])
        return precedence.SIGNATURE * bool(is_srv1 or root == "timedtext")

    def read(self, source: segkit.Source) -> Iterable[segkit.Transcript]:
        root = parse_xml(source, decoded=True)
        if root.tag not in ("timedtext", "transcript"):
            raise source.error("is not YouTube's XML, which opens with <timedtext> or <transcript>")
        unit, keys = ("ms", ("t", "d")) if root.tag == "timedtext" else ("s", ("start", "dur"))
        captions = [_paragraph(source, element, *keys) for element in root.iter("p", "text")]
        notes: list[str] = []
        utterances = _utterances(captions, unit, notes)
        return [names.finished_transcript(source, utterances, notes)]


def _paragraph(
    source: segkit.Source, caption: Element, start_key: str, length_key: str
) -> _Caption:
    def number(element: Element, key: str) -> float | None:
        if (value := element.get(key)) is not None and not _NUMBER.fullmatch(value):
            cause = f"{key} of <{element.tag}> is not a number: {shown(value)}"
            raise source.error(cause, caption.sourceline)
        return None if value is None else float(value)

    start, duration = number(caption, start_key), number(caption, length_key)
    if start is None:
        raise source.error(f"<{caption.tag}> has no start time {start_key}", caption.sourceline)
    words: list[tuple[str, float]] = []
    for child in caption.iter("s", "br"):
        if child.tag == "br":
            child.text = " "
        elif (offset := number(child, "t")) is not None or not words:
            words.append((child.text or "", start + (offset or 0)))
    text = "".join(caption.itertext())
    if caption.tag == "text":
        # The older formats escape their text twice, and colour it with tags.
        text = html.unescape(re.sub(r"<font [^<>]*+>|</font>", "", text))
    return timing.Row(text, start, None if duration is None else round(start + duration, 6)), words


def _utterances(
    captions: Sequence[_Caption], unit: str, notes: list[str]
) -> list[segkit.Utterance]:
    captions = [caption for caption in captions if caption[0].text.strip()]
    timed = timing.read_times([row for row, _ in captions], unit=unit)
    notes += timed.notes
    order = sorted(range(len(captions)), key=lambda index: timed.pieces[index].start or 0)
    lines = [timed.pieces[index] for index in order]
    # Captions that people wrote name their speakers as any subtitles do.
    labelled = names.split_speakers([" ".join(line.text.split()) for line in lines])
    speakers = names.carried_forward(speaker for speaker, _ in labelled)
    pieces: list[segkit.Utterance] = []
    for place, (index, line) in enumerate(zip(order, lines, strict=True)):
        following = lines[place + 1].start if place + 1 < len(lines) else None
        # A line stays on show while the next is spoken, which is no overlap of speech.
        lingers = following is not None and (line.end is None or line.end > following)
        end = following if lingers else line.end
        whole = segkit.Utterance(labelled[place].text, line.start, end, speakers[place])
        words = [(word, timed.within(index, start), None) for word, start in captions[index][1]]
        if whole.text:
            pieces += _with_ends(split_at_words(whole, words), lingers)
    breaks = [index for index, piece in enumerate(pieces) if piece.text.startswith(_NEW_SPEAKER)]
    return regroup(pieces, breaks).utterances


def _with_ends(words: list[segkit.Utterance], lingers: bool) -> Iterator[segkit.Utterance]:
    """Words have no end of their own, so each is given the next one's start, as an estimate."""
    ends = [*(word.start for word in words[1:]), words[-1].end]
    for word, end in zip(words, ends, strict=True):
        estimated = end is not None and (lingers or word is not words[-1])
        yield segkit.Utterance(word.text, word.start, end, word.speaker, False, estimated)
