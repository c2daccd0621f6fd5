"""What a whole recording says about how finely people would cut it.

Each measure raises or lowers the cost of every boundary, by a weight that the CRF learns.
"""

import math

import numpy as np

import segkit

# Between these numbers of words, people mark nearly as many topics in a short recording as in a
# long one. Above them, the number of topics grows with the length.
SIZES = (1000, 15_000)


def capped_size(document: segkit.Document) -> float:
    """The number of words, limited to the range in which it affects the length of a topic."""
    return min(max(document.size.words, SIZES[0]), SIZES[1])


def usual_length(document: segkit.Document) -> float:
    """About how many words a topic has in a recording of this size, over all the corpora."""
    words = min(max(document.size.words, 1), SIZES[1])
    topics = 8 * (words / 5000) ** 0.25 * min(1, words / 1500) ** 0.5
    return float(words / topics)


def granularity_measures(document: segkit.Document) -> dict[str, float]:
    """The recording's size, who talks, how often the speaker changes and how informal it is."""
    words, who = max(1, document.size.words), document.speaker_ids
    measures = {
        "one": 1.0,
        "unit": math.log(words / len(document) / 10),
        "size": math.log(capped_size(document) / 5000),
        "tiny": math.log(min(1, words / SIZES[0])),
        "has speakers": 0.0,
        "speaker entropy": 0.0,
        "turn rate": 0.0,
        "filler rate": 0.0,
    }
    if "speakers" in document.provides:
        shares = np.bincount(who, document.word_counts) / words + 1e-9
        measures["has speakers"] = 1.0
        measures["speaker entropy"] = min(2.0, float(-shares @ np.log(shares)))
        measures["turn rate"] = math.log((1 + np.count_nonzero(np.diff(who))) / words * 50)
    if fillers := document.language.fillers:
        is_filler = np.array([word in fillers for word in document.words.vocabulary], np.bool_)
        rate = (np.count_nonzero(is_filler[document.words.ids]) + 1) / words
        measures["filler rate"] = math.log(rate + 0.003) + 4.5
    return measures
