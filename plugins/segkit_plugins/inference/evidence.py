"""Features as per-utterance log odds of a boundary, through their likelihoods."""

from __future__ import annotations

from collections.abc import Sequence

import attrs
import numpy as np

import segkit
from segkit import Floats


def feature_values(feature: segkit.Feature, document: segkit.Document) -> Floats:
    """A feature's checked values. Its windows stop at the edge of each joined recording."""
    pieces = []
    with segkit.blame(feature):
        for part in document.parts:
            values = np.asarray(feature.values(part), np.float64)
            pieces.append(_checked(values, len(part), "values"))
    return np.concatenate(pieces)


def _checked(values: Floats, size: int, method: str) -> Floats:
    if np.shape(values) != (size,):
        raise ValueError(f"{method} returned shape {np.shape(values)}, not ({size},)")
    if not np.isfinite(values).all():
        raise ValueError(f"{method} returned NaN or infinity")
    return values


@attrs.frozen(eq=False)
class Evidence:
    """One feature on one document.

    Attributes:
        values: Shape (utterances - 1,), as prepared; the first utterance is in neither class.
        sign: 1 if values rise at boundaries, -1 if they fall, 0 if either may happen.
    """

    name: str
    likelihood: segkit.FeatureLikelihood
    values: Floats
    sign: int

    @classmethod
    def of(cls, features: Sequence[segkit.Feature], document: segkit.Document) -> list[Evidence]:
        """The evidence of each feature that varies in the document."""
        found = []
        for feature in features:
            values, name = feature_values(feature, document)[1:], segkit.name_of(feature)
            likelihood = feature.likelihood
            if likelihood is None or len(values) == 0 or np.ptp(values) == 0:
                continue
            with segkit.blame(likelihood):
                try:
                    prepared = np.asarray(likelihood.prepare(values), np.float64)
                except segkit.OptionError as error:
                    raise segkit.OptionError(f"feature {name!r}: {error}") from None
                _checked(prepared, len(values), "prepare").setflags(write=False)
            sign = {"rises": 1, "falls": -1, None: 0}[feature.direction]
            found.append(cls(name, likelihood, prepared, sign))
        return found

    def first_guess(self, boundaries: float) -> Floats:
        """Shape (utterances,): that many boundaries, spread over the most extreme values."""
        ranked = self.sign * self.values
        rank = int(np.clip(round(boundaries), 1, len(ranked)))
        extreme = (ranked >= np.partition(ranked, -rank)[-rank]) & (ranked > ranked.min())
        return np.append(0.0, extreme * min(1.0, rank / max(1, int(extreme.sum()))))

    def expected_log_odds(self, probabilities: Floats) -> Floats:
        """Shape (utterances,): log odds under the classes that the probabilities imply."""
        weights = probabilities[1:]
        with segkit.blame(self.likelihood):
            at = self.likelihood.log_predictive(self.values, self.values, weights)
            away = self.likelihood.log_predictive(self.values, self.values, 1 - weights)
            odds = _checked(at - away, len(weights), "log_predictive")
        if self.sign:
            # A wide boundary class would otherwise claim the outliers of the wrong side too.
            order = np.argsort(self.sign * self.values, kind="stable")
            ordered = odds[order]
            lowest = int(np.argmin(ordered[: len(ordered) // 2 + 1]))
            ordered[:lowest] = ordered[lowest]
            odds[order] = np.maximum.accumulate(ordered)
        return np.append(0.0, odds)
