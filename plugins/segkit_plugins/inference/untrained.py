"""Fits untrained features to the document at hand, by a few rounds of EM."""

from collections.abc import Sequence

import numpy as np

import segkit
from segkit import Floats
from segkit_plugins.inference.evidence import Evidence
from segkit_plugins.inference.lattice import Lattice

_WORDS_PER_BOUNDARY = 1200


def first_odds(
    evidence: Sequence[Evidence], document: segkit.Document, options: segkit.Options
) -> list[Floats]:
    """Each feature's log odds if its most extreme values were the boundaries; 0 if undirected."""
    guessed = options.topics or document.size.words / _WORDS_PER_BOUNDARY
    return [
        item.expected_log_odds(item.first_guess(guessed)) if item.sign else np.zeros(len(document))
        for item in evidence
    ]


def with_evidence(
    lattice: Lattice,
    own: Floats,
    evidence: Sequence[Evidence],
    odds: Sequence[Floats],
    rounds: int = 3,
) -> tuple[Lattice, list[Floats]]:
    """The lattice with `own` boundary scores plus the refined log odds, and those odds."""
    for _ in range(rounds if evidence else 0):
        probabilities = lattice.with_boundary_scores(sum(odds, own)).boundary_probabilities()
        odds = [item.expected_log_odds(probabilities) for item in evidence]
    return lattice.with_boundary_scores(sum(odds, own)), list(odds)
