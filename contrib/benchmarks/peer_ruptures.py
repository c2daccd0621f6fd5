"""ruptures as a topic segmenter. As a script, it segments a WebVTT file into seven topics."""

import re
import sys
from pathlib import Path

import ruptures
from sklearn.feature_extraction.text import TfidfVectorizer


def with_ruptures(texts: list[str], topics: int) -> list[int]:
    """Kernel change points on each utterance's tf-idf vector."""
    if topics == 1:
        return []
    vectors = TfidfVectorizer(stop_words="english").fit_transform(texts).toarray()
    return list(ruptures.KernelCPD("linear").fit(vectors).predict(topics - 1)[:-1])


if __name__ == "__main__":
    cues = re.findall(r"-->.*\n(?:[^:\n]*: )?(.*)", Path(sys.argv[1]).read_text("utf-8"))
    print(with_ruptures(cues, 7))
