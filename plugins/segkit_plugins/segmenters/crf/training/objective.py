"""What the network's training minimises, and its gradient.

Given that a topic opens somewhere in a meeting, the network says which utterance opens it, by a
softmax over the meeting. Asking only that makes it blind to how long a corpus's topics are. The
loss is minus the weighted log probability of the marks, plus L2 and L1 penalties.
"""

from __future__ import annotations

from collections.abc import Sequence

import attrs
import numpy as np
from scipy import sparse

from segkit import Floats, Ints
from segkit_plugins.segmenters.crf.network import Float32s
from segkit_plugins.segmenters.crf.training.negative_sampling import SampledRows


class Batch:
    """The sampled rows of some examples, stacked.

    Args:
        parts: The examples' rows.
        label_noise: The odds that a mark has nothing to do with the evidence.
    """

    def __init__(self, parts: Sequence[SampledRows], label_noise: float):
        self.dense = np.ascontiguousarray(np.concatenate([rows.dense for rows in parts]))
        self.cues = sparse.vstack([rows.cues for rows in parts], format="csr")
        self._credit = sparse.block_diag([rows.credit for rows in parts], format="csr")
        self._importance = np.concatenate([rows.importance for rows in parts])
        self._weights = np.concatenate([rows.weights for rows in parts])
        self._row_owner = np.repeat(np.arange(len(parts)), [len(rows.dense) for rows in parts])
        self._mark_owner = np.repeat(np.arange(len(parts)), [len(rows.weights) for rows in parts])
        self._firsts = np.flatnonzero(np.diff(self._row_owner, prepend=-1))
        sizes = np.bincount(self._row_owner, self._importance)
        self._noise = label_noise * (self._credit.sum(1) / sizes[self._mark_owner])

    def softmax_loss(self, scores: Float32s) -> tuple[float, Float32s]:
        """Minus the log probability of the marks, and its derivative by each row's score."""
        owner, firsts = self._row_owner, self._firsts
        shifted = scores - np.maximum.reduceat(scores, firsts)[owner]
        odds = np.exp(shifted.clip(-60), dtype=np.float64)
        softmax = odds / np.add.reduceat(odds * self._importance, firsts)[owner]
        right = self._credit @ softmax
        by_mark = self._weights / (right + self._noise)
        normaliser = np.bincount(self._mark_owner, by_mark * right)[owner] * self._importance
        gradient = softmax * (normaliser - by_mark @ self._credit)
        return -float(self._weights @ np.log(right + self._noise)), np.asarray(gradient, np.float32)

    def loss(self, weights: Floats, edges: Ints, dense: Float32s) -> tuple[float, Floats]:
        """The softmax loss of a network, and its gradient by backpropagation.

        Args:
            weights: The linear, hidden, bias, output and cue weights, one after another.
            edges: Where one of those ends and the next begins.
            dense: This batch's `dense`, after dropout.
        """
        linear, hidden, bias, output, cues = np.split(weights.astype(np.float32), edges)
        units = np.maximum(dense @ hidden.reshape(len(linear), len(bias)) + bias, 0)
        loss, by_score = self.softmax_loss(dense @ linear + units @ output + self.cues @ cues)
        by_unit = (units > 0) * np.outer(by_score, output)
        gradients = [
            by_score @ dense,
            (dense.T @ by_unit).ravel(),
            by_unit.sum(0),
            by_score @ units,
            by_score @ self.cues,
        ]
        return loss, np.concatenate(gradients)


@attrs.frozen(eq=False)
class Penalty:
    """An L2 and a smoothed L1 penalty on each weight's distance from `centre`.

    Attributes:
        smoothing: The L1 penalty is quadratic within about this distance.
    """

    centre: Floats
    l2: Floats
    l1: float
    smoothing: Floats

    def value(self, weights: Floats) -> float:
        """The penalty."""
        shift = weights - self.centre
        absolute = self.smoothing * np.logaddexp(shift / self.smoothing, -shift / self.smoothing)
        return float(self.l2 @ shift**2 / 2 + self.l1 * absolute.sum())

    def gradient(self, weights: Floats) -> Floats:
        """The derivative of `value`."""
        shift = weights - self.centre
        return np.asarray(self.l2 * shift + self.l1 * np.tanh(shift / self.smoothing))
