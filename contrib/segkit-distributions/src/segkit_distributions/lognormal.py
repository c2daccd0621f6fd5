"""Log-normal durations."""

import math

import attrs
import numpy as np

import segkit
from segkit import Floats, Ints


@attrs.frozen
class LogNormal(segkit.BoundaryPrior):
    """Topic durations are log-normal, so most topics are short and a few are very long."""

    unit = "seconds"

    median: float = segkit.parameter(240.0, "The median duration, in seconds.", above=0)
    sigma: float = segkit.parameter(1.4, "The standard deviation of the log duration.", above=0)

    def log_length(self, lengths: Ints, size: segkit.Size) -> Floats:
        deviations = np.log(lengths / self.median) / self.sigma
        density = -(deviations**2) / 2 - np.log(lengths * self.sigma * math.sqrt(2 * math.pi))
        # A boundary can fall only between utterances, so the density is multiplied by the mean
        # number of seconds between them.
        step = max(1.0, size.seconds or 0.0) / size.utterances
        return np.asarray(density + math.log(step), np.float64)
