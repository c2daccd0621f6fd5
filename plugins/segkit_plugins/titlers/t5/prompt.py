"""What the model reads about a topic. The adapter was trained on exactly this wording."""

import segkit
from segkit_plugins.titlers.base import Untitled

_WORDS = 210
_KEYWORDS = 6


def prompt(document: segkit.Document, topic: Untitled) -> str:
    """The request, the keywords of the whole topic, and its most telling sentences."""
    is_first, is_last = topic.segment.start_index == 0, topic.segment.end_index == len(document)
    place = "this" if is_first == is_last else "the first" if is_first else "the last"
    keywords = ", ".join(phrase.text for phrase in topic.phrases[:_KEYWORDS])
    return (
        f"Write a short title for {place} section of a recording. Keywords: {keywords}. "
        f"Transcript: {' '.join(topic.sentences(_WORDS))}"
    )
