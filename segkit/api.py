"""The Python entry points. Each mirrors a command, and takes that command's options."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeAlias, Unpack

from segkit import comparison, evaluation, training
from segkit.assembly import only_pipeline
from segkit.batch.outcome import Outcome
from segkit.batch.run import outcomes
from segkit.cases import at_level
from segkit.errors import OptionError
from segkit.model import Model
from segkit.output import check_target
from segkit.reading import Readable, as_source, iter_corpus, read
from segkit.result import Result
from segkit.scores import Evaluation
from segkit.settings import ComponentOptions, Settings, Specs, check_keywords
from segkit.source import Source
from segkit.specs import Spec
from segkit.transcript import Transcript, Utterance

Corpus: TypeAlias = Readable | Transcript | Iterable[Readable | Transcript]
_ONE_INPUT = (str, os.PathLike, Source)
_SCORING = ("reader", "language", "meetings", "plugin", "config")
_TRAINING = (*_SCORING, "segmenter", "model", "priors", "features", "seed")


def segment(
    meeting: Readable | Transcript | Iterable[str | Utterance], **options: Unpack[ComponentOptions]
) -> Result:
    """Split one meeting into titled topics.

    Args:
        meeting: A path, a transcript, or its utterances (plain strings will do).
        **options: `segmenter`, `model`, `priors`, `features`, `topics`, `min_length`,
            `max_length`, `reader`, `language`, `titler`, `meetings`, `seed` and `config`, as on
            the command line. A component is a spec such as `"dns:omega=7"`, or an instance.
    """
    check_keywords(options)
    settings = Settings.of(options)
    pipeline = only_pipeline(settings)
    if isinstance(meeting, _ONE_INPUT):
        meeting = read(meeting, reader=settings.reader, meetings=settings.meetings)
    elif options.get("reader") or options.get("meetings"):
        raise OptionError("reader and meetings apply only to a file")
    return pipeline.run(meeting if isinstance(meeting, Transcript) else Transcript(meeting))


def train(
    corpus: Corpus,
    *,
    reference: str | None = None,
    output: str | os.PathLike[str] | None = None,
    force: bool | None = None,
    **options: Unpack[ComponentOptions],
) -> Model:
    """Fit a trainable segmenter on a corpus's topic marks. Pass the result as `model=`.

    Args:
        corpus: Paths or transcripts.
        reference: The marks to learn from; `top` by default.
        output: Also save the model there.
        force: Replace an existing `output`.
        **options: As for `segment`, but for the count, the lengths, `depth` and `titler`.
    """
    check_keywords(options, _TRAINING)
    settings = Settings.of({**options, "reference": reference, "output": output, "force": force})
    items = _items(corpus)
    if settings.output:
        paths = (item for item in items if isinstance(item, str | os.PathLike))
        check_target(Path(settings.output), force=settings.force, inputs=[*paths, *settings.files])
    model = training.train(transcripts_of(items, settings), settings, [])
    if settings.output:
        model.save(settings.output, force=settings.force)
    return model


def evaluate(
    corpus: Corpus,
    *,
    reference: str | None = None,
    metrics: Specs | None = None,
    joined: bool | None = None,
    folds: int | None = None,
    allow_seen: bool | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    **options: Unpack[ComponentOptions],
) -> Evaluation:
    """Segment a corpus and score the result against its topic marks.

    Args:
        corpus: Paths or transcripts.
        reference: The marks to score against; `top` by default.
        metrics: Specs or instances. F1 and the number of boundaries are always added.
        joined: Segment and score the meetings as one sequence.
        folds: Cross-validate trainable segmenters over this many groups of meetings.
        allow_seen: Score a model even on meetings that it was trained on.
        jobs: The number of processes; 0 for one a core.
        scheduler: The address of a Dask scheduler to run on.
        **options: As for `segment`. `segmenter` may be a list, and `topics="reference"` gives
            each meeting's own count.
    """
    check_keywords(options)
    settings = Settings.of(
        {
            **options,
            "reference": reference,
            "metrics": metrics,
            "joined": joined,
            "folds": folds,
            "allow_seen": allow_seen,
            "jobs": jobs,
            "scheduler": scheduler,
        }
    )
    return evaluation.evaluate(transcripts_of(corpus, settings), settings)


def score(
    marked: Corpus,
    hypothesis: Readable | Result,
    *,
    reference: str | None = None,
    metrics: Specs | None = None,
    **options: Any,
) -> Evaluation:
    """Score a result, or a file or folder of results or marked transcripts, against `marked`.

    Args:
        marked: Paths or transcripts with topic marks.
        hypothesis: Paired with them by id, unless each side has one meeting.
        reference: The marks to score against; `top` by default.
        metrics: As for `evaluate`.
        **options: `reader`, `language`, `meetings`, `plugin` and `config`.
    """
    check_keywords(options, _SCORING)
    settings = Settings.of({**options, "reference": reference, "metrics": metrics})
    return score_with(settings, marked, hypothesis)


def score_with(settings: Settings, marked: Corpus, hypothesis: Readable | Result) -> Evaluation:
    """`score`, with settings that are already resolved."""
    if isinstance(hypothesis, Result):
        label = hypothesis.config["segmenter"]["name"]
        found = [
            (
                hypothesis.transcript.id,
                at_level(hypothesis.segmentation, settings.reference),
            )
        ]
    else:
        source = as_source(hypothesis)
        label, found = source.name, comparison.read_hypotheses(source, settings.reference)
    return comparison.compare(transcripts_of(marked, settings), found, settings, label)


def segment_all(
    inputs: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
    *,
    format: Spec | None = None,
    output: str | os.PathLike[str] | None = None,
    force: bool | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    **options: Unpack[ComponentOptions],
) -> list[Outcome]:
    """Segment files, folders, zips and patterns as the command does. A bad file stops nothing."""
    given = {
        "format": format,
        "output": output,
        "force": force,
        "jobs": jobs,
        "scheduler": scheduler,
    }
    check_keywords(options)
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    return list(outcomes(paths, Settings.of({**options, **given})))


def transcripts_of(corpus: Corpus, settings: Settings) -> Iterator[Transcript]:
    """The selected meetings of a mix of paths and transcripts, one at a time."""
    return iter_corpus(*_items(corpus), reader=settings.reader, meetings=settings.meetings)


def _items(corpus: Corpus) -> list[Readable | Transcript]:
    return [corpus] if isinstance(corpus, (*_ONE_INPUT, Transcript)) else list(corpus)
