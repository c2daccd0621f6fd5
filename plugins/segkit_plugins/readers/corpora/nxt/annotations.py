"""Finds the laughter and the dialogue acts of an utterance, for `Utterance.data`."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence

from segkit_plugins.readers.corpora.nxt.links import NAMESPACE, Layer, Links
from segkit_plugins.readers.xml import Element

# Each is a file of words, the position of a first element there, and the one after the last.
Spans = Sequence[tuple[Layer, int, int]]

# AMI gives a sound's kind as its type, and ICSI in a description.
_LAUGHS = "vocalsound[@type = 'laugh' or contains(@description, 'laugh')]/@n:id"


class Annotations:
    """What one meeting's annotations say about stretches of its words.

    Args:
        acts: The meeting's dialogue acts.
        links: Leads from those to the words.
        label: Gives an act's label, if it has one.
    """

    def __init__(
        self, acts: Iterable[Element], links: Links, label: Callable[[Element, Links], str | None]
    ):
        self._laughs: dict[Layer, list[int]] = {}
        self._acts: dict[Layer, list[str | None]] = {}
        for act in acts:
            name = label(act, links)
            for words, first, last in links.follow(act):
                if words not in self._acts:
                    self._acts[words] = [None] * len(words.elements)
                self._acts[words][first:last] = [name] * (last - first)

    def laughs(self, spans: Spans) -> int:
        """The number of laughs among these words."""
        count = 0
        for words, first, last in spans:
            if words not in self._laughs:
                ids = words.root.xpath(_LAUGHS, namespaces={"n": NAMESPACE})
                self._laughs[words] = sorted(words.positions[name] for name in ids)
            places = self._laughs[words]
            count += bisect_left(places, last) - bisect_left(places, first)
        return count

    def first_act(self, spans: Spans) -> str | None:
        """The label of the first dialogue act that holds any of these words."""
        for words, first, last in spans:
            for name in self._acts[words][first:last] if words in self._acts else ():
                if name:
                    return name
        return None
