"""The transcript as the report shows it: paragraphs of lines, with the telling words marked."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from html import escape
from itertools import pairwise

import segkit
from segkit_plugins.writers.outline import Paragraph, one_line, paragraphs
from segkit_plugins.writers.report.clues import Clues
from segkit_plugins.writers.report.phrases import Phrase


class Speech:
    """Gives each utterance an element of its own, so that a topic can start at any of them."""

    def __init__(self, document: segkit.Document, clues: Iterable[Clues], breaks: Collection[int]):
        self._document, self._breaks = document, breaks
        self._marked: defaultdict[int, list[tuple[Phrase, str]]] = defaultdict(list)
        for clue in clues:
            cues = [(phrase, "cue") for reason in clue.reasons for phrase in reason.phrases]
            for phrase, kind in (*cues, *((phrase, "new") for phrase in clue.starting)):
                self._marked[phrase.utterance].append((phrase, kind))

    def paragraphs(self, topic: segkit.Topic) -> Iterator[tuple[Paragraph, str]]:
        """Each of a topic's paragraphs, with its speech as HTML."""
        found = list(paragraphs(topic, self._breaks))
        ranges = pairwise([*(paragraph.index for paragraph in found), topic.end_index])
        for paragraph, (first, end) in zip(found, ranges, strict=True):
            yield paragraph, "".join(f"<span>{self._line(i)} </span>" for i in range(first, end))

    def _line(self, index: int) -> str:
        text = one_line(self._document.utterances[index].text)
        pieces, done = [], 0
        for (_, start, words), kind in sorted(self._marked.get(index, ())):
            if start >= done:
                pieces += [escape(text[done:start]), f'<mark class="{kind}">{escape(words)}</mark>']
                done = start + len(words)
        return "".join(pieces) + escape(text[done:])
