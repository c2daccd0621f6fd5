"""The Python entry points. Each mirrors a command, and takes that command's options."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeAlias, TypeVar

import attrs

from segkit.batch.outcome import Outcome
from segkit.batch.run import outcomes
from segkit.data.model import Model
from segkit.data.transcript import Transcript
from segkit.errors import unknown
from segkit.evaluation import evaluate as evaluating
from segkit.evaluation import score_stored
from segkit.evaluation import train as training
from segkit.evaluation.scores import Evaluation
from segkit.io.safe_write import check_target
from segkit.io.source import Source
from segkit.pipeline.build import only_pipeline
from segkit.pipeline.own_topics import own_topics
from segkit.pipeline.result import Result
from segkit.pipeline.settings import Settings, option_name, options_for
from segkit.reading.in_memory import meetings_in
from segkit.reading.read import Meeting, Readable, read

Corpus: TypeAlias = Meeting | Iterable[Meeting]
P = ParamSpec("P")
Answer = TypeVar("Answer")

_ONE_INPUT = (str, os.PathLike, Source)
# A function that returns its result has no use for these.
_WRITING = ("format", "output", "force")


def _with_options(
    command: str, without: Sequence[str] = ()
) -> Callable[[Callable[P, Answer]], Callable[P, Answer]]:
    """Make `**options` the command's options: shown by `help`, and refused if unknown."""
    declared = {name: o for name, o in options_for(command).items() if name not in without}

    def decorate(function: Callable[P, Answer]) -> Callable[P, Answer]:
        signature = inspect.signature(function)
        *own, _ = signature.parameters.values()

        @wraps(function)
        def checked(*arguments: P.args, **keywords: P.kwargs) -> Answer:
            for key in keywords:
                if key not in signature.parameters and option_name(key) not in declared:
                    raise unknown("option", key, declared)
            return function(*arguments, **keywords)

        only = inspect.Parameter.KEYWORD_ONLY
        added = [inspect.Parameter(name, only, default=None) for name in declared]
        checked.__signature__ = signature.replace(parameters=own + added)  # type: ignore[attr-defined]
        lines = "".join(f"\n    {name}: {option.help}" for name, option in declared.items())
        checked.__doc__ = f"{inspect.getdoc(function)}\n\nOptions:{lines}"
        return checked

    return decorate


@_with_options("segment", without=(*_WRITING, "jobs", "scheduler"))
def segment(meeting: Meeting, **options: Any) -> Result:
    """Split one meeting into titled topics.

    The meeting is a path, a transcript, a DataFrame, a list of dicts or of strings, or a result of
    Whisper or faster-whisper. An option that names a component takes a spec such as
    `"dns:omega=7"`, or an instance.
    """
    settings = Settings.of(options)
    pipeline = only_pipeline(settings)
    if isinstance(meeting, _ONE_INPUT):
        transcript = settings.read_one(meeting)
    else:
        # A config file's choice of reader and meetings is meant for files.
        choice = {key: getattr(settings, key) for key in ("reader", "meetings") if options.get(key)}
        transcript = read(meeting, **choice, hints=settings.hints)
    return pipeline.with_agenda(pipeline.own_agenda(transcript.source)).run(transcript)


@_with_options("segment")
def segment_all(
    inputs: str | os.PathLike[str] | Sequence[str | os.PathLike[str]], **options: Any
) -> list[Outcome]:
    """Segment files, folders, zips and patterns as the command does. A bad file stops nothing.

    Without `output`, each outcome holds its result.
    """
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    return list(outcomes(paths, Settings.of(options)))


@_with_options("convert", without=_WRITING)
def load(path: Meeting, **options: Any) -> Result:
    """The topics that a file already has, such as corrected JSON Lines, without segmenting it.

    Titles and summaries stay as they are. Name a `titler` to fill in the titles that are empty.
    """
    settings = Settings.of(options)
    return own_topics(settings.read_one(path), settings)


@_with_options("train")
def train(corpus: Corpus, **options: Any) -> Model:
    """Fit a trainable segmenter on the topic marks of some paths or transcripts.

    Pass the result to the other functions as `model`. With `output`, it is also saved.
    """
    settings = Settings.of(options)
    items = _items(corpus, settings)
    if settings.output:
        paths = (item for item in items if isinstance(item, str | os.PathLike))
        check_target(Path(settings.output), force=settings.force, inputs=[*paths, *settings.files])
    model = training.train(settings.read(items), settings, [])
    if settings.output:
        model.save(settings.output, force=settings.force)
    return model


@_with_options("evaluate", without=_WRITING)
def evaluate(corpus: Corpus, **options: Any) -> Evaluation:
    """Segment some paths or transcripts, and score the results against their topic marks.

    `segmenter` may be a list, and `sweep` a mapping from keys to their values.
    F1 and the number of boundaries are always among the metrics.
    """
    settings = Settings.of(options)
    return evaluating.evaluate(settings.read(_items(corpus, settings)), settings)


@_with_options("score", without=_WRITING)
def score(marked: Corpus, hypothesis: score_stored.Hypotheses, **options: Any) -> Evaluation:
    """Score a result, or a file or folder of results or marked transcripts, against `marked`.

    To compare systems, give a list of these, or a mapping from each system's label to its results.
    Meetings are paired by id, unless each side has only one.
    """
    settings = Settings.of(options)
    return score_stored.score(settings.read(_items(marked, settings)), hypothesis, settings)


def _items(corpus: Corpus, settings: Settings) -> list[Readable | Transcript]:
    """Paths and transcripts. Other data is read now, and numbered since it has no name."""
    return [
        item
        if isinstance(item, (*_ONE_INPUT, Transcript))
        else attrs.evolve(read(item, reader=settings.reader), id=f"transcript-{number}")
        for number, item in enumerate(meetings_in(corpus), 1)
    ]
