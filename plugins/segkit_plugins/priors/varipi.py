"""VariPi (Dowman et al. 2008, equations 4 and 5, without the fixed first boundary)."""

import attrs

import segkit
from segkit import Floats, Ints
from segkit_plugins.priors.expected import lgamma


@attrs.frozen
class VariPi(segkit.BoundaryPrior):
    """Every utterance has the same unknown probability of starting a topic.

    That probability has a symmetric Beta prior and is integrated out.
    """

    gamma: float = segkit.parameter(0.01, "The Beta prior's parameter.", above=0)

    def log_count(self, counts: Ints, size: segkit.Size) -> Floats:
        return lgamma(counts - 1 + self.gamma) + lgamma(size.utterances - counts + self.gamma)
