"""The hidden states' language models: how they are learned, and how they score utterances."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse

import segkit
from segkit import Floats, Ints
from segkit_plugins.segmenters.hmm.clustering import cluster, tf_idf
from segkit_plugins.segmenters.hmm.ngrams import MAX_VOCABULARY, Ngrams, estimate, grams_of

_UNKNOWN, _DROPPED = 0, -1
# Scoring sorts the tokens, so a long transcript is scored this many utterances at a time.
_BLOCK = 2048


class Vocabulary:
    """The words that all states use. Any other word is either dropped or counts as unknown."""

    def __init__(self, words: list[str], dropped: list[str]):
        everything = words + dropped
        self.words, self.dropped, self.size = words, dropped, len(words) + 1
        if not isinstance(everything, list) or not all(isinstance(w, str) for w in everything):
            raise ValueError("the vocabulary must be a list of words")
        self._ids = dict.fromkeys(dropped, _DROPPED) | {w: n for n, w in enumerate(words, 1)}
        if len(self._ids) < len(everything) or len(words) > MAX_VOCABULARY:
            raise ValueError("the vocabulary repeats a word, or is too large")

    @classmethod
    def of(cls, meetings: Sequence[segkit.Terms], min_count: int, stop_words: int) -> Vocabulary:
        """The words that are said at least `min_count` times.

        The `stop_words` words that occur in the most meetings are dropped.
        """
        counts: Counter[str] = Counter()
        holders: Counter[str] = Counter()
        for terms in meetings:
            said = np.bincount(terms.ids).tolist()
            counts.update(dict(zip(terms.vocabulary, said, strict=True)))
            holders.update(terms.vocabulary)
        ranked = sorted(counts, key=lambda word: (-holders[word], -counts[word], word))
        words = [word for word in ranked[stop_words:] if counts[word] >= min_count]
        return cls(words[:MAX_VOCABULARY], ranked[:stop_words])

    def encode(self, terms: segkit.Terms) -> tuple[Ints, Ints]:
        """The ids and offsets of the tokens that are not dropped."""
        ids = np.array([self._ids.get(word, _UNKNOWN) for word in terms.vocabulary], np.int64)
        if self.dropped:
            kept = ids != _DROPPED
            terms, ids = terms.where(kept), ids[kept]
        return ids[terms.ids], terms.offsets

    def unknown_fraction(self, terms: segkit.Terms) -> float:
        """The fraction of the tokens that are neither in the vocabulary nor dropped."""
        unknown = np.array([word not in self._ids for word in terms.vocabulary], np.bool_)
        return int(unknown[terms.ids].sum()) / max(1, len(terms.ids))


def learn(
    meetings: Sequence[segkit.Terms],
    references: Sequence[segkit.Segmentation],
    vocabulary: Vocabulary,
    *,
    states: int,
    order: int,
    seed: int,
) -> dict[str, Any]:
    """Learn a model for each cluster of segments and one for all, as plain data for `Emissions`."""
    parts, owners, segments = [], [], 0
    for terms, reference in zip(meetings, references, strict=True):
        ids, offsets = vocabulary.encode(terms)
        parts.append(grams_of(ids, offsets, vocabulary.size, order))
        lengths = np.diff(offsets[[0, *reference.boundaries, -1]])
        lengths = lengths[lengths > 0]
        owners.append(np.repeat(segments + np.arange(len(lengths)), lengths))
        segments += len(lengths)
    grams, segment_of_token = np.concatenate(parts), np.concatenate(owners)
    labels = np.zeros(0, np.int64)
    if segments:
        shape = (segments, vocabulary.size)
        vectors = tf_idf(segment_of_token, grams % (vocabulary.size + 1), shape)
        labels = cluster(vectors, states, np.random.default_rng(seed))
    state_of_token = labels[segment_of_token]
    return {
        "vocabulary": vocabulary.words,
        "dropped": vocabulary.dropped,
        "background": estimate(grams, vocabulary.size, order),
        "states": [
            estimate(grams[state_of_token == state], vocabulary.size, order)
            for state in range(labels.max(initial=0) + 1)
        ],
    }


class Emissions:
    """Scores utterances under each state.

    It raises `ValueError` if its data is not of the form that `learn` returns.
    """

    def __init__(self, data: Mapping[str, Any]):
        self.vocabulary = Vocabulary(data["vocabulary"], data["dropped"])
        self._order, size = len(data["background"]), self.vocabulary.size
        if self._order not in (1, 2, 3) or {len(s) for s in data["states"]} != {self._order}:
            raise ValueError("it needs states, all with n-grams of one order from 1 to 3")
        uniform = np.full(size, 1 / size)
        self._background = Ngrams(data["background"], uniform)
        # The words that a state never saw divide its spare probability by their overall frequency.
        overall = Ngrams(data["background"][:1], uniform).probabilities(np.arange(size))
        self.states = [Ngrams(tables, overall) for tables in data["states"]]

    def of(self, terms: segkit.Terms, background: float) -> Floats:
        """The log probability of each utterance under each state, with shape (utterances, states).

        Each state is mixed with the model of all topics, which gets the fraction `background`.
        """
        ids, offsets = self.vocabulary.encode(terms)
        blocks = (
            offsets[first : first + _BLOCK + 1] for first in range(0, len(offsets) - 1, _BLOCK)
        )
        return np.concatenate(
            [self._block(ids[b[0] : b[-1]], b - b[0], background) for b in blocks]
        )

    def _block(self, ids: Ints, offsets: Ints, background: float) -> Floats:
        grams = grams_of(ids, offsets, self.vocabulary.size, self._order)
        distinct, columns = np.unique(grams, return_inverse=True)
        own = np.column_stack([state.probabilities(distinct) for state in self.states])
        shared = self._background.probabilities(distinct)[:, None]
        logs = np.log((1 - background) * own + background * shared)
        # Unknown words are ignored, because they would favour the state that saw the most rare
        # words.
        known = (ids != _UNKNOWN).astype(np.float64)
        tokens = sparse.csr_array((known, columns, offsets), (len(offsets) - 1, len(distinct)))
        return np.asarray(tokens @ logs)
