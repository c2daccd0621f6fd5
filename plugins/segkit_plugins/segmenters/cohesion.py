"""The exact segmenter that needs no training."""

from typing import Literal

import attrs
import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.inference import (
    DEFAULT_SPAN,
    PRIOR_METHODS,
    Evidence,
    Lattice,
    Posterior,
    add_stream,
    candidates,
    first_odds,
    least_error,
    solve,
    speaker_stream,
    with_confidence,
    with_evidence,
)


@attrs.frozen
class Cohesion(segkit.Segmenter):
    """Finds the topics whose words fit together best, without any training.

    Each topic draws its words from its own multinomial distribution, which is integrated out. The
    speakers are modelled in the same way. Features add evidence through their likelihoods.
    """

    honours = frozenset({"topics", "min_length", "max_length", "priors", "features"})
    prior_methods = PRIOR_METHODS
    default_priors = ("gamma",)
    default_features = (
        "cue-phrases:window=0w,likelihood=ranks",
        "silence:window=5s",
        "speaker-activity:window=400w",
        "lexical-cohesion",
    )

    concentration: float = segkit.parameter(
        0.2, "The weight that the Dirichlet prior puts on each distinct word.", above=0
    )
    word_weight: float = segkit.parameter(
        0.1,
        "The factor on the words' log likelihood. It is below 1 because words come in bursts.",
        least=0,
    )
    speaker_weight: float = segkit.parameter(
        0.015, "The factor on the speakers' log likelihood.", least=0
    )
    background: float | None = segkit.parameter(
        None,
        "Extra weight for the Dirichlet prior, spread over the words by their frequency. The "
        "default is 30, or 0 if the number of topics is given.",
        least=0,
    )
    decode: Literal["best", "least-error"] = segkit.parameter(
        "best",
        "Whether to return the most probable segmentation, or the one with the lowest "
        "expected error.",
    )
    rounds: int = segkit.parameter(
        3,
        "The number of expectation-maximisation rounds that fit the features' likelihoods.",
        least=1,
    )
    spacing: int = segkit.parameter(
        20,
        "Consider only one boundary in each stretch of this many words. Use 0 to consider "
        "every utterance.",
        least=0,
    )
    span: int = segkit.parameter(
        DEFAULT_SPAN,
        "The longest topic to consider, in words. It is raised if an option needs longer topics.",
        least=1,
    )

    def segment(self, document: segkit.Document, options: segkit.Options) -> segkit.Segmentation:
        evidence = Evidence.of(options.features, document)
        guesses = first_odds(evidence, document, options)

        def solver(lattice: Lattice) -> tuple[Ints, Posterior, list[Floats]]:
            self._add_words(lattice, document, options)
            lattice, odds = with_evidence(
                lattice, np.zeros(len(document)), evidence, guesses, self.rounds
            )
            return lattice.best(), lattice.posterior(), odds

        # A topic seldom opens with a short reply.
        promise = sum(guesses, np.log1p(document.word_counts, dtype=np.float64))
        boundaries, posterior, odds = solve(
            document, options, solver, candidates(document, promise, self.spacing), self.span
        )
        if self.decode == "least-error":
            boundaries = least_error(posterior, document, options, span=self.span)
        named = {item.name: values[boundaries] for item, values in zip(evidence, odds, strict=True)}
        return with_confidence(boundaries, posterior, document, named)

    def _add_words(
        self, lattice: Lattice, document: segkit.Document, options: segkit.Options
    ) -> None:
        # Without a background, every segment pays again for the common words. That ranks boundaries
        # well, but gives a short meeting too few of them.
        background = (0 if options.topics else 30) if self.background is None else self.background
        # Fillers and stop words are kept, because the way people talk also changes with the topic.
        streams = [(document.stems, self.word_weight, background)]
        if "speakers" in document.provides:
            streams.append((speaker_stream(document), self.speaker_weight, 0.0))
        for terms, weight, extra in streams:
            add_stream(lattice, terms, self.concentration, extra, self.span, weight)
