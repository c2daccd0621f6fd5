"""Runs several chains in threads, and summarises what they found."""

from __future__ import annotations

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import attrs
import numpy as np

import segkit
from segkit import Ints
from segkit_plugins.segmenters.bayes.boundary_moves import Counts
from segkit_plugins.segmenters.bayes.chain import Chain
from segkit_plugins.segmenters.bayes.diagnostics import (
    boundary_error,
    effective_sample_size,
    r_hat,
)
from segkit_plugins.segmenters.bayes.model import TopicModel
from segkit_plugins.segmenters.bayes.schedule import Schedule

_TOP_WORDS = 10
_LARGEST_ERROR = 0.07
_WARNING = (
    "the chains disagree about the boundaries, so another seed may give different ones; "
    "use more chains for a more stable result"
)

# One chain's kept boundaries and log joints.
_Trace = tuple[list[Ints], list[float]]


@attrs.frozen(eq=False)
class Run:
    """The outcome of sampling.

    Attributes:
        samples: The boundaries of every kept state, chain by chain.
        running: The topic counts before each utterance, in the most probable of the chains' final
            states. Each chain numbers its topics differently, so the topics' words also come from
            that one state.
        details: The topics' words and the diagnostics, as plain data.
    """

    samples: list[Ints]
    running: Counts
    details: dict[str, Any]
    notes: tuple[str, ...]


def sample(model: TopicModel, schedule: Schedule) -> Run:
    """Run the chains. Each has its own generator, so threads do not change the result."""
    seeds = np.random.SeedSequence(model.options.seed).spawn(schedule.chains)
    stop = threading.Event()

    def run(seed: np.random.SeedSequence) -> Chain:
        chain = Chain(model, schedule, np.random.default_rng(seed))
        for _ in range(schedule.sweeps):
            if stop.is_set():
                break
            chain.step()
            advance(1)
        return chain

    traces: list[_Trace] = []
    best = None
    with (
        segkit.progress("sampling", schedule.chains * schedule.sweeps) as advance,
        ThreadPoolExecutor(schedule.threads or os.cpu_count()) as pool,
    ):
        try:
            # Only the best state stays in memory, however many chains there are.
            for chain in pool.map(run, seeds):
                traces.append((chain.samples, chain.log_joints))
                if best is None or chain.log_joints[-1] > best.log_joints[-1]:
                    best = chain
        finally:
            stop.set()  # On Ctrl-C or an error, the other chains end too.
    assert best is not None
    diagnostics = _diagnostics(traces, len(model.document))
    disagree = (diagnostics["boundary_error"] or 0.0) > _LARGEST_ERROR
    return Run(
        [boundaries for samples, _ in traces for boundaries in samples],
        best.running,
        {"topic_words": _topic_words(best), "diagnostics": diagnostics},
        (_WARNING,) * disagree,
    )


def _diagnostics(traces: list[_Trace], size: int) -> dict[str, Any]:
    samples, log_joints = zip(*traces, strict=True)
    scalars = {
        "log_joint": np.array(log_joints),
        "segments": np.array([[len(found) + 1.0 for found in chain] for chain in samples]),
    }
    summaries = {
        name: {
            "mean": float(trace.mean()),
            "r_hat": r_hat(trace),
            "ess": effective_sample_size(trace),
        }
        for name, trace in scalars.items()
    }
    return {**summaries, "boundary_error": boundary_error(samples, size)}


def _topic_words(chain: Chain) -> list[list[str]]:
    document, terms = chain.model.document, chain.model.terms
    vocabulary = terms.vocabulary
    if terms is not document.words:
        # A stem is shown as the first content word that had it.
        words = document.words.where(document.is_content).vocabulary[::-1]
        spelling = dict(zip(document.language.stem(words), words, strict=True))
        vocabulary = [spelling[stem] for stem in vocabulary]
    return [
        [vocabulary[w] for w in np.argsort(-counts, kind="stable")[:_TOP_WORDS] if counts[w]]
        for counts in chain.word_counts.T
    ]
