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
    Size,
    Titler,
    TrainableSegmenter,
    Writer,
    parameter,
)
from segkit.jsonl import to_jsonl
from segkit.length import Length, Unit
from segkit.local_plugins import register
from segkit.model import Model
from segkit.options import Options
from segkit.progress import progress
from segkit.reading import iter_corpus, read, read_corpus
from segkit.registry import blame, name_of
from segkit.result import Result, Topic, write
from segkit.segmentation import Segment, Segmentation
from segkit.source import Source
from segkit.specs import build, describe
from segkit.text import clock, json_line, printable, table
from segkit.transcript import Transcript, Utterance
from segkit.version import __version__

if TYPE_CHECKING:
    from segkit.api import evaluate, score, segment, segment_all, train
    from segkit.arrays import Bools, Floats, Ints
    from segkit.batch.outcome import Outcome
    from segkit.columns import Bags, Columns
    from segkit.document import Document, Terms
    from segkit.scores import Evaluation, Scores
    from segkit.timeline import Timeline

# These need NumPy, which help and plugin listings must not wait for.
_LAZY = {
    "api": ("evaluate", "score", "segment", "segment_all", "train"),
    "scores": ("Evaluation", "Scores"),
    "arrays": ("Bools", "Floats", "Ints"),
    "batch.outcome": ("Outcome",),
    "columns": ("Bags", "Columns"),
    "document": ("Document", "Terms"),
    "timeline": ("Timeline",),
}


def __getattr__(name: str) -> Any:
    for module, names in _LAZY.items():
        if name in names:
            return getattr(import_module(f"segkit.{module}"), name)
    raise AttributeError(f"module 'segkit' has no attribute {name!r}")


__all__ = [
    "Bags",
    "Bools",
    "BoundaryPrior",
    "Columns",
    "Component",
    "CorpusReader",
    "Document",
    "Evaluation",
    "Feature",
    "FeatureLikelihood",
    "Floats",
    "InputError",
    "Ints",
    "Language",
    "Length",
    "Metric",
    "Model",
    "NotATranscript",
    "OptionError",
    "Options",
    "Outcome",
    "PluginError",
    "Register",
    "Result",
    "Scores",
    "SegkitError",
    "Segment",
    "Segmentation",
    "Segmenter",
    "Size",
    "Source",
    "Terms",
    "Timeline",
    "Titler",
    "Topic",
    "TrainableSegmenter",
    "Transcript",
    "Unit",
    "Utterance",
    "Writer",
    "__version__",
    "blame",
    "build",
    "clock",
    "describe",
    "evaluate",
    "hookimpl",
    "iter_corpus",
    "json_line",
    "name_of",
    "parameter",
    "printable",
    "progress",
    "read",
    "read_corpus",
    "register",
    "score",
    "segment",
    "segment_all",
    "table",
    "to_jsonl",
    "train",
    "write",
]
