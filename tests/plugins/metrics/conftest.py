import pytest

import segkit


@pytest.fixture
def document_of():
    """Makes a document from each utterance's number of words, or its (start, end)."""
    english = segkit.build(segkit.Language, "en")

    def make(words=None, times=None):
        words = words or [1] * len(times)
        times = times or [(None, None)] * len(words)
        utterances = tuple(
            segkit.Utterance(text="word " * count + "...", start=start, end=end)
            for count, (start, end) in zip(words, times, strict=True)
        )
        return segkit.Document(segkit.Transcript(utterances, "meeting"), english)

    return make


@pytest.fixture
def score():
    """Scores two lists of boundaries with the metric that a spec names."""

    def run(spec, reference, hypothesis, document):
        return segkit.build(segkit.Metric, spec).score(
            segkit.Segmentation.from_boundaries(reference, len(document)),
            segkit.Segmentation.from_boundaries(hypothesis, len(document)),
            document,
        )

    return run


@pytest.fixture
def draw_sides():
    """Draws a reference's and a hypothesis's boundaries; either may have none."""

    def draw(rng, size):
        return [sorted(rng.sample(range(1, size), rng.randrange(min(size, 9)))) for _ in range(2)]

    return draw
