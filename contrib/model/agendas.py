"""Makes agendas from a meeting's headings, and spoils them as real meetings do."""

from collections.abc import Sequence

import numpy as np

import segkit


def headings(meeting: segkit.Transcript) -> list[str]:
    """The distinct titles of a meeting's marked topics, in order."""
    titles = (topic.title.strip() for topic in meeting.references["top"].segments)
    return list(dict.fromkeys(filter(None, titles)))


def perturbed(
    own: Sequence[str],
    foreign: Sequence[str],
    rng: np.random.Generator,
    removed: float = 0.2,
    added: int = 2,
    swaps: int = 1,
) -> list[str]:
    """The headings with a fraction removed, some pairs swapped and some foreign ones added."""
    dropped = rng.permutation(len(own))[: min(round(removed * len(own)), len(own) - 1)]
    titles = [title for index, title in enumerate(own) if index not in dropped]
    for _ in range(swaps if len(titles) > 1 else 0):
        first, second = rng.choice(len(titles), 2, replace=False)
        titles[first], titles[second] = titles[second], titles[first]
    taken = {title.casefold() for title in own}
    others = [title for title in dict.fromkeys(foreign) if title.casefold() not in taken]
    for index in rng.permutation(len(others))[:added]:
        titles.insert(rng.integers(len(titles) + 1), others[index])
    return titles
