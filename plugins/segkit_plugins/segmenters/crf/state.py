"""All that a `crf` model holds."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import attrs
import numpy as np

import segkit
from segkit import Floats
from segkit_plugins.segmenters.crf.network import Network
from segkit_plugins.segmenters.crf.potentials import Weights


def logit(chances: Floats) -> Floats:
    """Log odds, kept finite."""
    bounded = chances.clip(1e-3, 1 - 1e-3)
    return np.asarray(np.log(bounded / (1 - bounded)))


@attrs.frozen(eq=False)
class EngineWeights:
    """The engine's weights for topics or for sub-topics.

    Attributes:
        curvatures: How firmly one meeting pins each weight, which adapting needs.
        calibration: The slope and intercept that turn the posterior's log odds of a boundary
            nearby into those of being right.
    """

    weights: Weights
    curvatures: Weights
    calibration: tuple[float, float] = (1.0, 0.0)

    def calibrated(self, segmentation: segkit.Segmentation) -> segkit.Segmentation:
        """The segmentation with the chance of being right in place of the posterior's chance."""
        (slope, intercept), (first, *rest) = self.calibration, segmentation.segments
        odds = slope * logit(np.array([segment.confidence for segment in rest])) + intercept
        chances = (1 / (1 + np.exp(-odds))).round(4).tolist()
        rest = [attrs.evolve(s, confidence=c) for s, c in zip(rest, chances, strict=True)]
        return attrs.evolve(segmentation, segments=(first, *rest))


@attrs.frozen(eq=False)
class State:
    """The network, and a level for topics and, if any were marked, one for sub-topics."""

    network: Network
    levels: tuple[EngineWeights, ...]

    def to_plain(self) -> dict[str, Any]:
        """As a model file stores it."""
        return {
            "levels": [attrs.asdict(level) for level in self.levels],
            "scorer": self.network.to_state(),
        }

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> State:
        """The inverse of `to_plain`."""
        levels = tuple(
            EngineWeights(
                dict(level["weights"]), dict(level["curvatures"]), tuple(level["calibration"])
            )
            for level in plain["levels"]
        )
        if not levels:
            raise ValueError("it has no weights")
        return cls(Network.from_state(plain["scorer"]), levels)
