"""One Markov chain over topic assignments, boundaries and the features' parameters."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from segkit import Floats, Ints
from segkit_plugins.segmenters.bayes import boundary_moves
from segkit_plugins.segmenters.bayes.model import Model
from segkit_plugins.segmenters.bayes.token_sweep import count_topics, sweep_tokens


class Chain:
    """A state, started at random, and the moves that change it.

    Attributes:
        running: Shape (utterances + 1, topics): topic counts before each utterance.
        samples: The boundaries of each kept state.
        log_joints: The log joint of each kept state.
    """

    def __init__(self, model: Model, moves: Sequence[str], rng: np.random.Generator):
        self.model, self._rng = model, rng
        self._moves = [getattr(boundary_moves, name) for name in moves]
        self._lanes = (0,) * model.topics
        size, types = len(model.document), len(model.terms.vocabulary)
        self._assigned = rng.integers(model.topics, size=len(model.words), dtype=np.uint32)
        cells = model.terms.ids * model.topics + self._assigned
        counts = np.bincount(cells, minlength=types * model.topics)
        self._word_topic = counts.astype(np.float64) + model.beta
        self._opens = np.zeros(size + 1, np.bool_)
        self._opens[[0, *model.random_boundaries(rng), size]] = True
        self._odds, self._scratch = np.zeros(size), np.zeros(size + 1)
        self._parameters = [
            evidence.first_parameters(len(self.boundaries) + 1, rng) for evidence in model.evidence
        ]
        self.running = np.zeros((size + 1, model.topics), np.int32)
        count_topics(self._lanes, model.utterance_of, self._assigned, self.running)
        self.samples: list[Ints] = []
        self.log_joints: list[float] = []

    @property
    def boundaries(self) -> Ints:
        """The current boundaries."""
        return np.flatnonzero(self._opens[1:-1]) + 1

    @property
    def word_counts(self) -> Ints:
        """Shape (types, topics)."""
        counts = np.rint(self._word_topic - self.model.beta).astype(np.int64)
        return counts.reshape(-1, self.model.topics)

    def sweep(self) -> None:
        """Redraw every token, then apply each boundary move."""
        model, rng = self.model, self._rng
        if len(model.words):
            sweep_tokens(
                self._lanes,
                model.words,
                self._assigned,
                model.terms.offsets,
                self._opens,
                self.running,
                self._word_topic,
                np.empty((3, model.topics)),
                model.alpha,
                model.word_mass,
                rng.integers(2**64, dtype=np.uint64),
            )
            self.running.fill(0)
            count_topics(self._lanes, model.utterance_of, self._assigned, self.running)
        for move in self._moves:
            draws = (
                len(self._odds) if move is boundary_moves.flip else np.count_nonzero(self._opens)
            )
            move(
                self._lanes,
                model.tables,
                self.running,
                self._odds,
                self._opens,
                rng.random(draws),
                self._scratch,
            )

    def refresh(self, *, draw: bool = True) -> None:
        """Draw the features' parameters given the boundaries, and update the log odds."""
        self._odds.fill(0)
        for index, evidence in enumerate(self.model.evidence):
            if draw:
                self._parameters[index] = evidence.redrawn(
                    self._parameters[index], self._opens[1:-1], self._rng
                )
            self._odds[1:] += evidence.log_odds(self._parameters[index])

    def keep(self) -> None:
        """Record the current state."""
        self.samples.append(self.boundaries)
        self.log_joints.append(self.log_joint())

    def log_joint(self) -> float:
        """The log probability of the words, features, assignments and boundaries."""
        model = self.model
        totals: Floats = self.running[-1] + model.word_mass
        topics = model.word_rising[self.word_counts].sum()
        topics += sum(math.lgamma(model.word_mass) - math.lgamma(total) for total in totals)
        features = sum(evidence.log_marginal(self._opens[1:-1]) for evidence in model.evidence)
        return float(topics + features + model.log_weight(self.boundaries, self.running))
