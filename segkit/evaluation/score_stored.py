"""Scores stored segmentations against references, without running a segmenter."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import PurePath
from typing import TypeAlias

from segkit.data.document import Document
from segkit.data.segmentation import Segmentation
from segkit.data.transcript import Transcript
from segkit.errors import InputError, OptionError
from segkit.evaluation.cases import Case, at_level, with_reference
from segkit.evaluation.scores import DocumentScores, Evaluation, Scores, build_metrics, distinct
from segkit.interfaces import Metric
from segkit.io.source import Source
from segkit.pipeline.choose_language import chosen_language, detect_language
from segkit.pipeline.result import Result
from segkit.pipeline.settings import Settings
from segkit.reading.meeting_ids import without_folder
from segkit.reading.read import Readable, as_source, iter_corpus

Named = tuple[str, Segmentation]
Hypothesis: TypeAlias = Readable | Result
Hypotheses: TypeAlias = (
    Hypothesis | Sequence[Hypothesis] | Mapping[str, Hypothesis | Sequence[Hypothesis]]
)


def score(transcripts: Iterable[Transcript], given: Hypotheses, settings: Settings) -> Evaluation:
    """Score results, or stored results, against the marked meetings. Each is one system."""
    systems = []
    if isinstance(given, Mapping):
        for label, parts in given.items():
            found = [_opened(part, settings.reference)[1] for part in _listed(parts)]
            systems.append((str(label), list(chain.from_iterable(found))))
    else:
        systems = [_opened(hypothesis, settings.reference) for hypothesis in _listed(given)]
    if not systems:
        raise OptionError("give at least one hypothesis to score")
    notes: list[str] = []
    meetings = list(transcripts)
    marked = list(with_reference(meetings, settings.reference, notes))
    language, metrics = chosen_language(settings.language), build_metrics(settings.metrics)
    cases = [
        Case(t.id, Document(t, language or detect_language(t)), t.references[settings.reference])
        for t in marked
    ]
    scores = []
    for label, (_, named) in zip(distinct(label for label, _ in systems), systems, strict=True):
        paired = zip(cases, _paired(meetings, marked, named, label), strict=True)
        scores.append(Scores(label, tuple(_scored(*pair, metrics, label) for pair in paired)))
        if extra := len(named) - len(cases):
            notes.append(f"{label}: left out {extra} segmentation(s) without a reference")
    baseline = Scores("none", tuple(case.scored(None, metrics) for case in cases))
    return Evaluation(tuple(scores), baseline, settings.reference, notes=tuple(notes))


def _listed(given: Hypothesis | Sequence[Hypothesis]) -> Sequence[Hypothesis]:
    return given if isinstance(given, Sequence) and not isinstance(given, str) else [given]


def _opened(hypothesis: Hypothesis, reference: str) -> tuple[str, list[Named]]:
    """A hypothesis's label and segmentations."""
    if isinstance(hypothesis, Result):
        made_by = hypothesis.config.get("segmenter", {"name": hypothesis.transcript.name})
        label = hypothesis.config.get("label") or made_by["name"]
        return label, [(hypothesis.transcript.id, at_level(hypothesis.segmentation, reference))]
    source = as_source(hypothesis)
    return source.name, read_hypotheses(source, reference)


def _scored(
    case: Case, hypothesis: Segmentation, metrics: Mapping[str, Metric], label: str
) -> DocumentScores:
    if hypothesis.size != len(case.document):
        raise InputError(
            f"{label}: {case.id!r} has {hypothesis.size} utterances, "
            f"but {len(case.document)} in the reference"
        )
    return case.scored(hypothesis, metrics)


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
    known = {spelling for t in meetings for spelling in (t.id, without_folder(t.id))}
    # A result in a folder keeps its input's suffix, as in monday.vtt.jsonl.
    names = [
        name if known & {name, without_folder(name)} else name.removesuffix(PurePath(name).suffix)
        for name, _ in hypotheses
    ]
    shared = {meeting.id for meeting in meetings}.intersection(names)

    def key(name: str) -> str:
        """The two sides may lie in folders of different names, which leaves the file's name."""
        return name if name in shared else without_folder(name)

    namesakes, found = defaultdict(list), defaultdict(list)
    for meeting in meetings:
        namesakes[key(meeting.id)].append(id(meeting))
    for name, (_, segmentation) in zip(names, hypotheses, strict=True):
        found[key(name)].append(segmentation)
    for meeting in marked:
        rivals, candidates = namesakes[key(meeting.id)], found[key(meeting.id)]
        if len(candidates) != len(rivals):
            raise InputError(
                f"{label}: has {len(candidates)} segmentation(s) of {meeting.id!r}, "
                f"not {len(rivals)}. Each hypothesis must cover every meeting, so give a folder "
                "of results, or narrow the reference with --meetings"
            )
        yield candidates[rivals.index(id(meeting))]
