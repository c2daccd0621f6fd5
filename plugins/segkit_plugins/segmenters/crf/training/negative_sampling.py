"""Negative sampling: the network is fitted on the utterances near marks, and a few others."""

from __future__ import annotations

import attrs
import numpy as np
from scipy import sparse

from segkit import Floats, Ints
from segkit_plugins.segmenters.crf.network import Float32s, Network
from segkit_plugins.segmenters.crf.training.examples import Example

# People disagree by about a sentence on where a topic opens, so neighbours get part of the credit.
_NEAR_WORDS = 20
_NEAR_CREDIT = 0.3
_SUBTOPIC_WEIGHT = 0.3
_NEGATIVES_PER_BOUNDARY = 12


@attrs.frozen(eq=False)
class SampledRows:
    """The utterances of one example that are near its marks, and a random sample of the rest.

    Attributes:
        importance: Each row's importance weight, which is how many utterances it represents.
        credit: Shape (marks, rows): how right each row is for each mark.
        weights: Shape (marks,).
    """

    dense: Float32s
    cues: sparse.csr_array
    importance: Floats
    credit: sparse.csr_array
    weights: Floats

    @classmethod
    def of(cls, example: Example, network: Network, rng: np.random.Generator) -> SampledRows | None:
        """The rows, or None if the example has no boundary."""
        top, marks = (
            example.reference.boundaries,
            np.array(example.reference.flattened().boundaries),
        )
        if len(marks) == 0:
            return None
        places = example.document.words.offsets[:-1]
        firsts = np.searchsorted(places, places[marks] - _NEAR_WORDS).clip(1)
        lasts = np.searchsorted(places, places[marks] + _NEAR_WORDS, "right")
        near = [np.arange(first, last) for first, last in zip(firsts, lasts, strict=True)]
        chances = np.full(
            len(places), min(1, _NEGATIVES_PER_BOUNDARY * (len(top) + 2) / len(places))
        )
        chances[np.concatenate(near)], chances[0] = 1, 0
        rows = np.flatnonzero(rng.random(len(places)) < chances)
        owner, columns = (
            np.repeat(np.arange(len(marks)), list(map(len, near))),
            np.concatenate(near),
        )
        credit = np.where(columns == marks[owner], 1.0, _NEAR_CREDIT)
        return cls(
            network.matrix(example.inputs, rows),
            _cue_counts(example, network, rows),
            1 / chances[rows],
            sparse.csr_array(
                (credit, (owner, np.searchsorted(rows, columns))), (len(marks), len(rows))
            ),
            example.weight * np.where(np.isin(marks, top), 1.0, _SUBTOPIC_WEIGHT),
        )


def _cue_counts(example: Example, network: Network, rows: Ints) -> sparse.csr_array:
    """Shape (rows, cue weights), by table, then zone, then term."""
    blocks = [sparse.csr_array((len(rows), 0), dtype=np.float32)]
    for name, table in network.cues.items():
        bags, width = example.inputs.bags.get(name), len(table.weights)
        token_rows = table.rows(bags) if bags else np.zeros(0, np.int64)
        for zone in table.zones:
            first, last = (
                (edge[rows] for edge in bags.zones[zone])
                if bags and zone in bags.zones
                else (0 * rows, 0 * rows)
            )
            owner = np.repeat(np.arange(len(rows)), last - first)
            terms = token_rows[np.arange(len(owner)) + (last - np.cumsum(last - first))[owner]]
            known = terms < width - 1
            entries = (
                np.ones(known.sum(), np.float32),
                (owner[known].astype(np.int32), terms[known].astype(np.int32)),
            )
            blocks.append(sparse.csr_array(entries, (len(rows), width)))
    return sparse.hstack(blocks, format="csr")
