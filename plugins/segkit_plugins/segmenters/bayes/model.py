"""The topic model for one document, as read-only arrays that all chains use."""

from __future__ import annotations

import attrs
import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.inference import Evidence, allowed_starts, candidates, solve
from segkit_plugins.inference.dirichlet import log_rising
from segkit_plugins.inference.prior_tables import PriorTables
from segkit_plugins.segmenters.bayes.boundary_moves import Counts, Tables
from segkit_plugins.segmenters.bayes.token_sweep import Indexes

# A chain starts with several segments even in a short meeting, because it removes a boundary more
# easily than it finds one.
_SEVERAL, _FEWEST_WORDS = 8, 300


@attrs.frozen(eq=False)
class TopicModel:
    """The words, priors and evidence, as the kernels need them."""

    document: segkit.Document
    options: segkit.Options
    terms: segkit.Terms
    topics: int
    alpha: float
    beta: float
    evidence: list[Evidence]
    priors: PriorTables
    tables: Tables
    words: Indexes
    utterance_of: Indexes
    word_rising: Floats

    @classmethod
    def of(
        cls,
        document: segkit.Document,
        options: segkit.Options,
        terms: segkit.Terms,
        evidence: list[Evidence],
        topics: int,
        alpha: float,
        beta: float,
    ) -> TopicModel:
        """Tabulate everything that does not depend on a chain's state."""
        priors, tokens = PriorTables.of(options.priors, document), len(terms.ids)
        normaliser = -log_rising(topics * alpha, tokens)
        positions, lengths = zip((terms.offsets, normaliser), *priors.lengths, strict=True)
        longest = max(map(len, lengths))
        tables = Tables(
            log_rising(alpha, tokens),
            np.array(positions),
            np.array([np.pad(table, (0, longest - len(table))) for table in lengths]),
            *allowed_starts(document, options),
            priors.counts,
        )
        words, utterance_of = (
            terms.ids.astype(np.uint32),
            terms.utterance_of_token.astype(np.uint32),
        )
        return cls(
            document,
            options,
            terms,
            topics,
            alpha,
            beta,
            evidence,
            priors,
            tables,
            words,
            utterance_of,
            log_rising(beta, tokens),
        )

    @property
    def word_mass(self) -> float:
        """The total weight of the prior on words: the size of the vocabulary times beta."""
        return max(1, len(self.terms.vocabulary)) * self.beta

    def log_weight(self, boundaries: Ints, running: Counts) -> float:
        """The log joint's terms for the segments and priors, or -inf if a limit is broken."""
        tables, edges = self.tables, np.concatenate(([0], boundaries, [len(self.document)]))
        starts, ends = edges[:-1], edges[1:]
        if (starts < tables.earliest[ends]).any() or (starts > tables.latest[ends]).any():
            return -np.inf
        lengths = np.take_along_axis(tables.lengths, np.diff(tables.positions[:, edges]), 1)
        mixtures = tables.topic_rising[np.diff(running[edges], axis=0)]
        openings = self.priors.openings[boundaries]
        return float(lengths.sum() + mixtures.sum() + openings.sum() + tables.counts[len(starts)])

    def random_boundaries(self, rng: np.random.Generator, spacing: int) -> Ints:
        """Random boundaries that obey the limits, about `spacing` words apart, to start a chain."""
        document, size = self.document, len(self.document)
        words = document.size.words
        usual = max(1, words // spacing, min(_SEVERAL, words // _FEWEST_WORDS))
        count = self.options.topics or min(usual, size)
        boundaries = np.sort(rng.choice(size - 1, count - 1, replace=False)) + 1
        if self.log_weight(boundaries, np.zeros((size + 1, 1), np.int32)) > -np.inf:
            return boundaries
        places = candidates(document, rng.random(size), 50)
        return solve(document, self.options, lambda lattice: lattice.sample(rng, 1)[0], places)
