"""Wraps other packages as segkit segmenters, so that the same code scores them."""

import numpy as np
from peer_ruptures import with_ruptures
from peer_wordllama import with_wordllama

import segkit


class Ruptures(segkit.Segmenter):
    """`KernelCPD` on tf-idf vectors. It needs the count."""

    honours = frozenset({"topics"})

    def segment(self, document: segkit.Document, options: segkit.Options) -> segkit.Segmentation:
        found = with_ruptures([" ".join(tokens) for tokens in document.tokens], options.topics or 1)
        return segkit.Segmentation.from_boundaries(found, len(document))


class WordLlama(segkit.Segmenter):
    """Its `split`, with each chunk's start moved to the nearest start of an utterance."""

    def segment(self, document: segkit.Document, options: segkit.Options) -> segkit.Segmentation:
        texts = [utterance.text for utterance in document.utterances]

        def ends(pieces: list[str]) -> segkit.Ints:
            return np.cumsum([len("".join(piece.split())) for piece in pieces])

        cuts = ends(with_wordllama(texts))[:-1]
        found = np.abs(ends(texts) - cuts[:, None]).argmin(axis=1) + 1
        return segkit.Segmentation.from_boundaries(np.unique(found[found < len(texts)]), len(texts))
