"""Speed beside ruptures: `python speed.py ICSI_ZIP`."""

import sys

import ruptures
from sklearn.feature_extraction.text import TfidfVectorizer
from timing import medians

import segkit


def with_ruptures(texts: list[str], topics: int) -> list[int]:
    """Kernel change points on each utterance's tf-idf vector."""
    vectors = TfidfVectorizer(stop_words="english").fit_transform(texts).toarray()
    return list(ruptures.KernelCPD("linear").fit(vectors).predict(topics - 1)[:-1])


if __name__ == "__main__":
    meeting = segkit.read(sys.argv[1], meetings="Bmr012")
    texts = [utterance.text for utterance in meeting.utterances]
    print(
        len(texts),
        medians(
            {
                "ruptures": lambda: with_ruptures(texts, 7),
                "cohesion": lambda: segkit.segment(meeting, segmenter="cohesion"),
            }
        ),
    )
