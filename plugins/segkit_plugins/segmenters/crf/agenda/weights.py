"""The learned weights. They are apart from the model, so that any model can follow an agenda."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from segkit import Floats

PATH = Path(__file__).with_name("weights.json")
# The ways in which a meeting may keep to its agenda. The other possibility is not to at all.
REGIMES = ("closely", "loosely")
KINDS = ("in order", "out of order", "unplanned")

Weights = Mapping[str, float]


@cache
def shipped_weights() -> Weights:
    """The weights that `contrib/model/build_agenda.py` wrote."""
    return dict(json.loads(PATH.read_text(encoding="utf-8")))


def topic_scores(weights: Weights, items: int) -> Floats:
    """Shape (regimes, kinds). A topic that is out of order shares its weight among the items."""
    scores = [[weights.get(f"{regime}: {kind}", 0.0) for kind in KINDS] for regime in REGIMES]
    return np.asarray(np.array(scores) - [0, math.log(items), 0])


def regime_scores(weights: Weights, overall: Mapping[str, float]) -> Floats:
    """Shape (regimes,): the log weight of each, where that of an unrelated agenda is 0."""
    return np.array(
        [
            sum(weights.get(f"{regime}: {name}", 0.0) * value for name, value in overall.items())
            for regime in REGIMES
        ]
    )
