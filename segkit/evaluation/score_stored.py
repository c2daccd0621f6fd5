"""Scores stored segmentations against references, without running a segmenter."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath

from segkit.data.document import Document
from segkit.data.segmentation import Segmentation
from segkit.data.transcript import Transcript
from segkit.errors import InputError
from segkit.evaluation.cases import Case, at_level, with_reference
from segkit.evaluation.scores import Evaluation, Scores, build_metrics
from segkit.io.source import Source
from segkit.pipeline.choose_language import chosen_language, detect_language
from segkit.pipeline.result import Result
from segkit.pipeline.settings import Settings
from segkit.reading.read import Readable, as_source, iter_corpus

Named = tuple[str, Segmentation]


def score(
    transcripts: Iterable[Transcript], hypothesis: Readable | Result, settings: Settings
) -> Evaluation:
    """Score a result, or stored results, against the marked meetings."""
    if isinstance(hypothesis, Result):
        label = hypothesis.config["segmenter"]["name"]
        found = [(hypothesis.transcript.id, at_level(hypothesis.segmentation, settings.reference))]
    else:
        source = as_source(hypothesis)
        label, found = source.name, read_hypotheses(source, settings.reference)
    return compare(transcripts, found, settings, label)


def read_hypotheses(path: Readable, reference: str) -> list[Named]:
    """The segmentations in `segment --format json` output, or the marks of any transcripts."""
    source = as_source(path)
    found: list[Named] = []
    files = list(source.members.values())
    for file in files if files and all(f.suffix == ".json" for f in files) else [source]:
        if '"start_index"' in file.text:
            found += _results(file, reference)
        else:
            found += [(t.id, _marks(t, reference)) for t in iter_corpus(file)]
    return found


def _marks(transcript: Transcript, reference: str) -> Segmentation:
    whole = Segmentation.from_boundaries((), len(transcript))
    return at_level(transcript.references.get("top", whole), reference)


def _results(source: Source, reference: str) -> Iterable[Named]:
    decoder, text, position = json.JSONDecoder(), source.text.rstrip(), 0
    while position < len(text):
        try:
            start = text.index("{", position)
            result, position = decoder.raw_decode(text, start)
            segments = result["segments"]
            topics = {segment["start_index"]: "" for segment in segments}
            nested = {c["start_index"]: "" for s in segments for c in s.get("subsegments", ())}
            marks = Segmentation.from_marks(topics, segments[-1]["end_index"], nested)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            line = text.count("\n", 0, position + 1) + 1
            raise source.error("is not what `segment --format json` writes", line) from None
        yield str(result.get("id", source.stem)), at_level(marks, reference)


def compare(
    transcripts: Iterable[Transcript], hypotheses: Sequence[Named], settings: Settings, label: str
) -> Evaluation:
    """Score each marked meeting against the hypothesis of its id."""
    notes: list[str] = []
    meetings = list(transcripts)
    marked = list(with_reference(meetings, settings.reference, notes))
    paired = _paired(meetings, marked, hypotheses, label)
    language, metrics = chosen_language(settings.language), build_metrics(settings.metrics)
    rows = []
    for transcript, hypothesis in zip(marked, paired, strict=True):
        if hypothesis.size != len(transcript):
            raise InputError(
                f"{label}: {transcript.id!r} has {hypothesis.size} utterances, "
                f"but {len(transcript)} in the reference"
            )
        case = Case(
            transcript.id,
            Document(transcript, language or detect_language(transcript)),
            transcript.references[settings.reference],
        )
        rows.append((case.scored(None, metrics), case.scored(hypothesis, metrics)))
    if len(hypotheses) > len(rows):
        notes.append(f"left out {len(hypotheses) - len(rows)} segmentation(s) without a reference")
    baseline, scores = zip(*rows, strict=True)
    return Evaluation(
        (Scores(label, scores),), Scores("none", baseline), settings.reference, notes=tuple(notes)
    )


def _paired(
    meetings: Sequence[Transcript],
    marked: Sequence[Transcript],
    hypotheses: Sequence[Named],
    label: str,
) -> Iterator[Segmentation]:
    """Each marked meeting's hypothesis. Equal ids pair in order, and the only two always pair."""
    if len(marked) == len(hypotheses) == 1:
        yield hypotheses[0][1]
        return
    namesakes, found = defaultdict(list), defaultdict(list)
    for meeting in meetings:
        namesakes[meeting.id].append(id(meeting))
    for name, segmentation in hypotheses:
        # A result in a folder keeps its input's suffix, as in monday.vtt.jsonl.
        found[name if name in namesakes else PurePath(name).stem].append(segmentation)
    for meeting in marked:
        rivals, candidates = namesakes[meeting.id], found[meeting.id]
        if len(candidates) != len(rivals):
            raise InputError(
                f"{label}: has {len(candidates)} segmentation(s) of {meeting.id!r}, "
                f"not {len(rivals)}; narrow the reference with --meetings"
            )
        yield candidates[rivals.index(id(meeting))]
