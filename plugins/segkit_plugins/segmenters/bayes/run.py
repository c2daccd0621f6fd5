"""Runs several chains in threads, and summarises what they found."""

from __future__ import annotations

import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import attrs
import numpy as np

import segkit
from segkit import Ints
from segkit_plugins.segmenters.bayes.boundary_moves import Counts
from segkit_plugins.segmenters.bayes.chain import Chain
from segkit_plugins.segmenters.bayes.diagnostics import effective_sample_size, r_hat
from segkit_plugins.segmenters.bayes.model import Model

_TOP_WORDS = 10
_DISAGREEMENT = 1.1


@attrs.frozen
class Schedule:
    """How long chains run, and what they do."""

    chains: int
    threads: int
    sweeps: int
    burn_in: float
    samples: int
    refresh: int
    moves: Sequence[str]

    @property
    def kept(self) -> frozenset[int]:
        """The sweeps after which a state is kept: evenly spaced, ending with the last."""
        after_burn_in = self.sweeps - int(self.sweeps * self.burn_in)
        step = max(1, after_burn_in // self.samples)
        return frozenset(range(self.sweeps, self.sweeps - after_burn_in, -step)[: self.samples])


@attrs.frozen(eq=False)
class Run:
    """The outcome of sampling.

    Attributes:
        samples: The boundaries of every kept state of every chain.
        running: Topic counts before each utterance, in one chain's last state. Topic labels
            differ between chains, so the topics' words come from that chain too.
        details: The topics' words and the diagnostics, as plain data.
    """

    samples: list[Ints]
    running: Counts
    details: dict[str, Any]
    notes: tuple[str, ...]


def sample(model: Model, schedule: Schedule) -> Run:
    """Run the chains. Each has its own generator, so threads do not change the result."""
    seeds = np.random.SeedSequence(model.options.seed).spawn(schedule.chains)
    kept, stop = schedule.kept, threading.Event()

    def run(seed: np.random.SeedSequence) -> Chain:
        chain = Chain(model, schedule.moves, np.random.default_rng(seed))
        for sweep in range(schedule.sweeps):
            if stop.is_set():
                break
            if sweep % schedule.refresh == 0:
                chain.refresh(draw=sweep > 0)
            chain.sweep()
            if sweep + 1 in kept:
                chain.keep()
            advance(1)
        return chain

    with (
        segkit.progress("sampling", schedule.chains * schedule.sweeps) as advance,
        ThreadPoolExecutor(schedule.threads or os.cpu_count()) as pool,
    ):
        try:
            chains = list(pool.map(run, seeds))
        finally:
            stop.set()  # On Ctrl-C or an error, the other chains end too.
    return _summary(chains)


def _summary(chains: list[Chain]) -> Run:
    best = max(chains, key=lambda chain: chain.log_joints[-1])
    traces = {
        "log_joint": np.array([chain.log_joints for chain in chains]),
        "segments": np.array([[len(s) + 1.0 for s in chain.samples] for chain in chains]),
    }
    diagnostics = {
        name: {
            "mean": float(trace.mean()),
            "r_hat": r_hat(trace),
            "ess": effective_sample_size(trace),
        }
        for name, trace in traces.items()
    }
    worst = max(summary["r_hat"] or 0.0 for summary in diagnostics.values())
    notes = (
        "the chains disagree (R-hat is above 1.1), so another seed may give other boundaries; "
        "more chains and sweeps steady the result",
    ) * (worst > _DISAGREEMENT)
    model, words = best.model, best.model.document.words.vocabulary[::-1]
    # A stem is shown as the first word that had it.
    spelling = dict(zip(model.document.language.stem(words), words, strict=True))
    stemmed = model.terms is not model.document.words
    vocabulary = [spelling[term] if stemmed else term for term in model.terms.vocabulary]
    topic_words = [
        [
            vocabulary[w]
            for w in np.argsort(-counts, kind="stable")[:_TOP_WORDS].tolist()
            if counts[w]
        ]
        for counts in best.word_counts.T
    ]
    samples = [boundaries for chain in chains for boundaries in chain.samples]
    return Run(
        samples, best.running, {"topic_words": topic_words, "diagnostics": diagnostics}, notes
    )
