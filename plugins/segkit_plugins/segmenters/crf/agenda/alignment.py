"""The posterior over topics and their items, for an agenda's items and for their sub-items."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import attrs
import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.inference import Lattice, Posterior
from segkit_plugins.segmenters.crf.agenda.chain import Chain
from segkit_plugins.segmenters.crf.agenda.matching import Match
from segkit_plugins.segmenters.crf.agenda.weights import Weights, regime_scores, topic_scores

# Users give the right agenda more often than the training does. This is in log odds.
_TRUST = 3.5
# An item that is expected to have this many topics probably came up.
PROBABLY = 0.7
_NEGLIGIBLE = 1e-4
_MAX_CELLS = 2**26
_MAX_STEPS = 10**11


class Unrelated(Exception):
    """The agenda is more probably that of another meeting."""


@attrs.frozen(eq=False)
class Alignment(Posterior):
    """A posterior that also knows each segment's item.

    Attributes:
        chances: Shape (segments, items + 1). Each row sums to the segment's probability, and the
            last column is for an unplanned topic.
    """

    chances: Floats

    def fractions(self, edges: Sequence[int], document: segkit.Document) -> Floats:
        """Shape (topics, items + 1): how much of each topic is expected to belong to each item."""
        cuts = np.unique(np.concatenate((self.starts, self.ends, edges)))
        changes = np.zeros((len(cuts), self.chances.shape[1]))
        np.add.at(changes, cuts.searchsorted(self.starts), self.chances)
        np.subtract.at(changes, cuts.searchsorted(self.ends), self.chances)
        # Counting the utterances too gives a length to a topic that has no words.
        places = document.words.offsets[cuts] + cuts
        words = np.cumsum(changes[:-1], axis=0) * np.diff(places)[:, None]
        at = cuts.searchsorted(edges)
        return np.asarray(np.add.reduceat(words, at[:-1]) / np.diff(places[at])[:, None]).clip(0, 1)

    def mixed(self, plain: Posterior, chance: float) -> Alignment:
        """With the rest of the probability, `chance`, given to a posterior of unplanned topics."""
        unplanned = np.zeros((len(plain.weights), self.chances.shape[1]))
        unplanned[:, -1] = chance * plain.weights
        starts, ends = np.append(self.starts, plain.starts), np.append(self.ends, plain.ends)
        chances = np.vstack((self.chances, unplanned))
        return Alignment(self.size, starts, ends, chances.sum(axis=1), chances)

    @property
    def expected_uses(self) -> Floats:
        """Shape (items,): the expected number of topics that each item has."""
        return np.asarray(self.chances[:, :-1].sum(axis=0))


def align_items(
    lattice: Lattice,
    items: Sequence[segkit.AgendaItem],
    document: segkit.Document,
    weights: Weights,
    doubt: bool = True,
) -> Alignment:
    """The posterior of the topics.

    With `doubt`, the agenda may be another meeting's, and `Unrelated` is raised if it probably is.
    """
    plain, log_total = lattice.marginals()
    match = Match(items, document, lattice.nodes, plain.sum())
    chain = _chain(lattice, match.scorer(weights), len(items), topic_scores(weights, len(items)))
    totals = chain.log_totals + regime_scores(weights, match.overall()) + _TRUST
    totals = np.append(totals, log_total if doubt else -np.inf)
    *regimes, unrelated = np.exp(totals - np.logaddexp.reduce(totals))
    if unrelated > 0.5:
        raise Unrelated
    found = _alignment(lattice, chain, np.array(regimes))
    # Any meeting has an "Introduction", and one item among several may match by chance.
    specific = found.expected_uses[match.is_specific]
    if doubt and np.count_nonzero(specific >= PROBABLY) < min(2, (len(specific) + 1) // 3):
        raise Unrelated
    return found.mixed(lattice.posterior(), unrelated) if unrelated > _NEGLIGIBLE else found


def align_subitems(
    lattice: Lattice,
    subitems: Sequence[segkit.AgendaItem],
    allowed: segkit.Bools,
    document: segkit.Document,
    weights: Weights,
) -> Alignment:
    """The posterior of the sub-topics.

    `allowed` has the shape (utterances, sub-items), and says which of them may start where.
    """
    scores = Match(subitems, document, lattice.nodes, len(subitems)).scorer(weights)
    loosely = topic_scores(weights, len(subitems))[-1:]

    def within_topics(starts: Ints, ends: Ints) -> Floats:
        table, possible = scores(starts, ends), allowed[lattice.nodes[starts]]
        table[:, :-1][~possible] = -np.inf
        # A topic that has no sub-items is divided as it would be without an agenda.
        table[~possible.any(axis=1), -1] = -loosely[0, -1]
        return table

    return _alignment(lattice, _chain(lattice, within_topics, len(subitems), loosely), np.ones(1))


def _chain(
    lattice: Lattice, scorer: Callable[[Ints, Ints], Floats], items: int, regimes: Floats
) -> Chain:
    counts = 1 if lattice.counts is None else len(lattice.counts)
    cells = len(lattice.nodes) * counts * (items + 1)
    if cells > _MAX_CELLS or cells * lattice.scores.shape[1] > _MAX_STEPS:
        raise segkit.OptionError(
            f"the transcript is too long for an agenda of {items} items with these options. "
            "Split it, or drop the count and any prior on it"
        )
    return Chain(lattice, scorer, items, regimes)


def _alignment(lattice: Lattice, chain: Chain, mixture: Floats) -> Alignment:
    starts, ends, chances, _ = chain.labelled(mixture)
    nodes = lattice.nodes
    return Alignment(int(nodes[-1]), nodes[starts], nodes[ends], chances.sum(axis=1), chances)
