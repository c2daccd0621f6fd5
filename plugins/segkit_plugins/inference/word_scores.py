"""The Dirichlet-multinomial marginal of every segment's words (Eisenstein and Barzilay 2008)."""

import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.inference.compiled import kernel
from segkit_plugins.inference.lattice import Lattice


def log_rising(base: float, largest: int) -> Floats:
    """Entry n is lgamma(base + n) - lgamma(base), for n up to `largest`."""
    return np.append(0.0, np.cumsum(np.log(base + np.arange(largest))))


def speaker_stream(document: segkit.Document) -> segkit.Terms:
    """Each word replaced by who said it."""
    speakers = document.speaker_ids
    names = [str(number) for number in range(speakers.max() + 1)]
    return segkit.Terms(np.repeat(speakers, document.word_counts), document.words.offsets, names)


def local_types(terms: segkit.Terms, window: int) -> float:
    """The mean number of distinct terms in `window` tokens, or in all of a shorter stream.

    As the vocabulary size, it keeps a topic's score from depending on speech hours away.
    """
    if len(terms.ids) <= window:
        return max(1, len(terms.vocabulary))
    whole = terms.ids[: len(terms.ids) // window * window].reshape(-1, window)
    return 1 + float(np.count_nonzero(np.diff(np.sort(whole), axis=1))) / len(whole)


def add_marginals(
    lattice: Lattice, terms: segkit.Terms, concentration: float, types: float, weight: float
) -> None:
    """Add `weight` times the log marginal of each segment's terms to the lattice."""
    if weight == 0 or len(terms.ids) == 0:
        return
    edges = terms.offsets[lattice.nodes]
    totals = np.bincount(terms.ids)
    # For each term, the blocks between nodes that hold it, and its running count up to each.
    first_slot = np.cumsum(totals + 1) - (totals + 1)
    slots = len(terms.ids) + len(totals)
    _add_repeats(
        lattice.scores,
        terms.ids,
        edges,
        weight * log_rising(concentration, int(totals.max())),
        first_slot,
        np.full(slots, -len(edges) - lattice.scores.shape[1]),
        np.zeros(slots, np.int64),
        np.zeros(len(totals), np.int64),
        np.zeros((2, len(edges))),
    )
    lattice.add_by_length(
        terms.offsets, -weight * log_rising(types * concentration, len(terms.ids))
    )


@kernel
def _add_repeats(
    scores: Floats,
    ids: Ints,
    edges: Ints,
    rising: Floats,
    slot_of: Ints,
    blocks: Ints,
    running: Ints,
    in_block: Ints,
    work: Floats,
) -> None:
    # A block's gain for a term changes with the segment's start only at earlier blocks that
    # hold the term. So record those changes and sum them, rather than visit every token.
    band = scores.shape[1]
    for block in range(len(edges) - 1):
        for token in range(edges[block], edges[block + 1]):
            in_block[ids[token]] += 1
        for token in range(edges[block], edges[block + 1]):
            term = ids[token]
            added = in_block[term]
            if added == 0:
                continue
            in_block[term] = 0
            newest = slot = slot_of[term]
            gain = rising[added]
            work[0, block] += gain
            while blocks[slot] > block - band:
                seen = running[newest] - running[slot - 1]
                wider_gain = rising[seen + added] - rising[seen]
                work[0, blocks[slot]] += wider_gain - gain
                gain = wider_gain
                slot -= 1
            slot_of[term] = newest + 1
            blocks[newest + 1] = block
            running[newest + 1] = running[newest] + added
        gain = 0.0
        for b in range(block + 1 if block < band else band):
            gain += work[0, block - b]
            work[0, block - b] = 0.0
            work[1, block - b] += gain
            scores[block + 1, b] += work[1, block - b]
