"""Chooses among the model's titles for a topic."""

import math
import re
from collections.abc import Iterable, Sequence

import segkit
from segkit_plugins.titlers.base import capitalised
from segkit_plugins.titlers.t5.grounding import content_stems, unsaid

# Short titles are the likeliest only because they are short, so each word earns this much.
_WORD_BONUS = 0.7
_TEMPERATURE = 2.0
# The votes of the default's best titles, which come from the whole topic. The model has one in all.
_DEFAULT_VOTES = (0.6, 0.3, 0.2)


def best_first(
    language: segkit.Language,
    written: Sequence[tuple[str, float]],
    said: set[str],
    defaults: Iterable[str],
) -> list[str]:
    """The model's sound titles, ordered by how well each agrees with the others and the default's.

    That is minimum Bayes risk decoding (Kumar and Byrne 2004), with the F1 of the content words.

    Args:
        written: The model's titles, with their log probabilities.
        said: The stems of the topic's words.
        defaults: The default titler's titles, best first.
    """
    sound = [
        (title, set(stems), math.exp((score + _WORD_BONUS * len(stems)) / _TEMPERATURE))
        for title, score in written
        if (stems := content_stems(language, title))
        and len(set(stems)) == len(stems)
        and not unsaid(language, title, said)
    ]
    total = sum(weight for _, _, weight in sound)
    votes = [(stems, weight / total) for _, stems, weight in sound]
    for vote, title in zip(_DEFAULT_VOTES, defaults, strict=False):
        votes.append((set(content_stems(language, title)), vote))

    def agreement(stems: set[str]) -> float:
        return sum(vote * len(stems & other) / (len(stems) + len(other)) for other, vote in votes)

    sound.sort(key=lambda row: -agreement(row[1]))
    return [capitalised(re.sub(r"\bq&a\b", "Q&A", title)) for title, _, _ in sound]
