"""The same meeting as other tools would have written it, so that training sees every kind."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

import attrs
import numpy as np

import segkit
from segkit import Utterance
from segkit_plugins.readers.regroup import regroup

_CAPTION_WORDS = 7
_REPLY_WORDS = 3
_HESITATION = re.compile(r"\b(?:u[hm]+|[hm]m+(?:-hmm)?|erm|eh)\b[,.]? ?", re.IGNORECASE)


@attrs.frozen(eq=False)
class Marked:
    """A document with the utterances that open its topics and, if any are marked, sub-topics."""

    document: segkit.Document
    reference: segkit.Segmentation

    def recut(
        self, utterances: Sequence[Utterance], words_before: segkit.Ints | None = None
    ) -> Marked:
        """Other utterances of the same speech; each mark moves to the nearest start.

        `words_before` places the old utterances in the new words, if some words were dropped.
        """
        document = segkit.Document(segkit.Transcript(utterances), self.document.language)
        old = self.document.words.offsets if words_before is None else words_before
        new = document.words.offsets[:-1]

        def moved(segments: Sequence[segkit.Segment]) -> dict[int, str]:
            return {int(np.abs(new - old[s.start_index]).argmin()): "" for s in segments}

        nested = [child for segment in self.reference.segments for child in segment.subsegments]
        return Marked(
            document,
            segkit.Segmentation.from_marks(
                moved(self.reference.segments), len(document), moved(nested)
            ),
        )


def tidied(marked: Marked) -> Marked:
    """Without hesitations and short replies, as most recognisers and note-takers write."""
    language, counts = marked.document.language, []
    kept = []
    for utterance, tokens in zip(marked.document.utterances, marked.document.tokens, strict=True):
        reply = len(tokens) == 1 and tokens[0] in language.fillers
        text = "" if reply else _HESITATION.sub("", utterance.text).strip()
        counts.append(len(language.tokenize(text)))
        kept += [attrs.evolve(utterance, text=text)] * (counts[-1] > 0)
    return marked.recut(kept, np.cumsum([0, *counts])) if kept else marked


def as_sentences(marked: Marked) -> Marked:
    """As the readers regroup any file."""
    return marked.recut(
        regroup(marked.document.utterances).utterances or marked.document.utterances
    )


def as_turns(marked: Marked, longest: float = np.inf) -> Marked:
    """Turns that short replies do not interrupt, in paragraphs of about `longest` words at most."""
    opens, turns = set(marked.reference.boundaries), []
    key, speaker, words = 0, None, 0
    for index, utterance in enumerate(marked.document.utterances):
        takes_floor = (
            marked.document.word_counts[index] > _REPLY_WORDS and utterance.speaker != speaker
        )
        if takes_floor or index in opens or words > longest:
            key, speaker, words = key + 1, utterance.speaker, 0
        words += marked.document.word_counts[index]
        turns.append(key)
    merged = []
    for _, group in groupby(
        zip(turns, marked.document.utterances, strict=True), lambda pair: pair[0]
    ):
        parts = [utterance for _, utterance in group]
        merged.append(
            Utterance(" ".join(u.text for u in parts), parts[0].start, None, parts[0].speaker)
        )
    return marked.recut(merged)


def as_captions(marked: Marked, words: int = _CAPTION_WORDS) -> Marked:
    """Runs of a few lower-case words without punctuation or speakers; each lasts until the next."""
    document = marked.document
    tokens = [token for utterance in document.tokens for token in utterance]
    cuts = np.arange(0, max(1, len(tokens)), words)
    times: list[float | None] = [None] * (len(cuts) + 1)
    if "times" in document.provides:
        timeline, counts = document.timeline, document.word_counts
        owner = document.words.utterance_of_token
        share = (np.arange(len(tokens)) - document.words.offsets[owner]) / counts[owner]
        until = np.minimum(timeline.ends, timeline.edges[1:])
        spoken = np.append(
            timeline.starts[owner] + share * (until - timeline.starts)[owner], timeline.edges[-1]
        )
        times = np.maximum.accumulate(spoken[[*cuts, -1]]).tolist()
    return marked.recut(
        [
            Utterance(" ".join(tokens[cut : cut + words]), times[n], times[n + 1])
            for n, cut in enumerate(cuts)
        ]
    )


def without(marked: Marked, *, times: bool = False, speakers: bool = False) -> Marked:
    """With its times or speakers removed."""
    blank: dict[str, Any] = {"speaker": None} if speakers else {}
    blank |= {"start": None, "end": None} if times else {}
    utterances = [attrs.evolve(utterance, **blank) for utterance in marked.document.utterances]
    return Marked(
        segkit.Document(segkit.Transcript(utterances), marked.document.language), marked.reference
    )


def spliced(marked: Marked, pieces: Sequence[Sequence[int]]) -> Marked:
    """A meeting of the chosen utterances, with one topic for each piece and the times closed up."""
    kept = [index for piece in pieces for index in piece]
    utterances = [marked.document.utterances[index] for index in kept]
    if "times" in marked.document.provides:
        timeline = marked.document.timeline
        durations = np.diff(timeline.edges)[kept]
        shifts = np.cumsum(durations) - durations - timeline.starts[kept]
        utterances = list(map(_shifted, utterances, shifts.tolist()))
    document = segkit.Document(segkit.Transcript(utterances), marked.document.language)
    starts = np.cumsum(list(map(len, pieces)))[:-1]
    return Marked(document, segkit.Segmentation.from_boundaries(starts, len(kept)))


def _shifted(utterance: Utterance, seconds: float) -> Utterance:
    start, end = (
        None if time is None else time + seconds for time in (utterance.start, utterance.end)
    )
    return attrs.evolve(utterance, start=start, end=end)


def with_idle_time(marked: Marked, rng: np.random.Generator) -> Marked:
    """With pauses that mean nothing, as when someone types or shares a screen.

    An untimed meeting gets times of no other meaning.
    """
    document, size = marked.document, len(marked.document)
    idle = np.cumsum(
        rng.exponential(rng.uniform(1, 5), size) * (rng.random(size) < rng.uniform(0.03, 0.3))
    )
    if "times" in document.provides:
        utterances = list(map(_shifted, document.utterances, idle.tolist()))
    else:
        durations = (document.word_counts + 1) * rng.lognormal(-1.1, 0.2, size)
        ends = np.cumsum(durations) + idle
        times = zip(document.utterances, (ends - durations).tolist(), ends.tolist(), strict=True)
        utterances = [attrs.evolve(u, start=start, end=end) for u, start, end in times]
    return Marked(
        segkit.Document(segkit.Transcript(utterances), document.language), marked.reference
    )


@attrs.frozen
class Unfamiliar(segkit.Language):
    """A language as if no cue words had been learned for it, with or without its phrase lists."""

    known: segkit.Language
    lists: bool

    def tokenize(self, text: str) -> list[str]:
        return self.known.tokenize(text)

    def stem(self, words: Sequence[str]) -> Sequence[str]:
        return self.known.stem(words)

    @property
    def stop_words(self) -> frozenset[str]:
        return self.known.stop_words

    @property
    def cue_phrases(self) -> tuple[str, ...]:
        return self.known.cue_phrases if self.lists else ()

    @property
    def transitions(self) -> Mapping[str, tuple[str, ...]]:
        return self.known.transitions if self.lists else {}


def unfamiliar(marked: Marked, *, lists: bool) -> Marked:
    """As if it were in another language."""
    document = marked.document
    language = Unfamiliar(document.language, lists)
    return Marked(
        segkit.Document(segkit.Transcript(document.utterances), language), marked.reference
    )
