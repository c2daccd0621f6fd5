"""Segmenters that ignore what was said."""

import attrs
import numpy as np

import segkit
from segkit_plugins.priors.expected import expected_segments, topic_words_parameter


@attrs.frozen
class NoBoundaries(segkit.Segmenter):
    """Leaves the transcript as one topic.

    This does well on Pk and WindowDiff, so every score is shown beside it.
    """

    def segment(self, document: segkit.Document, options: segkit.Options) -> segkit.Segmentation:
        return segkit.Segmentation.from_boundaries((), len(document))


@attrs.frozen
class _Blind(segkit.Segmenter):
    honours = frozenset({"topics"})

    topic_words: float = topic_words_parameter()

    def _count(self, document: segkit.Document, options: segkit.Options) -> int:
        return options.topics or round(expected_segments(document.size, self.topic_words))


@attrs.frozen
class Even(_Blind):
    """Splits the transcript into topics whose numbers of utterances differ by at most one."""

    def segment(self, document: segkit.Document, options: segkit.Options) -> segkit.Segmentation:
        count, size = self._count(document, options), len(document)
        return segkit.Segmentation.from_boundaries(np.arange(1, count) * size // count, size)


@attrs.frozen
class Random(_Blind):
    """Places boundaries at random, with every utterance equally likely."""

    def segment(self, document: segkit.Document, options: segkit.Options) -> segkit.Segmentation:
        count, size = self._count(document, options), len(document)
        rng = np.random.default_rng([options.seed, size])
        boundaries = np.sort(rng.choice(size - 1, count - 1, replace=False)) + 1
        return segkit.Segmentation.from_boundaries(boundaries, size)
