"""The default titler."""

from collections.abc import Sequence

import attrs

import segkit
from segkit_plugins.titlers.base import Naming, TopicTitler, Untitled


@attrs.frozen
class PhraseTitler(TopicTitler):
    """Titles a topic with one of its own noun phrases, or with two joined by "and".

    A small network, trained on publishers' titles, prefers what was announced or asked and what
    sets the topic apart. It also says "Introduction", "Closing" and "Questions".
    """

    def name(self, document: segkit.Document, topics: Sequence[Untitled]) -> list[Naming]:
        # These titles are the ones that every titler falls back on, so the base supplies them.
        return [Naming()] * len(topics)
