"""Turns features into the log odds of a boundary at each utterance, without training."""

from __future__ import annotations

import math
from collections.abc import Sequence

import attrs
import numpy as np

import segkit
from segkit import Bools, Floats, Ints
from segkit_plugins.inference.lattice import Lattice

_WORDS_PER_BOUNDARY = 1200

# The parameters drawn for a likelihood: first those at boundaries, then those elsewhere.
Parameters = tuple[tuple[float, ...], tuple[float, ...]]


def feature_values(feature: segkit.Feature, document: segkit.Document) -> Floats:
    """A feature's values, checked, and computed separately for each recording that was joined."""
    pieces = []
    with segkit.blame(feature):
        for part in document.parts:
            values = np.asarray(part.computed(feature.values), np.float64)
            pieces.append(checked(values, len(part), "values"))
    return np.concatenate(pieces)


def checked(values: Floats, size: int, method: str) -> Floats:
    """Return a plugin's `values`, or raise `ValueError` unless they are `size` finite numbers."""
    if np.shape(values) != (size,):
        raise ValueError(f"{method} returned shape {np.shape(values)}, not ({size},)")
    if not np.isfinite(values).all():
        raise ValueError(f"{method} returned NaN or infinity")
    return values


@attrs.frozen(eq=False)
class Evidence:
    """What one feature says about the boundaries of one document.

    The utterances fall into two classes: those that open a segment, and the others. The feature's
    likelihood is fitted to each class.

    Attributes:
        values: Shape (utterances - 1,): the values as the likelihood prepared them. The first
            utterance is left out, because it belongs to neither class.
        sign: 1 if values rise at boundaries, -1 if they fall, 0 if either may happen.
        levels: The distinct values in ascending order, so that `levels[level_of]` equals `values`.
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
        """Initial boundary probabilities, with shape (utterances,).

        The given number of boundaries is spread over the utterances with the most extreme values.
        """
        ranked = self.sign * self.values
        rank = int(np.clip(round(boundaries), 1, len(ranked)))
        extreme = (ranked >= np.partition(ranked, -rank)[-rank]) & (ranked > ranked.min())
        return np.append(0.0, extreme * min(1.0, rank / max(1, int(extreme.sum()))))

    def expected_log_odds(self, probabilities: Floats) -> Floats:
        """The log odds of a boundary at each utterance, with shape (utterances,).

        The two classes are fitted with the boundary `probabilities` as soft labels.
        """
        weights, predictive = probabilities[1:], self.likelihood.log_predictive
        with segkit.blame(self.likelihood):
            at, away = (predictive(self.levels, self.values, w) for w in (weights, 1 - weights))
            odds = checked(at - away, len(self.levels), "log_predictive")
        if self.sign:
            # Make the odds monotonic. Otherwise a boundary class with a wide spread would also
            # claim the outliers on the wrong side.
            rising = odds[:: self.sign]
            lowest = int(np.argmin(rising[: (len(rising) + 1) // 2]))
            rising[:lowest] = rising[lowest]
            rising[:] = np.maximum.accumulate(rising)
        return np.append(0.0, odds[self.level_of])

    def first_parameters(self, boundaries: int, rng: np.random.Generator) -> Parameters:
        """A Markov chain's first parameters, which agree with the feature's direction."""
        # A feature without a direction starts from random utterances. An empty class would be drawn
        # from its prior alone, which is too vague.
        chances = self.first_guess(boundaries)[1:] if self.sign else boundaries / len(self.values)
        drawn = self._drawn(rng.random(len(self.values)) < chances, rng)
        return drawn if self._points_right(drawn) else drawn[::-1]

    def redrawn(self, current: Parameters, opens: Bools, rng: np.random.Generator) -> Parameters:
        """Draw new parameters, given which utterances open a segment.

        A draw that contradicts the feature's direction is rejected, and `current` is kept. This is
        an exact Metropolis step for the prior restricted to that direction.
        """
        drawn = self._drawn(opens, rng)
        return drawn if self._points_right(drawn) else current

    def log_odds(self, parameters: Parameters) -> Floats:
        """The log odds of a boundary under these parameters, with shape (utterances - 1,)."""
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
    """Each feature's initial log odds, which take its most extreme values to be the boundaries.

    A feature without a direction starts at 0.
    """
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
    """Fit the features to this document, and add their log odds to the lattice.

    The fit runs `rounds` of expectation-maximisation, starting from `odds`. `own` holds the
    segmenter's own boundary scores. The result is the new lattice and each feature's fitted odds.
    """
    for _ in range(rounds if evidence else 0):
        probabilities = lattice.with_boundary_scores(sum(odds, own)).boundary_probabilities()
        odds = [item.expected_log_odds(probabilities) for item in evidence]
    return lattice.with_boundary_scores(sum(odds, own)), list(odds)
