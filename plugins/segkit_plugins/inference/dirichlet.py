"""Scores how well the words of each segment fit together (Eisenstein and Barzilay 2008).

The score is the log marginal likelihood of the words under a Dirichlet-multinomial model.
"""

import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.compiled import portable_kernel
from segkit_plugins.inference.lattice import Lattice


def log_rising(base: float, largest: int) -> Floats:
    """Entry n is lgamma(base + n) - lgamma(base), for n up to `largest`."""
    return np.append(0.0, np.cumsum(np.log(base + np.arange(largest))))


def speaker_stream(document: segkit.Document) -> segkit.Terms:
    """The document's tokens, with each word replaced by the speaker who said it."""
    speakers = document.speaker_ids
    names = [str(number) for number in range(speakers.max() + 1)]
    return segkit.Terms(np.repeat(speakers, document.word_counts), document.words.offsets, names)


def local_types(terms: segkit.Terms, window: int) -> float:
    """The mean number of distinct terms in `window` tokens, or in all of a shorter stream.

    This stands in for the size of the vocabulary, so that a topic's score does not depend on words
    that were said hours away.
    """
    if len(terms.ids) <= window:
        return max(1, len(terms.vocabulary))
    whole = terms.ids[: len(terms.ids) // window * window].reshape(-1, window)
    return 1 + float(np.count_nonzero(np.diff(np.sort(whole), axis=1))) / len(whole)


def add_stream(
    lattice: Lattice,
    terms: segkit.Terms,
    concentration: float,
    background: float,
    window: int,
    weight: float,
) -> None:
    """Add a score for how well the terms of each segment fit together to the lattice.

    The Dirichlet prior puts `concentration` on each term, and spreads a further `background` over
    the terms in proportion to their frequency. The size of the vocabulary is measured in stretches
    of `window` tokens. The log likelihood is multiplied by `weight`.
    """
    fractions = np.bincount(terms.ids, minlength=len(terms.vocabulary)) / max(1, len(terms.ids))
    mass = concentration * local_types(terms, window) + background
    add_marginals(lattice, terms, concentration + background * fractions, mass, weight)


def add_marginals(
    lattice: Lattice, terms: segkit.Terms, prior: Floats, mass: float, weight: float
) -> None:
    """Add `weight` times the log marginal of each segment's terms to the lattice.

    Args:
        lattice: The lattice, whose scores are changed in place.
        terms: The tokens to score, such as stems or speakers.
        prior: Shape (vocabulary,): the Dirichlet's weight on each term.
        mass: The total weight of the Dirichlet prior.
        weight: The factor by which the log likelihood is multiplied.
    """
    if weight == 0 or len(terms.ids) == 0:
        return
    edges = terms.offsets[lattice.nodes]
    # Each term gets one slot for each of its tokens and one spare slot, in `seen`, `rising` and
    # `blocks` alike.
    slots = np.bincount(terms.ids, minlength=len(prior)) + 1
    first_slot = np.cumsum(slots) - slots
    seen = np.arange(slots.sum()) - np.repeat(first_slot, slots)
    rising = np.append(0.0, np.cumsum(weight * np.log(np.repeat(prior, slots) + seen)))
    blocks = np.full(len(seen), -len(edges) - lattice.scores.shape[1])
    counters = np.zeros((2, len(prior)), np.int64)
    work = np.zeros((2, len(edges)))
    tables = (rising, first_slot, blocks, 0 * seen)
    _add_repeats(lattice.scores, terms.ids, edges, *tables, *counters, *work)
    lattice.add_by_length(terms.offsets, -weight * log_rising(mass, len(terms.ids)))


@portable_kernel
def _add_repeats(
    scores: Floats,
    ids: Ints,
    edges: Ints,
    rising: Floats,
    first_slot: Ints,
    blocks: Ints,
    running: Ints,
    in_block: Ints,
    blocks_with: Ints,
    changes: Floats,
    totals: Floats,
) -> None:
    # A block is the tokens between two nodes. Its gain for a term changes with the segment's
    # start only at earlier blocks that hold the term (`blocks`, with `running` counts). So record
    # those changes and sum them, rather than visit every token for every start.
    band = scores.shape[1]
    for block in range(len(edges) - 1):
        for token in range(edges[block], edges[block + 1]):
            in_block[ids[token]] += 1
        for token in range(edges[block], edges[block + 1]):
            term = ids[token]
            added, base = in_block[term], first_slot[term]
            if added == 0:
                continue
            in_block[term] = 0
            newest = slot = base + blocks_with[term]
            gain = rising[base + added] - rising[base]
            changes[block] += gain
            while blocks[slot] > block - band:
                seen = base + running[newest] - running[slot - 1]
                wider_gain = rising[seen + added] - rising[seen]
                changes[blocks[slot]] += wider_gain - gain
                gain = wider_gain
                slot -= 1
            blocks_with[term] += 1
            blocks[newest + 1] = block
            running[newest + 1] = running[newest] + added
        gain = 0.0
        for b in range(block + 1 if block < band else band):
            gain += changes[block - b]
            changes[block - b] = 0.0
            totals[block - b] += gain
            scores[block + 1, b] += totals[block - b]
