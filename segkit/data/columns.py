"""What a feature gives a trained model: named columns, dense or sparse."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import attrs

from segkit.data.arrays import Floats, Ints


@attrs.frozen(eq=False)
class Bags:
    """Sparse columns: how often each term occurs in each zone around an utterance.

    Attributes:
        ids: Shape (tokens,), each an index into `vocabulary`.
        vocabulary: The distinct terms, spelt alike in every document.
        zones: By name, two arrays of shape (utterances,): utterance u counts the tokens
            `ids[first[u]:last[u]]`.
    """

    ids: Ints
    vocabulary: Sequence[str]
    zones: Mapping[str, tuple[Ints, Ints]]


Columns: TypeAlias = Mapping[str, Floats | Bags]
