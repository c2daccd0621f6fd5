import json
from itertools import product

import attrs
import numpy as np
import pytest

import segkit
from segkit.evaluation.scores import sign_flip_p
from segkit.testing import synthetic_meeting

MEETINGS = [synthetic_meeting((30, 20 + 10 * seed), seed=seed) for seed in range(4)]


@attrs.frozen
class LastTopic(segkit.TrainableSegmenter):
    """Cuts where the mean last topic of its training meetings would begin."""

    training_parameters = frozenset({"scale"})
    scale: float = 1.0
    nudge: int = 0

    def fit(self, documents, references, options):
        return {"length": self.scale * np.mean([r.size - r.boundaries[-1] for r in references])}

    def load(self, state):
        return round(state["length"])

    def segment(self, document, options):
        return segkit.Segmentation.from_boundaries(
            [len(document) - options.model + self.nudge], len(document)
        )


@pytest.fixture
def path(tmp_path):
    segkit.train(
        MEETINGS[:2], segmenter=LastTopic(scale=0.8, nudge=1), output=tmp_path / "model.json"
    )
    return tmp_path / "model.json"


def cut(segmenter, model):
    return segkit.segment(["word"] * 100, segmenter=segmenter, model=model).boundaries[0]


def test_model_keeps_its_parameters_and_what_it_was_trained_on(path):
    assert (cut(LastTopic(), path), cut(LastTopic(nudge=5), path)) == (81, 85)
    stored = json.loads(path.read_text())
    assert [meeting["id"] for meeting in stored["trained_on"]] == ["synthetic-0", "synthetic-1"]
    with pytest.raises(segkit.OptionError, match=r"trained with scale=0\.8"):
        cut(LastTopic(scale=2), path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: text.replace('"length":20', '"length":21'), "damaged"),
        (lambda text: text.replace('"state"', '"stat"'), "damaged"),
        (lambda text: text.replace('"format_version":2', '"format_version":3'), "newer format"),
        (lambda text: "[]", "not a segkit model"),
    ],
)
def test_damaged_or_newer_file_is_refused(path, change, message):
    path.write_text(change(path.read_text()))
    with pytest.raises(segkit.InputError, match=f"model.json: .*{message}"):
        cut(LastTopic(), path)


def test_misuse_is_refused(path):
    with pytest.raises(segkit.OptionError, match="needs a model"):
        cut(LastTopic(), None)
    with pytest.raises(segkit.OptionError, match="not in use"):
        cut("cohesion", path)
    with pytest.raises(segkit.OptionError, match="cannot be trained"):
        segkit.train(MEETINGS, segmenter="cohesion")
    with pytest.raises(segkit.OptionError, match="already exists"):
        segkit.train(MEETINGS, segmenter=LastTopic(), output=path)


def test_training_meeting_is_known_under_another_name_and_cut(path):
    words = " ".join(u.text for u in MEETINGS[1].utterances).upper().split()
    lines = [" ".join(words[start : start + 7]) for start in range(0, len(words), 7)]
    marks = {"top": segkit.Segmentation.from_boundaries([9], len(lines))}
    run = {"segmenter": LastTopic(), "model": path}
    with pytest.raises(segkit.OptionError, match="--allow-seen"):
        segkit.evaluate(segkit.Transcript(lines, "renamed", references=marks), **run)
    assert segkit.evaluate(MEETINGS[:2], **run, allow_seen=True).summary["boundaries"] == 1
    assert segkit.evaluate(MEETINGS[2:], **run).summary["boundaries"] == 1


def test_cross_validation_trains_on_the_other_meetings_only():
    documents = segkit.evaluate(MEETINGS, segmenter=LastTopic(), folds=4).documents
    lasts = np.array([20, 30, 40, 50])
    assert [d.utterances - d.hypothesis[0] for d in documents] == np.rint(
        (lasts.sum() - lasts) / 3
    ).tolist()


@pytest.mark.parametrize("pairs", [1, 8, 15])
def test_paired_test_agrees_with_enumeration(pairs):
    differences = np.random.default_rng(0).normal(0.3, 1, pairs)
    totals = np.array(list(product((1, -1), repeat=pairs))) @ differences
    expected = np.mean(np.abs(totals) >= abs(differences.sum()) - 1e-9)
    assert sign_flip_p(differences) == pytest.approx(expected, abs=0.02)


def test_several_segmenters_get_a_paired_test(cli, corpus):
    shown = cli("evaluate", corpus, "--segmenter", "cohesion", "--segmenter", "even").out
    # The first is better on all four meetings, so p is 2 in 16.
    assert shown.splitlines()[-1].split()[::2] == ["even", *["0.1250"] * 3]
