"""Rank-normalised split R-hat and bulk effective sample size (Vehtari et al. 2021)."""

from statistics import NormalDist

import numpy as np

from segkit import Floats


def _split_scores(traces: Floats) -> Floats | None:
    """Each chain's halves as normal scores; None if they are too short or never vary."""
    half = traces.shape[1] // 2
    halves = np.concatenate((traces[:, :half], traces[:, traces.shape[1] - half :]))
    if half < 2 or np.ptp(halves) == 0:
        return None
    _, index, counts = np.unique(halves, return_inverse=True, return_counts=True)
    ranks = np.cumsum(counts) - (counts - 1) / 2
    scores = np.array([NormalDist().inv_cdf(p) for p in (ranks - 3 / 8) / (halves.size + 1 / 4)])
    return np.asarray(scores[index].reshape(halves.shape))


def _variances(scores: Floats) -> tuple[float, float]:
    """The mean variance within chains, and the estimate of the variance over all."""
    draws = scores.shape[1]
    within = float(scores.var(1, ddof=1).mean())
    return within, within * (draws - 1) / draws + float(scores.mean(1).var(ddof=1))


def r_hat(traces: Floats) -> float | None:
    """For traces of shape (chains, draws): near 1 if they agree; None if it cannot be told."""
    scores = _split_scores(traces)
    if scores is None:
        return None
    within, overall = _variances(scores)
    # Chains that each stick at a value of their own disagree without limit; JSON has no infinity.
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
    # Geyer's initial monotone sequence: sums of neighbours, until one is negative.
    pairs = np.minimum.accumulate(correlations[: draws // 2 * 2].reshape(-1, 2).sum(1)).clip(0)
    return float(scores.size / max(2 * pairs.sum() - 1, 1 / np.log10(scores.size)))
