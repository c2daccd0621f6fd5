"""YouTube's own caption formats, json3 and srv3."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import attrs

import segkit
from segkit_plugins.readers import names
from segkit_plugins.readers.json.node import Node, shown
from segkit_plugins.readers.json.reader import JsonRecords
from segkit_plugins.readers.json.records import opening
from segkit_plugins.readers.json.shapes import Shape
from segkit_plugins.readers.regroup import regroup
from segkit_plugins.readers.word_times import Hint, split_at_words
from segkit_plugins.readers.xml import parse_xml

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_TIMED_TEXT = re.compile(r"(?:<[?!][^<>]*+>\s*+)*+<timedtext\b")
_MILLISECONDS = re.compile(r"\s*-?\d{1,12}(?:\.\d+)?\s*")
_NEW_SPEAKER = ">>"


class _Line(NamedTuple):
    """A caption for as long as it shows, and the words in it that have a start."""

    shown: segkit.Utterance
    words: list[Hint]


@attrs.frozen
class Json3(JsonRecords):
    """Reads YouTube's json3 captions, which are events with timed words."""

    format = "json3"

    def speech(
        self, root: Node, shape: Shape, notes: list[str]
    ) -> tuple[list[segkit.Utterance], dict[str, segkit.Segmentation]]:
        events = (event for event in root.each("events") if event.get("segs") is not None)
        return _utterances(map(_event, events)), {}


def _event(event: Node) -> _Line:
    start, duration = event.number("tStartMs"), event.optional_number("dDurationMs")
    texts, words = [], list[Hint]()
    for seg in event["segs"]:
        texts.append(seg.text("utf8", ""))
        if (offset := seg.optional_number("tOffsetMs")) is not None or not words:
            words.append((texts[-1], (start + (offset or 0)) / 1000, None))
    end = None if duration is None else (start + duration) / 1000
    return _Line(segkit.Utterance("".join(texts), start / 1000, end), words)


@attrs.frozen
class Srv3(segkit.CorpusReader):
    """Captions as XML paragraphs with timed words; milliseconds."""

    def recognises(self, source: segkit.Source) -> float:
        return bool(_TIMED_TEXT.match(opening(source)))

    def read(self, source: segkit.Source) -> Iterable[segkit.Transcript]:
        # Recognising it has used up standard input, which `parse_xml` would read again.
        root = parse_xml(segkit.Source.from_bytes(source.data, source.name))
        if root.tag != "timedtext" or root.find("text") is not None:
            raise source.error('is not srv3, which is <timedtext format="3"> with <p> captions')
        lines = (_paragraph(source, paragraph) for paragraph in root.iter("p"))
        return [segkit.Transcript(_utterances(lines), source.stem, source.name)]


def _paragraph(source: segkit.Source, paragraph: Element) -> _Line:
    try:
        start, duration = _milliseconds(paragraph, "t"), _milliseconds(paragraph, "d")
        if start is None:
            raise segkit.InputError("<p> has no start time t")
        words: list[Hint] = []
        for child in paragraph.iter("s", "br"):
            if child.tag == "br":
                child.text = " "
            elif (offset := _milliseconds(child, "t")) is not None or not words:
                words.append((child.text or "", (start + (offset or 0)) / 1000, None))
        end = None if duration is None else (start + duration) / 1000
        return _Line(segkit.Utterance("".join(paragraph.itertext()), start / 1000, end), words)
    except segkit.InputError as error:
        raise source.error(str(error), paragraph.sourceline) from None


def _milliseconds(element: Element, key: str) -> float | None:
    value = element.get(key)
    if value is not None and not _MILLISECONDS.fullmatch(value):
        raise segkit.InputError(f"{key} of <{element.tag}> is not a number: {shown(value)}")
    return None if value is None else float(value)


def _utterances(captions: Iterable[_Line]) -> list[segkit.Utterance]:
    lines = [line for line in captions if line.shown.text.strip()]
    lines.sort(key=lambda line: line.shown.start or 0)
    # Captions that people wrote name their speakers as any subtitles do.
    labelled = names.split_speakers([" ".join(line.shown.text.split()) for line in lines])
    speakers = names.carried_forward(speaker for speaker, _ in labelled)
    pieces: list[segkit.Utterance] = []
    for index, (line, words) in enumerate(lines):
        following = lines[index + 1].shown.start if index + 1 < len(lines) else None
        # A line stays on show while the next is spoken, which is no overlap of speech.
        lingers = following is not None and (line.end is None or line.end > following)
        end = following if lingers else line.end
        whole = segkit.Utterance(labelled[index].text, line.start, end, speakers[index])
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
