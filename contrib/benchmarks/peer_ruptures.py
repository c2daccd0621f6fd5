"""ruptures as a topic segmenter."""

import ruptures
from sklearn.feature_extraction.text import TfidfVectorizer


def with_ruptures(texts: list[str], topics: int) -> list[int]:
    """Kernel change points on each utterance's tf-idf vector."""
    vectors = TfidfVectorizer(stop_words="english").fit_transform(texts).toarray()
    return list(ruptures.KernelCPD("linear").fit(vectors).predict(topics - 1)[:-1])
