"""ruptures as a topic segmenter. As a script, it segments one file into seven topics."""

import sys
from pathlib import Path

import ruptures
from peer_files import speech_of
from sklearn.feature_extraction.text import TfidfVectorizer


def with_ruptures(texts: list[str], topics: int) -> list[int]:
    """Kernel change points on each utterance's tf-idf vector."""
    if topics == 1:
        return []
    vectors = TfidfVectorizer(stop_words="english").fit_transform(texts).toarray()
    return list(ruptures.KernelCPD("linear").fit(vectors).predict(topics - 1)[:-1])


if __name__ == "__main__":
    print(with_ruptures(speech_of(Path(sys.argv[1])), 7))
