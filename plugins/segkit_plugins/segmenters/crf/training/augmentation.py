"""Data augmentation: the other forms of each meeting that training also learns from."""

import numpy as np

from segkit_plugins.segmenters.crf.training import transforms
from segkit_plugins.segmenters.crf.training.transforms import Marked, spliced

_TOPIC_WORDS = 250
# A longer passage drifts from one thing to another, and someone who has only that wants it cut.
_LONGEST_SINGLE_TOPIC = 1200


def augmented(marked: Marked, rng: np.random.Generator) -> list[Marked]:
    """The meeting in other units, lengths and languages, with some of its evidence missing."""

    def degraded(form: Marked, untimed: float, speakerless: float) -> Marked:
        # Only meetings in one room were timed, where nearly every long pause means something.
        form = transforms.with_idle_time(form, rng) if rng.random() < 0.7 else form
        return transforms.without(
            form, times=rng.random() < untimed, speakers=rng.random() < speakerless
        )

    tidy = transforms.tidied(marked)
    sentences = transforms.as_sentences(tidy)
    turns, paragraphs = (
        transforms.as_turns(tidy),
        transforms.as_turns(sentences, rng.uniform(40, 120)),
    )
    forms = [
        degraded(sentences, 0.2, 0.5),
        degraded(transforms.as_captions(tidy if rng.random() < 0.5 else marked), 0.2, 1),
        degraded(turns, 0.6, 0.15),
        transforms.unfamiliar(degraded(sentences, 0.3, 0.5), lists=rng.random() < 0.3),
        transforms.unfamiliar(degraded(paragraphs, 0.7, 0.15), lists=rng.random() < 0.3),
        degraded(_condensed(sentences, rng), 0.2, 0.6),
        degraded(_without_transitions(sentences, rng), 0.4, 0.9),
    ]
    whole = _one_topic(forms[rng.integers(len(forms))], rng)
    return [*forms, whole]


def _condensed(marked: Marked, rng: np.random.Generator) -> Marked:
    """A short meeting: the beginning and the end of each of the first topics."""
    words, offsets = rng.uniform(500, 3000), marked.document.words.offsets
    segments = marked.reference.segments[: max(3, round(words / _TOPIC_WORDS))]
    share, pieces = min(1, words / max(1, offsets[segments[-1].end_index])), []
    for segment in segments:
        index = np.arange(segment.start_index, segment.end_index)
        first, last = offsets[segment.start_index], offsets[segment.end_index]
        length = np.sqrt(share * (last - first) * words / len(segments))
        kept = (offsets[index] <= first + 0.75 * length) | (
            offsets[index + 1] >= last - 0.25 * length
        )
        pieces.append(index[kept].tolist())
    return spliced(marked, pieces)


def _passage(
    marked: Marked, start: int, end: int, words: float, rng: np.random.Generator
) -> list[int]:
    """A random run of about that many words among the utterances `start:end`."""
    places = marked.document.words.offsets[start:end]
    first = int(np.searchsorted(places, rng.uniform(places[0], max(places[0], places[-1] - words))))
    last = max(first + 1, int(np.searchsorted(places, places[first] + words)))
    return list(range(start + first, start + last))


def _without_transitions(marked: Marked, rng: np.random.Generator) -> Marked:
    """Passages from inside a few topics, as in a talk that moves on without saying so."""
    segments, usual = marked.reference.segments, np.exp(rng.uniform(np.log(80), np.log(700)))
    chosen = rng.permutation(len(segments))[: rng.integers(2, 8)]
    spans = [(segments[n].start_index, segments[n].end_index) for n in chosen]
    return spliced(
        marked, [_passage(marked, a, b, usual * rng.uniform(0.5, 1.5), rng) for a, b in spans]
    )


def _one_topic(marked: Marked, rng: np.random.Generator) -> Marked:
    """A passage from a topic without sub-topics. Shuffling it removes any drift."""
    leaves = marked.reference.flattened().segments
    lengths = np.diff(marked.document.words.offsets[[0, *(leaf.end_index for leaf in leaves)]]) + 1
    leaf = leaves[rng.choice(len(leaves), p=lengths / lengths.sum())]
    words = np.exp(rng.uniform(np.log(100), np.log(8000)))
    piece = _passage(marked, leaf.start_index, leaf.end_index, words, rng)
    is_shuffled = words > _LONGEST_SINGLE_TOPIC or rng.random() < 0.5
    return spliced(marked, [rng.permutation(piece).tolist() if is_shuffled else piece])
