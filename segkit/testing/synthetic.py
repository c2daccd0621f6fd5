"""Meetings with planted topics."""

from collections.abc import Sequence

import numpy as np

from segkit.data.segmentation import Segmentation
from segkit.data.transcript import Transcript, Utterance

_SYLLABLES = [consonant + vowel for consonant in "bdfgkmprtvz" for vowel in "aiou"]
_COMMON = "the and we it that is to of a so yeah you in this have for not but with can".split()
_SECONDS_PER_WORD = 0.35


def _word(number: int) -> str:
    digits = np.unravel_index(number % len(_SYLLABLES) ** 3, (len(_SYLLABLES),) * 3)
    return "".join(_SYLLABLES[digit] for digit in digits) + "k"


def synthetic_meeting(
    lengths: Sequence[int] = (60, 90, 50, 80),
    *,
    words: int = 10,
    topical: float = 0.4,
    speakers: int = 4,
    timed: bool = True,
    seed: int = 0,
) -> Transcript:
    """A meeting whose reference `top` holds the planted boundaries.

    Each topic has invented words of its own, and opens with "okay so" after a longer pause.

    Args:
        lengths: Each topic's number of utterances.
        words: The mean number of words in an utterance.
        topical: The share of words that belong to the topic; the rest are common English words.
        speakers: How many people speak; 0 for no speaker labels.
        timed: Whether utterances have times.
        seed: Seeds all choices.
    """
    rng = np.random.default_rng(seed)
    utterances: list[Utterance] = []
    titles, now = {}, 0.0
    for topic, length in enumerate(lengths):
        own = [_word(30 * topic + rank) for rank in range(30)]
        weights = 1 / np.arange(1, len(own) + 1)
        chances = np.append(
            topical * weights / weights.sum(), [(1 - topical) / len(_COMMON)] * len(_COMMON)
        )
        counts = 1 + rng.poisson(words - 1, length)
        said = np.split(rng.choice(own + _COMMON, counts.sum(), p=chances), np.cumsum(counts)[:-1])
        titles[len(utterances)] = own[0]
        for index, tokens in enumerate(said):
            text = " ".join(["okay", "so"] * (index == 0) + tokens.tolist()) + "."
            start = round(now + rng.exponential(0.3) + 4 * (index == 0), 3)
            now = round(start + _SECONDS_PER_WORD * len(tokens), 3)
            speaker = f"speaker {rng.integers(speakers)}" if speakers else None
            utterances.append(
                Utterance(text, start if timed else None, now if timed else None, speaker)
            )
    marks = Segmentation.from_marks(titles, len(utterances))
    return Transcript(utterances, f"synthetic-{seed}", references={"top": marks})
