"""TextTiling beside nltk's, in process."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from nltk.tokenize.texttiling import TextTilingTokenizer
from timing import Race, race

import segkit
from samples import an_hour


def races(corpora: Path) -> Iterator[Race]:
    """An hour's meeting, from text to topics, with nltk's block size and one stop list."""
    meeting = an_hour(corpora)
    english = segkit.build(segkit.Language, "en")
    peer = TextTilingTokenizer(w=20, k=10, stopwords=english.stop_words | english.fillers)
    paragraphs = "\n\n".join(utterance.text for utterance in meeting.utterances)
    yield race(
        "texttiling, an hour's meeting",
        "nltk",
        partial(segkit.segment, meeting, segmenter="texttiling:width=20,block=10", titler="none"),
        partial(peer.tokenize, paragraphs),
        repeats=3,
    )
