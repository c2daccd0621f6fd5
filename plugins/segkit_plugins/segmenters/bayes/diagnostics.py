"""Measures whether chains agree. R-hat and the effective sample size follow Vehtari et al. 2021."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from segkit import Floats, Ints
from segkit_plugins.inference import Posterior


def _split_scores(traces: Floats) -> Floats | None:
    """Split each chain in half, and turn the draws into normal scores by their rank.

    The result is None if the chains are too short or never vary.
    """
    half = traces.shape[1] // 2
    halves = np.concatenate((traces[:, :half], traces[:, traces.shape[1] - half :]))
    if half < 2 or np.ptp(halves) == 0:
        return None
    _, index, counts = np.unique(halves, return_inverse=True, return_counts=True)
    ranks = np.cumsum(counts) - (counts - 1) / 2
    scores = np.array([NormalDist().inv_cdf(p) for p in (ranks - 3 / 8) / (halves.size + 1 / 4)])
    return np.asarray(scores[index].reshape(halves.shape))


def _variances(scores: Floats) -> tuple[float, float]:
    """The mean variance within a chain, and the estimated variance of the whole distribution."""
    draws = scores.shape[1]
    within = float(scores.var(1, ddof=1).mean())
    return within, within * (draws - 1) / draws + float(scores.mean(1).var(ddof=1))


def r_hat(traces: Floats) -> float | None:
    """The R-hat of traces with shape (chains, draws), which is near 1 if the chains agree.

    It is None if the chains are too short or never vary.
    """
    scores = _split_scores(traces)
    if scores is None:
        return None
    within, overall = _variances(scores)
    # If each chain is stuck at a different value, R-hat is infinite. It is capped because JSON
    # cannot hold infinity.
    return float(np.sqrt(overall / max(within, overall * 1e-6)))


def effective_sample_size(traces: Floats) -> float | None:
    """How many independent draws the traces, shape (chains, draws), are worth."""
    scores = _split_scores(traces)
    if scores is None:
        return None
    draws = scores.shape[1]
    spectrum = np.abs(np.fft.rfft(scores - scores.mean(1, keepdims=True), 2 * draws)) ** 2
    covariances = np.fft.irfft(spectrum)[:, :draws].mean(0) / draws
    within, overall = _variances(scores)
    correlations = np.append(1.0, 1 - (within - covariances[1:]) / overall)
    # Geyer's initial monotone sequence sums neighbouring correlations until a sum is negative.
    pairs = np.minimum.accumulate(correlations[: draws // 2 * 2].reshape(-1, 2).sum(1)).clip(0)
    return float(scores.size / max(2 * pairs.sum() - 1, 1 / np.log10(scores.size)))


def boundary_error(chains: Sequence[Sequence[Ints]], size: int) -> float | None:
    """The mean standard error, across chains, of the probability that a window has a boundary.

    As in Pk, a window is half as long as the mean segment. If there is only one chain, its two
    halves are compared.

    Args:
        chains: Each chain's samples of the boundaries.
        size: The number of utterances.
    """
    if len(chains) == 1:
        half = len(chains[0]) // 2
        chains = [chains[0][:half], chains[0][half:]]
    if size == 1 or not all(len(samples) for samples in chains):
        return None
    segments = np.mean([len(sample) + 1 for samples in chains for sample in samples])
    window = max(1, round(size / segments / 2))
    first = np.arange(size - window)
    chances = np.array(
        [Posterior.of_samples(samples, size).together(first, first + window) for samples in chains]
    )
    return float(chances.std(0, ddof=1).mean() / np.sqrt(len(chains)))
