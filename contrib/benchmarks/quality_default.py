"""Scores the default on other forms of transcript, confidence, sub-topics and single topics."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import attrs
import numpy as np
from quality_boundaries import cell
from sets import AMI, GALLEY, NAMES, scored, validation

import segkit
from segkit_plugins.segmenters.crf.training import transforms

Table = tuple[str, list[list[str]]]
ENGLISH = segkit.build(segkit.Language, "en")


def tables(corpora: Path) -> Iterator[Table]:
    """All four tables."""
    yield from (table(corpora) for table in (_cuts, _reliability, _subtopics, _single_topics))


def _cuts(corpora: Path) -> Table:
    forms = {
        "as transcribed": lambda marked: marked,
        "seven-word captions, lower case, no punctuation or speakers": transforms.as_captions,
        "the same without times": lambda m: transforms.without(
            transforms.as_captions(m), times=True
        ),
        "sentences without hesitations": lambda m: transforms.as_sentences(transforms.tidied(m)),
    }
    rows = [["form", "Pk / WindowDiff / F1 (boundaries)"]]
    given = [
        transforms.Marked(segkit.Document(t, ENGLISH), t.references["top"])
        for t in scored(corpora, AMI)
    ]
    for label, recut in forms.items():
        meetings = [
            segkit.Transcript(m.document.utterances, references={"top": m.reference})
            for m in map(recut, given)
        ]
        rows.append([label, cell(segkit.evaluate(meetings).summary)])
    return "AMI validation in other forms", rows


def _reliability(corpora: Path) -> Table:
    precision, found = segkit.build(segkit.Metric, "precision"), []
    for meeting in (meeting for name in NAMES for meeting in scored(corpora, name)):
        result = segkit.segment(meeting, titler="none")
        for topic in result.segments[1:]:
            alone = segkit.Segmentation.from_boundaries([topic.start_index], len(meeting))
            found.append(
                (
                    topic.confidence,
                    precision.score(meeting.references["top"], alone, result.document),
                )
            )
    stated, right = np.transpose(found)
    rows = [["confidence", "boundaries", "mean confidence", "fraction correct"]]
    for low, high in pairwise((0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 1)):
        inside = (stated > low) & (stated <= high)
        rows.append(
            [
                f"{low} to {high}",
                str(inside.sum()),
                f"{stated[inside].mean():.2f}",
                f"{right[inside].mean():.2f}",
            ]
        )
    return "Confidence, on all the sets", rows


def _subtopics(corpora: Path) -> Table:
    rows = [["set", "`--depth 2`", "the same topics, split evenly", "`none`"]]
    for name in (GALLEY, AMI):
        ours, even = [], []
        for meeting in validation(corpora, name):
            result = segkit.segment(meeting, depth=2, titler="none")
            starts = [
                start
                for topic in result.segments
                for start in np.linspace(
                    topic.start_index,
                    topic.end_index,
                    max(1, len(topic.subsegments)),
                    endpoint=False,
                    dtype=int,
                )
            ]
            spaced = attrs.evolve(
                result, segmentation=segkit.Segmentation.from_boundaries(starts[1:], len(meeting))
            )
            ours.append(segkit.score(meeting, result, reference="all"))
            even.append(segkit.score(meeting, spaced, reference="all").summary)
        columns = ([one.summary for one in ours], even, [one.baseline.summary for one in ours])
        rows.append(
            [name, *(cell({key: np.mean([s[key] for s in c]) for key in c[0]}) for c in columns)]
        )
    return "Topics and sub-topics, against the reference `all`", rows


def _single_topics(corpora: Path) -> Table:
    rows = [["words", "topics", "left whole"]]
    found = []
    for name in NAMES:
        for meeting in validation(corpora, name):
            for leaf in meeting.references["all"].segments:
                result = segkit.segment(
                    meeting.utterances[leaf.start_index : leaf.end_index], titler="none"
                )
                found.append((result.document.size.words, not result.boundaries))
    words, whole = np.transpose(found)
    for low, high in pairwise((100, 500, 1000, 2000, 20_000)):
        inside = (words >= low) & (words < high)
        rows.append([f"{low:,} to {high:,}", str(inside.sum()), f"{whole[inside].mean():.2f}"])
    return "Marked topics without sub-topics, each as a transcript of its own", rows
