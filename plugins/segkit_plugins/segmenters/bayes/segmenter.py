"""The `bayes` segmenter: its parameters, and the step from samples to one segmentation."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

import attrs
import numpy as np

import segkit
from segkit import Ints
from segkit_plugins.features.utterance_windows import moving_average
from segkit_plugins.inference import (
    Evidence,
    Posterior,
    least_error,
    most_probable,
    with_confidence,
)
from segkit_plugins.segmenters.bayes.boundary_moves import Counts
from segkit_plugins.segmenters.bayes.model import TopicModel
from segkit_plugins.segmenters.bayes.run import Run, sample
from segkit_plugins.segmenters.bayes.schedule import Schedule

Move = Literal["flip", "shift", "relocate"]


@attrs.frozen
class Bayes(segkit.Segmenter):
    """Samples a Bayesian model of the words and of discourse features (Dowman et al. 2008).

    Each segment has its own mixture of latent topics, and features have one distribution at
    boundaries and another elsewhere. The result is averaged over Gibbs samples from several chains.
    """

    honours = frozenset({"topics", "min_length", "max_length", "priors", "features"})
    prior_methods = frozenset({"log_count", "log_length", "log_position"})
    default_priors = ("gamma:topic_words=700",)
    default_features = (
        "cue-phrases:window=0w",
        "silence:window=5s",
        "speaker-activity:window=400w",
        "lexical-cohesion",
    )

    latent_topics: int = segkit.parameter(
        10,
        "The number of latent topics that each segment is a mixture of (T).",
        least=1,
        below=1000,
    )
    alpha: float = segkit.parameter(
        2.0, "The weight that the Dirichlet prior puts on each latent topic.", least=1e-6
    )
    beta: float | None = segkit.parameter(
        None,
        "The weight that the Dirichlet prior puts on each distinct word. By default it grows "
        "from 0.03 to 0.3 with the length of the transcript.",
        least=1e-6,
    )
    vocabulary: Literal["all", "content", "none"] = segkit.parameter(
        "content",
        "Which words to model: all of them, the stems of content words, or none, which leaves "
        "only the features.",
    )
    directed: bool = segkit.parameter(
        True, "Whether a feature that should rise or fall at boundaries is held to that direction."
    )
    pooled: bool = segkit.parameter(
        False, "Whether to sample all the given meetings together, as one sequence."
    )
    chains: int = segkit.parameter(32, "The number of independent Markov chains.", least=1)
    sweeps: int = segkit.parameter(200, "The number of Gibbs sweeps in each chain.", least=1)
    burn_in: float = segkit.parameter(
        0.3, "The fraction of the sweeps that run before any sample is kept.", least=0, below=1
    )
    samples: int = segkit.parameter(
        20, "The largest number of samples to keep from each chain.", least=1
    )
    refresh: int = segkit.parameter(
        10, "The number of sweeps between two draws of the features' parameters.", least=1
    )
    moves: tuple[Move, ...] = segkit.parameter(
        ("flip", "shift"),
        "The moves that change boundaries. If the number of topics is given, relocate "
        "replaces flip.",
    )
    start_words: int = segkit.parameter(
        1400,
        "If the number of topics is not given, each chain starts with a random boundary for about "
        "this many words. If changing it changes the result, the chains have not converged.",
        least=1,
    )
    threads: int = segkit.parameter(
        0,
        "How many chains run at once, or 0 for one on each core. It does not change the result.",
        least=0,
    )
    decode: Literal["least-error", "cut"] = segkit.parameter(
        "least-error",
        "Whether to return the boundaries with the lowest expected error, or to cut at the "
        "most probable ones as the paper does.",
    )
    smoothing: int = segkit.parameter(
        0,
        "With decode=cut, first average the probabilities over this many utterances on each side.",
        least=0,
    )

    def __attrs_post_init__(self) -> None:
        if self.smoothing and self.decode != "cut":
            raise ValueError("smoothing needs decode=cut")
        if not self.moves:
            raise ValueError("moves needs at least one move")

    def segment(self, document: segkit.Document, options: segkit.Options) -> segkit.Segmentation:
        run = self.sample(document, options)
        return self.decoded(run, run.samples, run.running, document, options)

    def pool(
        self, documents: Sequence[segkit.Document], options: segkit.Options
    ) -> segkit.Segmenter:
        return PooledRun(self, documents, self.sample(segkit.Document.joined(documents), options))

    def sample(self, document: segkit.Document, options: segkit.Options) -> Run:
        """Draw from the posterior on one document, which may be several joined."""
        return sample(self.model(document, options), self.schedule(options))

    def model(self, document: segkit.Document, options: segkit.Options) -> TopicModel:
        """The model that the parameters describe."""
        terms = document.content if self.vocabulary == "content" else document.words
        if self.vocabulary == "none":
            terms = terms.where(np.zeros(len(terms.vocabulary), np.bool_))
        evidence = Evidence.of(options.features, document)
        if not self.directed:
            evidence = [attrs.evolve(item, sign=0) for item in evidence]
        # Beta grows with the length, because any fixed value finds no topics in a short meeting or
        # too many in a long one.
        beta = self.beta or float(np.clip(document.size.words / 60_000, 0.03, 0.3))
        return TopicModel.of(
            document, options, terms, evidence, self.latent_topics, self.alpha, beta
        )

    def schedule(self, options: segkit.Options) -> Schedule:
        """The sampling schedule that the parameters describe."""
        if not options.topics and "flip" not in self.moves:
            raise segkit.OptionError(
                "only the move flip changes the number of topics; add it to moves, or give --topics"
            )
        moves = ["relocate" if move == "flip" and options.topics else move for move in self.moves]
        return Schedule(
            self.chains,
            self.threads,
            self.sweeps,
            self.burn_in,
            self.samples,
            self.refresh,
            moves,
            self.start_words,
        )

    def decoded(
        self,
        run: Run,
        samples: Sequence[Ints],
        running: Counts,
        document: segkit.Document,
        options: segkit.Options,
    ) -> segkit.Segmentation:
        """Choose one segmentation from those samples and counts of a run that cover `document`."""
        posterior = Posterior.of_samples(samples, len(document))
        if self.decode == "cut":
            reach = segkit.Length(self.smoothing, "utterances")
            chances = moving_average(posterior.boundary_probabilities(), document, reach)
            boundaries = most_probable(chances, document, options)
        else:
            boundaries = least_error(posterior, document, options)
        found = with_confidence(
            boundaries, posterior, document, notes=run.notes, details=run.details
        )
        counts = np.diff(running[[0, *boundaries, len(document)]], axis=0) + self.alpha
        mixtures = (counts / counts.sum(1, keepdims=True)).round(4).tolist()
        segments = (
            attrs.evolve(s, details={"mixture": m})
            for s, m in zip(found.segments, mixtures, strict=True)
        )
        return attrs.evolve(found, segments=tuple(segments))


@attrs.frozen
class _Positions(segkit.BoundaryPrior):
    prior: segkit.BoundaryPrior

    def log_position(self, document: segkit.Document) -> segkit.Floats:
        return self.prior.log_position(document)


class PooledRun(segkit.Segmenter):
    """Segments any of the pooled documents, or several joined, from one run over them all."""

    def __init__(self, bayes: Bayes, documents: Sequence[segkit.Document], run: Run):
        self.bayes, self.run = bayes, run
        sizes = [len(document) for document in documents]
        self._starts = dict(zip(documents, np.cumsum([0, *sizes[:-1]]).tolist(), strict=True))

    def segment(self, document: segkit.Document, options: segkit.Options) -> segkit.Segmentation:
        samples, running = self.within(document)
        # Counts and lengths describe the whole pool and were applied in sampling. Positions belong
        # to each meeting, so the decoder must still avoid the forbidden ones.
        priors = tuple(_Positions(p) for p in options.priors if "log_position" in p.defined_methods)
        return self.bayes.decoded(
            self.run, samples, running, document, attrs.evolve(options, priors=priors)
        )

    def within(self, document: segkit.Document) -> tuple[list[Ints], Counts]:
        """The run's samples and running topic counts, on one pooled document or several joined."""
        pooled = np.concatenate(
            [self._starts[part] + np.arange(len(part)) for part in document.parts]
        )
        local = np.zeros(len(self.run.running), np.int64)
        local[pooled] = np.arange(len(pooled))
        samples = [np.sort(found[found > 0]) for found in (local[s] for s in self.run.samples)]
        counts = np.diff(self.run.running, axis=0)[pooled]
        running = np.pad(np.cumsum(counts, axis=0, dtype=np.int32), ((1, 0), (0, 0)))
        return samples, running
