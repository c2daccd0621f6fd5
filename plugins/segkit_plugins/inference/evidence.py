"""Features as per-utterance log odds of a boundary, through their likelihoods."""

from __future__ import annotations

import math
from collections.abc import Sequence

import attrs
import numpy as np

import segkit
from segkit import Bools, Floats, Ints
from segkit_plugins.inference.lattice import Lattice

_WORDS_PER_BOUNDARY = 1200

# A likelihood's drawn parameters at boundaries, and elsewhere.
Parameters = tuple[tuple[float, ...], tuple[float, ...]]


def feature_values(feature: segkit.Feature, document: segkit.Document) -> Floats:
    """A feature's checked values. Its windows stop at the edge of each joined recording."""
    pieces = []
    with segkit.blame(feature):
        for part in document.parts:
            values = np.asarray(feature.values(part), np.float64)
            pieces.append(checked(values, len(part), "values"))
    return np.concatenate(pieces)


def checked(values: Floats, size: int, method: str) -> Floats:
    """What a plugin's method returned, if it is one finite number for each of `size` items."""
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
        levels: The distinct values, ascending; `levels[level_of]` is `values`.
    """

    name: str
    likelihood: segkit.FeatureLikelihood
    values: Floats
    sign: int
    levels: Floats
    level_of: Ints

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
                checked(prepared, len(values), "prepare").setflags(write=False)
            sign = {"rises": 1, "falls": -1, None: 0}[feature.direction]
            found.append(
                cls(name, likelihood, prepared, sign, *np.unique(prepared, return_inverse=True))
            )
        return found

    def first_guess(self, boundaries: float) -> Floats:
        """Shape (utterances,): that many boundaries, spread over the most extreme values."""
        ranked = self.sign * self.values
        rank = int(np.clip(round(boundaries), 1, len(ranked)))
        extreme = (ranked >= np.partition(ranked, -rank)[-rank]) & (ranked > ranked.min())
        return np.append(0.0, extreme * min(1.0, rank / max(1, int(extreme.sum()))))

    def expected_log_odds(self, probabilities: Floats) -> Floats:
        """Shape (utterances,): log odds under the classes that the probabilities imply."""
        weights, predictive = probabilities[1:], self.likelihood.log_predictive
        with segkit.blame(self.likelihood):
            at, away = (predictive(self.levels, self.values, w) for w in (weights, 1 - weights))
            odds = checked(at - away, len(self.levels), "log_predictive")
        if self.sign:
            # A wide boundary class would otherwise claim the outliers of the wrong side too.
            rising = odds[:: self.sign]
            lowest = int(np.argmin(rising[: (len(rising) + 1) // 2]))
            rising[:lowest] = rising[lowest]
            rising[:] = np.maximum.accumulate(rising)
        return np.append(0.0, odds[self.level_of])

    def first_parameters(self, boundaries: int, rng: np.random.Generator) -> Parameters:
        """A chain's start, which already points in the feature's direction."""
        # Without a direction, any values will do; none would leave a class to its vague prior.
        chances = self.first_guess(boundaries)[1:] if self.sign else boundaries / len(self.values)
        drawn = self._drawn(rng.random(len(self.values)) < chances, rng)
        return drawn if self._points_right(drawn) else drawn[::-1]

    def redrawn(self, current: Parameters, opens: Bools, rng: np.random.Generator) -> Parameters:
        """Parameters given the boundaries. A draw against the direction leaves `current`.

        That is a Metropolis step under the prior restricted to the right direction, so it is exact.
        """
        drawn = self._drawn(opens, rng)
        return drawn if self._points_right(drawn) else current

    def log_odds(self, parameters: Parameters) -> Floats:
        """Shape (utterances - 1,)."""
        with segkit.blame(self.likelihood):
            at, away = (self.likelihood.log_density(self.levels, drawn) for drawn in parameters)
            return checked(at - away, len(self.levels), "log_density")[self.level_of]

    def log_marginal(self, opens: Bools) -> float:
        """The log probability of the values, given which of their utterances open a segment."""
        with segkit.blame(self.likelihood):
            sides = [self.likelihood.log_marginal(self.values[side]) for side in (opens, ~opens)]
            if not all(map(math.isfinite, sides)):
                raise ValueError("log_marginal returned NaN or infinity")
            return sum(sides)

    def _drawn(self, opens: Bools, rng: np.random.Generator) -> Parameters:
        with segkit.blame(self.likelihood):
            at, away = (self.likelihood.draw(self.values[side], rng) for side in (opens, ~opens))
            if not (math.isfinite(at[0]) and math.isfinite(away[0])):
                raise ValueError("draw returned NaN or infinity")
            return at, away

    def _points_right(self, parameters: Parameters) -> bool:
        return self.sign * (parameters[0][0] - parameters[1][0]) >= 0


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
