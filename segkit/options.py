"""What a segmenter is asked to do, beyond its own parameters."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import attrs

from segkit.length import Length
from segkit.segmentation import Segmentation

if TYPE_CHECKING:
    from segkit.interfaces import BoundaryPrior, Feature


@attrs.frozen(kw_only=True)
class Options:
    """The resolved options for one document. Only those that the segmenter honours are set.

    Attributes:
        topics: The exact number of segments, at most the number of utterances.
        min_length: No segment may be shorter.
        max_length: No segment may be longer, unless it is a single utterance.
        depth: 2 for sub-topics too; the count is that of the topics.
        priors: The user's priors, or else the segmenter's defaults.
        features: The default features that the document can supply, then the user's.
        seed: The source of all randomness.
        model: What a trainable segmenter's `load` made of its state.
        members: The result of each of the segmenter's `members` on this document.
    """

    topics: int | None = None
    min_length: Length | None = None
    max_length: Length | None = None
    depth: int = 1
    priors: tuple[BoundaryPrior, ...] = ()
    features: tuple[Feature, ...] = ()
    seed: int = 0
    model: Any = None
    members: tuple[Segmentation, ...] = ()
