"""Documents small enough to enumerate."""

import numpy as np

import segkit

ENGLISH = segkit.build(segkit.Language, "en")


def document_of(utterances):
    transcript = (
        utterances if isinstance(utterances, segkit.Transcript) else segkit.Transcript(utterances)
    )
    return segkit.Document(transcript, ENGLISH)


def tiny_transcript(seed, size=8, most_words=4):
    rng = np.random.default_rng(seed)
    starts = np.cumsum(rng.uniform(0.2, 4, size)).round(2)
    return segkit.Transcript(
        segkit.Utterance(
            " ".join(rng.choice(["cat", "dog", "fish", "bird"], rng.integers(most_words + 1))),
            float(start),
            float(start) + 1,
            str(rng.integers(3)),
        )
        for start in starts
    )


def frequencies(segmentations, log_weights, size):
    """Each utterance's chance of being a boundary."""
    weights = np.exp(np.array(log_weights) - max(log_weights))
    chances = np.zeros(size)
    for boundaries, weight in zip(segmentations, weights / weights.sum(), strict=True):
        chances[list(boundaries)] += weight
    return chances
