"""Adam (Kingma and Ba 2015), with the later half of its iterates averaged."""

from collections.abc import Callable

import numpy as np

from segkit import Floats

_MEAN_DECAY = 0.9
_VARIANCE_DECAY = 0.99


def adam(
    gradient_at: Callable[[Floats, int], Floats], start: Floats, learning_rate: Floats, steps: int
) -> Floats:
    """The mean of the weights in the later half of the steps.

    Args:
        gradient_at: Gives the gradient for some weights and the number of the step, from 1.
        start: The first weights.
        learning_rate: One for each weight.
        steps: How many to take.
    """
    weights = start.copy()
    mean, variance, total = np.zeros((3, len(weights)))
    for step in range(1, steps + 1):
        gradient = gradient_at(weights, step)
        mean += (1 - _MEAN_DECAY) * (gradient - mean)
        variance += (1 - _VARIANCE_DECAY) * (gradient**2 - variance)
        spread = np.sqrt(variance / (1 - _VARIANCE_DECAY**step)) + 1e-8
        weights -= learning_rate * mean / (1 - _MEAN_DECAY**step) / spread
        total += weights * (step > steps // 2)
    return np.asarray(total / (steps - steps // 2))
