"""Finds the phrases that belong to the occasion, and say nothing about one topic."""

import numpy as np

from segkit import Bools, Floats, Ints
from segkit_plugins.languages.arrays import after, before, grouped, indices
from segkit_plugins.languages.layout import STOP
from segkit_plugins.titlers.noun_phrases import LONGEST, NounPhrases
from segkit_plugins.titlers.word_classes import in_role

# A real subject may well come up in this many topics.
_FEW_TOPICS = 4
# This reaches the name in "Welcome back to the Garden Show".
_GREETING_REACH = 4


def refrains(phrases: NounPhrases, edges: Ints, chosen: Ints) -> Floats:
    """For some phrases, about what fraction of the topics use their most widespread pair of words.

    "Parliamentary group" is such a pair in a debate. The topics start at the tokens `edges[:-1]`.
    """
    stems, places = phrases.document.stems.ids, indices(phrases.named & after(phrases.named))
    _, pair, _ = grouped(stems[places] * len(stems) + stems.take(places + 1, mode="wrap"))
    once_a_topic, _, _ = grouped(pair * len(edges) + edges.searchsorted(places, "right"))
    topics = np.zeros(len(stems), np.int64)
    topics[places] = np.bincount(pair[once_a_topic])[pair]
    inside = phrases.first[chosen] + np.arange(LONGEST - 1)[:, None]
    most = (topics.take(inside, mode="clip") * (inside < phrases.last[chosen])).max(0)
    return np.asarray(np.maximum(most - _FEW_TOPICS, 0) / (len(edges) + 2))


def greeted(phrases: NounPhrases, chosen: Ints) -> Bools:
    """For some phrases, whether they closely follow a greeting in its sentence."""
    near, goes_on = in_role(phrases.document, "greeting"), phrases.layout.gaps < STOP
    for _ in range(_GREETING_REACH):
        near |= before(near & goes_on)
    return near[phrases.first[chosen]]
