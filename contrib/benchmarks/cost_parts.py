"""The time of every feature, metric, titler and writer, on an hour and on a hundred."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import segkit
from samples import as_zoom, hours_of
from segkit.registry.registry import registry


def _read(data: bytes, name: str) -> segkit.Transcript:
    return segkit.read(segkit.Source.from_bytes(data, name))


def _jobs(meeting: segkit.Transcript) -> Iterator[tuple[str, Callable[[], object]]]:
    for name, text in (("vtt", as_zoom(meeting)), ("jsonl", segkit.to_jsonl(meeting))):
        yield f"reader `{name}`", partial(_read, text.encode(), f"meeting.{name}")
    result = segkit.segment(meeting, min_length="20s")
    document, marks = result.document, result.segmentation
    for entry in registry().entries():
        label = f"{entry.kind} `{entry.name}`"
        if entry.kind == "feature":
            yield label, partial(segkit.build(segkit.Feature, entry.name).columns, document)
        elif entry.kind == "metric":
            yield (
                label,
                partial(segkit.build(segkit.Metric, entry.name).score, marks, marks, document),
            )
        elif entry.kind == "titler":
            yield label, partial(segkit.build(segkit.Titler, entry.name).title, document, marks)
        elif entry.kind == "writer" and entry.name != "youtube":  # It refuses so many chapters.
            yield label, partial(segkit.write, result, entry.name)


def _milliseconds(job: Callable[[], object]) -> str:
    job()
    started = time.perf_counter()
    job()
    return f"{1000 * (time.perf_counter() - started):,.1f}"


def tables(corpora: Path) -> Iterator[tuple[str, list[list[str]]]]:
    """Time each component within this process, in milliseconds."""
    short, long = (
        {label: _milliseconds(job) for label, job in _jobs(hours_of(corpora, hours))}
        for hours in (1, 100)
    )
    yield (
        "Parts, in milliseconds",
        [["part", "1 h", "100 h"], *([label, short[label], long[label]] for label in short)],
    )
