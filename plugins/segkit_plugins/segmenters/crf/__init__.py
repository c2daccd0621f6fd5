"""The default segmenter: the exact engine with learned weights."""
