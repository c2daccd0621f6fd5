"""Wraps other packages as segkit segmenters, so that the same code scores them."""

import numpy as np
from nltk.tokenize.texttiling import TextTilingTokenizer
from peer_ruptures import with_ruptures

import segkit


class Ruptures(segkit.Segmenter):
    """`KernelCPD` on tf-idf vectors. It needs the count."""

    honours = frozenset({"topics"})

    def segment(self, document: segkit.Document, options: segkit.Options) -> segkit.Segmentation:
        found = with_ruptures([" ".join(tokens) for tokens in document.tokens], options.topics or 1)
        return segkit.Segmentation.from_boundaries(found, len(document))


class NltkTextTiling(segkit.Segmenter):
    """nltk's defaults, with each utterance as a paragraph. It reads only English letters."""

    def segment(self, document: segkit.Document, options: segkit.Options) -> segkit.Segmentation:
        texts = [" ".join(utterance.text.split()) + "\n\n" for utterance in document.utterances]
        tiles = TextTilingTokenizer(stopwords=document.language.stop_words).tokenize("".join(texts))
        found = (
            np.searchsorted(np.cumsum(list(map(len, texts))), np.cumsum(list(map(len, tiles)))) + 1
        )
        return segkit.Segmentation.from_boundaries(np.unique(found[found < len(texts)]), len(texts))
