"""One Markov chain over topic assignments, boundaries and the features' parameters."""

from __future__ import annotations

import math

import numpy as np

from segkit import Floats, Ints
from segkit_plugins.segmenters.bayes import boundary_moves
from segkit_plugins.segmenters.bayes.model import TopicModel
from segkit_plugins.segmenters.bayes.schedule import Schedule
from segkit_plugins.segmenters.bayes.token_sweep import count_topics, sweep_tokens


class Chain:
    """The state of one chain, which starts at random, and the moves that change it.

    Attributes:
        running: Shape (utterances + 1, topics): topic counts before each utterance.
        samples: The boundaries of each kept state.
        log_joints: The log joint probability of each kept state.
    """

    def __init__(self, model: TopicModel, schedule: Schedule, rng: np.random.Generator):
        self.model, self._rng = model, rng
        self._moves = [getattr(boundary_moves, name) for name in schedule.moves]
        self._refresh, self._kept = schedule.refresh, schedule.kept
        self._sweeps = 0
        self._lanes = (0,) * model.topics
        size, types = len(model.document), len(model.terms.vocabulary)
        self._assigned = rng.integers(model.topics, size=len(model.words), dtype=np.uint32)
        cells = model.terms.ids * model.topics + self._assigned
        counts = np.bincount(cells, minlength=types * model.topics)
        self._word_topic = counts.astype(np.float64) + model.beta
        self._opens = np.zeros(size + 1, np.bool_)
        self._opens[[0, *model.random_boundaries(rng, schedule.start_words), size]] = True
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
        """How often each word is assigned to each topic, with shape (types, topics)."""
        counts = (self._word_topic + (0.5 - self.model.beta)).astype(np.int64)
        return counts.reshape(-1, self.model.topics)

    def step(self) -> None:
        """Run one sweep, and keep the resulting state if the schedule says so."""
        if len(self.model.words):
            self._redraw_tokens()
        if self._sweeps % self._refresh == 0:
            self._redraw_odds(draw=self._sweeps > 0)
        self._redraw_boundaries()
        self._sweeps += 1
        if self._sweeps in self._kept:
            self.samples.append(self.boundaries)
            self.log_joints.append(self.log_joint())

    def _redraw_tokens(self) -> None:
        model = self.model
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
            np.uint64(self._rng.bit_generator.random_raw()),
        )
        self.running.fill(0)
        count_topics(self._lanes, model.utterance_of, self._assigned, self.running)

    def _redraw_boundaries(self) -> None:
        odds, opens = self._odds, self._opens
        state = boundary_moves.State(
            self._lanes, self.model.tables, self.running, odds, opens, self._scratch
        )
        for move in self._moves:
            noise = self._rng.random(
                len(odds) if move is boundary_moves.flip else np.count_nonzero(opens)
            )
            move(state, noise)

    def _redraw_odds(self, *, draw: bool) -> None:
        """Recompute the features' log odds. If `draw` is true, redraw their parameters first."""
        self._odds[:] = self.model.priors.openings[:-1]
        for index, evidence in enumerate(self.model.evidence):
            if draw:
                self._parameters[index] = evidence.redrawn(
                    self._parameters[index], self._opens[1:-1], self._rng
                )
            self._odds[1:] += evidence.log_odds(self._parameters[index])

    def log_joint(self) -> float:
        """The log probability of the words, features, assignments and boundaries."""
        model = self.model
        totals: Floats = self.running[-1] + model.word_mass
        topics = model.word_rising[self.word_counts].sum()
        topics += sum(math.lgamma(model.word_mass) - math.lgamma(total) for total in totals)
        features = sum(evidence.log_marginal(self._opens[1:-1]) for evidence in model.evidence)
        return float(topics + features + model.log_weight(self.boundaries, self.running))
