"""The language's phrases that steer a meeting."""

from collections import defaultdict
from functools import lru_cache

import attrs
import numpy as np

import segkit
from segkit import Floats
from segkit_plugins.features.cue_words import zones
from segkit_plugins.features.word_windows import word_range

# In this trie, each word maps to the words that can follow it. Where a phrase is complete, the key
# "" holds its roles.
_Trie = dict[str, "_Trie"]


@lru_cache(maxsize=16)
def _trie(roles: tuple[tuple[str, tuple[str, ...]], ...]) -> _Trie:
    root: _Trie = {}
    for role, phrases in roles:
        for phrase in phrases:
            node = root
            for key in (*phrase.split(), "", role):
                node = node.setdefault(key, {})
    return root


def _uses(document: segkit.Document) -> dict[str, Floats]:
    """For each role, entry t is the number of its phrases that begin before token t."""
    language, words = document.language, document.words
    roles = {role: tuple(phrases) for role, phrases in language.transitions.items()}
    if language.cue_phrases:
        roles["marker"] = tuple(language.cue_phrases)
    root = _trie(tuple(roles.items()))
    found = defaultdict(list)
    spelt = [*np.array(words.vocabulary, object)[words.ids].tolist(), " "]
    opens = np.array([word in root for word in words.vocabulary], np.bool_)
    for start in np.flatnonzero(opens[words.ids]).tolist():
        node, end = root.get(spelt[start]), start
        while node:
            for role in node.get("", ()):
                found[role].append(start + 1)
            end += 1
            node = node.get(spelt[end])
    return {
        role: np.cumsum(np.bincount(found[role], minlength=len(spelt)) > 0, dtype=np.float64)
        for role in roles
    }


@attrs.frozen
class Transitions(segkit.Feature):
    """Whether phrases such as "next item" or "anything else" come just before or after."""

    default_likelihood = "ranks"

    def values(self, document: segkit.Document) -> Floats:
        uses, total = _uses(document), np.zeros(len(document))
        for role, window in (
            ("move", (0, 20)),
            ("announce", (0, 20)),
            ("wrap", (-20, 0)),
            ("marker", (0, 1)),
        ):
            if role in uses:
                first, last = word_range(document, *window)
                total += uses[role][last] > uses[role][first]
        return total

    def columns(self, document: segkit.Document) -> segkit.Columns:
        ranges = zones(document)
        return {
            f"{role} {zone}": np.sqrt(totals[last] - totals[first])
            for role, totals in _uses(document).items()
            for zone, (first, last) in ranges.items()
            if (zone == "first") == (role == "marker") or zone == "opening"
        }
