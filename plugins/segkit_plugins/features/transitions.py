"""The language's phrases that steer a meeting."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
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
# The phrases that a reader is shown lie within this many words before and after a boundary.
_SHOWN_BEFORE, _SHOWN_AFTER = 15, 30


@lru_cache(maxsize=16)
def _trie(roles: tuple[tuple[str, tuple[str, ...]], ...]) -> _Trie:
    root: _Trie = {}
    for role, phrases in roles:
        for phrase in phrases:
            node = root
            for key in (*phrase.split(), "", role):
                node = node.setdefault(key, {})
    return root


def _roles(language: segkit.Language) -> dict[str, tuple[str, ...]]:
    roles = {role: tuple(phrases) for role, phrases in language.transitions.items()}
    if language.cue_phrases:
        roles["marker"] = tuple(language.cue_phrases)
    return roles


def _phrases(
    root: _Trie, spelt: list[str], starts: Iterable[int]
) -> Iterator[tuple[str, int, int]]:
    """The role and the range of tokens of each phrase. `spelt` must end with a space."""
    for start in starts:
        node, end = root.get(spelt[start]), start
        while node:
            end += 1
            for role in node.get("", ()):
                yield role, start, end
            node = node.get(spelt[end])


def _uses(document: segkit.Document) -> dict[str, Floats]:
    """For each role, entry t is the number of its phrases that begin before token t."""
    words, roles = document.words, _roles(document.language)
    root = _trie(tuple(roles.items()))
    found = defaultdict(list)
    spelt = [*np.array(words.vocabulary, object)[words.ids].tolist(), " "]
    opens = np.array([word in root for word in words.vocabulary], np.bool_)
    for role, start, _ in _phrases(root, spelt, np.flatnonzero(opens[words.ids]).tolist()):
        found[role].append(start + 1)
    return {
        role: np.cumsum(np.bincount(found[role], minlength=len(spelt)) > 0, dtype=np.float64)
        for role in roles
    }


@attrs.frozen
class Transitions(segkit.Feature):
    """Whether phrases such as "next item" or "anything else" come just before or after."""

    default_likelihood = "ranks"
    reason = "phrases that steer a meeting"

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

    def telling_words(self, document: segkit.Document, index: int) -> Iterator[int]:
        words, root = document.words, _trie(tuple(_roles(document.language).items()))
        opening = int(words.offsets[index])
        first = max(0, opening - _SHOWN_BEFORE)
        spelt = [words.vocabulary[word] for word in words.ids[first : opening + _SHOWN_AFTER]]
        for role, start, end in _phrases(root, [*spelt, " "], range(len(spelt))):
            # A single word, such as "cool", steers only at the start of an utterance.
            is_phrase = end - start > 1 or first + start in words.offsets
            if first + start == opening or (is_phrase and role != "marker"):
                yield from range(first + start, first + end)
