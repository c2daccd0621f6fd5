"""NewPi (Dowman et al. 2008, equation 24)."""

import attrs

import segkit
from segkit import Floats, Ints
from segkit_plugins.priors.expected import lgamma


@attrs.frozen(slots=False)
class NewPi(segkit.BoundaryPrior):
    """Each topic has its own probability of ending at each utterance.

    That probability has a symmetric Beta prior, so both very short and very long topics are likely.
    """

    gamma: float = segkit.parameter(0.01, "The Beta prior's parameter.", above=0)

    def log_length(self, lengths: Ints, size: segkit.Size) -> Floats:
        gamma = self.gamma
        constant = lgamma(2 * gamma) + lgamma(gamma + 1) - 2 * lgamma(gamma)
        return constant + lgamma(lengths - 1 + gamma) - lgamma(lengths + 2 * gamma)
