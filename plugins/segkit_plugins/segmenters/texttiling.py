"""TextTiling's block comparison (Hearst 1997)."""

import attrs
import numpy as np

import segkit
from segkit import Floats
from segkit_plugins.features.cohesion_depth import depth_scores
from segkit_plugins.features.word_windows import sliding_cosines
from segkit_plugins.segmenters.dips import HONOURED, at_dips, capped_words, spaced

# Hearst keeps boundaries three sequences apart.
_SEQUENCES_APART = 3


@attrs.frozen
class TextTiling(segkit.Segmenter):
    """Splits where neighbouring blocks of words differ most.

    The words are grouped into sequences of equal length, and the sequences into blocks. Each
    boundary moves to the nearest start of an utterance.
    """

    honours = HONOURED

    width: int | None = segkit.parameter(
        None,
        "The number of words in a sequence. The default is 20, or fewer in a short transcript.",
        least=1,
        below=10**6,
    )
    block: int | None = segkit.parameter(
        None,
        "The number of sequences in a block. The default is 30, or fewer in a short transcript.",
        least=1,
        below=10**6,
    )
    smoothing: int = segkit.parameter(
        2, "How many sequences the moving average reaches on each side.", least=0, below=1000
    )
    rounds: int = segkit.parameter(
        2, "How many times the moving average is applied.", least=0, below=100
    )
    cutoff: float = segkit.parameter(
        0.0,
        "If the number of topics is not given, keep the dips whose depth is at least this "
        "many standard deviations above the mean.",
    )

    def segment(self, document: segkit.Document, options: segkit.Options) -> segkit.Segmentation:
        width = self.width or capped_words(20, 0.04, document, options.topics)
        block = self.block or max(1, capped_words(600, 0.8, document, options.topics) // width)
        scores = self._smoothed(gap_scores(document, width, block))
        places, offsets = width * np.arange(1, len(scores) + 1), document.words.offsets

        # A dip nearer to an end of the transcript than to any gap between utterances is dropped.
        nearest = np.searchsorted((offsets[:-1] + offsets[1:]) / 2, places)
        depths = np.zeros(len(document) + 1)
        np.maximum.at(depths, nearest, depth_scores(scores))
        depths[0] = 0
        apart = segkit.Length(_SEQUENCES_APART * width, "words")
        return at_dips(
            spaced(depths[:-1], document, apart),
            np.interp(offsets[:-1], places, scores) if len(scores) else np.zeros(len(document)),
            document,
            options,
            floor=0,
            cutoff=self.cutoff,
        )

    def _smoothed(self, scores: Floats) -> Floats:
        weights = np.full(2 * self.smoothing + 1, 1 / (2 * self.smoothing + 1))
        for _ in range(self.rounds if len(scores) else 0):
            scores = np.convolve(np.pad(scores, self.smoothing, "edge"), weights, "valid")
        # Rounding errors must not make dips in a flat curve.
        return scores.round(9)


def gap_scores(document: segkit.Document, width: int, block: int) -> Floats:
    """The cosine between the content stems of the blocks around each gap between sequences.

    Entry g is the gap before word `(g + 1) * width`. Near an end, both blocks shrink alike.
    """
    total, stems = document.size.words, document.content
    offsets = np.searchsorted(document.content_places, np.append(np.arange(0, total, width), total))
    gaps = np.arange(1, len(offsets) - 1)
    reach = np.minimum(np.minimum(gaps, gaps[::-1]), block)
    edges = offsets[gaps - reach], offsets[gaps], offsets[gaps + reach]
    return sliding_cosines(stems.ids, np.ones(len(stems.vocabulary)), *edges)
