"""Split meeting transcripts into topics. Everything public is importable from here."""

import sys

# `python -m segkit` puts the working folder first on the path, where a stray numpy.py would be
# run. This comes before every other import, which `__main__` is too late for.
if (
    sys.argv[:1] == ["-m"]
    and sys.orig_argv[-len(sys.argv)] in ("segkit", "-msegkit")
    and not sys.flags.safe_path
):
    del sys.path[0]

from importlib import import_module
from typing import TYPE_CHECKING, Any

from segkit.data.hints import Hints
from segkit.data.jsonl import to_jsonl
from segkit.data.length import Length, Size, Unit
from segkit.data.model import Model
from segkit.data.segmentation import Segment, Segmentation
from segkit.data.segmenter_options import Options
from segkit.data.spoken import Mention, find_terms, term_parts
from segkit.data.transcript import Transcript, Utterance
from segkit.errors import InputError, NotATranscript, OptionError, PluginError, SegkitError
from segkit.hookspecs import Register, hookimpl
from segkit.interfaces import (
    BoundaryPrior,
    Component,
    CorpusReader,
    Feature,
    FeatureLikelihood,
    Language,
    Metric,
    Segmenter,
    Titler,
    TrainableSegmenter,
    Writer,
    parameter,
)
from segkit.io.display import clock, csv_table, json_line, printable, table
from segkit.io.progress import progress
from segkit.io.source import Source
from segkit.pipeline.result import Result, Topic, write
from segkit.pipeline.system import System
from segkit.reading.read import iter_corpus, read, read_corpus, read_text
from segkit.registry.blame import blame
from segkit.registry.local import register
from segkit.registry.registry import name_of
from segkit.registry.specs import build, describe
from segkit.version import __version__

if TYPE_CHECKING:
    from segkit.api import evaluate, load, score, segment, segment_all, train
    from segkit.batch.outcome import Outcome
    from segkit.data.agenda import AgendaItem
    from segkit.data.arrays import Bools, Floats, Ints
    from segkit.data.columns import Bags, Columns
    from segkit.data.document import Document, Terms
    from segkit.data.timeline import Timeline
    from segkit.evaluation.scores import Evaluation, Scores

# Most of these need NumPy, which help and plugin listings must not wait for.
_LAZY = {
    "api": ("evaluate", "load", "score", "segment", "segment_all", "train"),
    "batch.outcome": ("Outcome",),
    "data.agenda": ("AgendaItem",),
    "data.arrays": ("Bools", "Floats", "Ints"),
    "data.columns": ("Bags", "Columns"),
    "data.document": ("Document", "Terms"),
    "data.timeline": ("Timeline",),
    "evaluation.scores": ("Evaluation", "Scores"),
}

__all__ = [  # noqa: RUF022 (grouped by purpose)
    # Segmenting, reading, writing and scoring.
    "segment", "segment_all", "read", "read_corpus", "iter_corpus", "write", "to_jsonl",
    "read_text", "load", "train", "evaluate", "score",
    # What those functions take and return.
    "Transcript", "Utterance", "Result", "Topic", "Outcome", "Length", "Model", "Evaluation",
    "Scores", "System", "AgendaItem",
    # The errors.
    "SegkitError", "InputError", "NotATranscript", "OptionError", "PluginError",
    # The kinds of component.
    "Component", "Segmenter", "TrainableSegmenter", "BoundaryPrior", "Feature",
    "FeatureLikelihood", "Metric", "CorpusReader", "Language", "Titler", "Writer",
    # Declaring, registering and building components.
    "parameter", "register", "hookimpl", "Register", "build", "describe", "name_of", "blame",
    # What components take and return.
    "Source", "Hints", "Document", "Terms", "Timeline", "Size", "Unit", "Options", "Segmentation",
    "Segment", "Bags", "Columns", "Bools", "Floats", "Ints",
    # Finding a written term in speech.
    "find_terms", "term_parts", "Mention",
    # Showing things to people.
    "clock", "csv_table", "json_line", "printable", "progress", "table",
    "__version__",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    for module, names in _LAZY.items():
        if name in names:
            return globals().setdefault(name, getattr(import_module(f"segkit.{module}"), name))
    raise AttributeError(f"module 'segkit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
