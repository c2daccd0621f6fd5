"""A model is never run on columns that mean something else than they did in training."""

import json
from pathlib import Path

import attrs
import numpy as np
import pytest

import segkit
from segkit.registry.registry import registry
from segkit.testing import synthetic_meeting

HERE = Path(__file__).parent
PINNED = json.loads((HERE / "feature_columns.json").read_text("utf-8"))


def summary(column, size):
    """One number that changes whenever the column does."""
    mix = np.cos(np.arange(size))
    if not isinstance(column, segkit.Bags):
        return mix @ column
    letters = np.cumsum([0, *(len(column.vocabulary[term]) for term in column.ids)])
    zones = enumerate(column.zones.values(), 1)
    return sum(number * mix @ (letters[last] - letters[first]) for number, (first, last) in zones)


@pytest.mark.parametrize("name", [entry.name for entry in registry().entries("feature")])
def test_a_built_in_feature_gives_the_columns_of_its_version(name):
    """If this fails, keep the feature as it was and add a new one: stored models depend on it."""
    feature = segkit.build(segkit.Feature, name)
    transcript = segkit.read(HERE / "0.1.0" / "marked.jsonl")
    # Every third utterance lacks the field that the feature `field` reads.
    said = enumerate(transcript.utterances)
    said = [attrs.evolve(u, data={"confidence": len(u.text)} if n % 3 else {}) for n, u in said]
    document = segkit.Document(segkit.Transcript(said), segkit.build(segkit.Language, "en"))
    found = {key: summary(c, len(document)) for key, c in feature.columns(document).items()}
    assert found == pytest.approx(PINNED[name][str(feature.version)], abs=1e-3)


def wordiness(column="words", number=1):
    @attrs.frozen
    class Wordiness(segkit.Feature):
        version = number

        def values(self, document):
            return document.word_counts.astype(float)

        def columns(self, document):
            return {column: self.values(document)}

    return Wordiness()


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.json"
    meetings = [synthetic_meeting((10, 12, 9), seed=seed) for seed in range(2)]
    options = {"segmenter": "crf:adapt=false,recut=false", "features": ["none", wordiness()]}
    segkit.train(meetings, output=path, **options)
    return path


@pytest.mark.parametrize(
    ("changed", "cause"),
    [(wordiness(column="length"), "now gives"), (wordiness(number=2), "version 1 of the feature")],
)
def test_a_changed_feature_is_refused_in_segmenting_and_in_adapting(model, changed, cause):
    meeting = synthetic_meeting((10, 12, 9), seed=5)
    assert segkit.segment(meeting, model=model, features=[wordiness()]).segments
    with pytest.raises(segkit.InputError, match=cause):
        segkit.segment(meeting, model=model, features=[changed])
    with pytest.raises(segkit.InputError, match=cause):
        segkit.train(meeting, model=model, features=[changed])
