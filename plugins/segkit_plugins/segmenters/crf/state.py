"""All that a `crf` model holds."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import attrs

from segkit_plugins.inference import Loss
from segkit_plugins.segmenters.crf.network import Network
from segkit_plugins.segmenters.crf.potentials import Weights

# A model is calibrated for one loss, so it stores it. One that stores none was trained for this.
_FIRST_LOSS = Loss(windowdiff=0.3, f1=0.7)
LOSS = Loss(windowdiff=0.3, f1=1.5, near_words=40, usual_agreement=0.68, unevenness=0.1)
_STORED = ("windowdiff", "f1", "near_words", "usual_agreement", "unevenness")


@attrs.frozen(eq=False)
class EngineWeights:
    """The engine's weights for topics or for sub-topics.

    Attributes:
        curvatures: How firmly one meeting pins each weight, which adapting needs.
        calibration: The coefficients of the logistic regression that gives the confidences.
    """

    weights: Weights
    curvatures: Weights
    calibration: tuple[float, ...] = (0.0, 0.0, 1.0)


@attrs.frozen(eq=False)
class State:
    """The network, the loss, and weights for topics and, if any were marked, for sub-topics."""

    network: Network
    levels: tuple[EngineWeights, ...]
    loss: Loss

    def to_plain(self) -> dict[str, Any]:
        """As a model file stores it."""
        return {
            "levels": [attrs.asdict(level) for level in self.levels],
            "scorer": self.network.to_state(),
            "loss": {name: getattr(self.loss, name) for name in _STORED},
        }

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> State:
        """The inverse of `to_plain`. A coefficient that an older model lacks is 0."""
        levels = tuple(
            EngineWeights(
                dict(level["weights"]), dict(level["curvatures"]), (*level["calibration"], 0.0)[:3]
            )
            for level in plain["levels"]
        )
        if not levels:
            raise ValueError("it has no weights")
        loss = attrs.evolve(_FIRST_LOSS, **plain.get("loss", {}))
        return cls(Network.from_state(plain["scorer"]), levels, loss)
