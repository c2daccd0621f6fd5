"""Titles beside YAKE's phrases, on the topics that people marked and titled."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import yake
from sets import GALLEY, validation

import segkit

ENGLISH = segkit.build(segkit.Language, "en")


def shared_words(title: str, human: str) -> int:
    """How many stems of content words two titles share."""
    first, second = (
        set(ENGLISH.stem([w for w in ENGLISH.tokenize(text) if w not in ENGLISH.stop_words]))
        for text in (title, human)
    )
    return len(first & second)


def with_yake(text: str, words: int) -> str:
    """YAKE's best phrases, without repeating a word, cut to a number of words."""
    phrases = yake.KeywordExtractor(n=3, top=10).extract_keywords(text)
    distinct = dict.fromkeys(word for phrase, _ in phrases for word in ENGLISH.tokenize(phrase))
    return " ".join(list(distinct)[:words])


def tables(corpora: Path) -> Iterator[tuple[str, list[list[str]]]]:
    """The mean number of words shared with the human title."""
    titler, rows = (
        segkit.build(segkit.Titler, "keywords"),
        [["set", "titles", "words a title", "segkit", "YAKE"]],
    )
    for name in (GALLEY, "ethereum", "tinyrec"):
        found = []
        for meeting in validation(corpora, name):
            marks = meeting.references["top"]
            untitled = segkit.Segmentation.from_boundaries(marks.boundaries, marks.size)
            ours = titler.title(segkit.Document(meeting, ENGLISH), untitled).segments
            for human, topic in zip(marks.segments, ours, strict=True):
                if human.title:
                    text = "\n".join(
                        u.text for u in meeting.utterances[topic.start_index : topic.end_index]
                    )
                    words = len(ENGLISH.tokenize(topic.title))
                    titles = (topic.title, with_yake(text, words))
                    found.append([words, *(shared_words(title, human.title) for title in titles)])
        rows.append([name, str(len(found)), *(f"{mean:.2f}" for mean in np.mean(found, axis=0))])
    yield "Words shared with the human title", rows
