"""What a segmenter is asked to do, beyond its own parameters."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

import attrs

from segkit.data.length import Length
from segkit.data.option import SEGMENTING, option
from segkit.data.segmentation import Segmentation

if TYPE_CHECKING:
    from segkit.data.agenda import Agenda
    from segkit.interfaces import BoundaryPrior, Feature


@attrs.frozen(kw_only=True)
class Constraints:
    """The options that shape one segmentation. A segmenter must honour or refuse each of them."""

    topics: int | None = option(
        None,
        "N",
        "The number of topics, or a range such as 8-12. With evaluate, 'reference' gives each "
        "meeting's own.",
        SEGMENTING,
        least=1,
    )
    min_length: Length | None = option(
        None, "LENGTH", "The shortest topic, such as 90s, 5m, 10:00 or 400w.", SEGMENTING
    )
    max_length: Length | None = option(None, "LENGTH", "The longest topic.", SEGMENTING)
    depth: Literal[1, 2] = option(1, "1|2", "With 2, topics are split into sub-topics.", SEGMENTING)


UNCONSTRAINED: dict[str, Any] = attrs.asdict(Constraints())
# What a segmenter can list in `honours`.
HONOURABLE = (*UNCONSTRAINED, "priors", "features", "agenda")


@attrs.frozen(kw_only=True)
class Options(Constraints):
    """The resolved options for one document. Only those that the segmenter honours are set.

    Attributes:
        topics: The exact number of topics, at most the number of utterances.
        min_length: No topic may be shorter.
        max_length: No topic may be longer, unless it is a single utterance.
        depth: 2 asks for sub-topics too. The count is still that of the topics.
        priors: The user's priors, or else the segmenter's defaults.
        features: The default features that the document can supply, then the user's.
        agenda: The items that were planned, if the user gave any.
        seed: The source of all randomness.
        model: What a trainable segmenter's `load` made of its state.
        members: The result of each of the segmenter's `members` on this document.
    """

    priors: tuple[BoundaryPrior, ...] = ()
    features: tuple[Feature, ...] = ()
    agenda: Agenda = ()
    seed: int = 0
    model: Any = None
    members: tuple[Segmentation, ...] = ()
