import attrs
import numpy as np
import pytest

import segkit
from segkit.testing import synthetic_meeting


def with_data(meeting, **fields):
    said = enumerate(meeting.utterances)
    utterances = [attrs.evolve(u, data={k: v[n] for k, v in fields.items()}) for n, u in said]
    return attrs.evolve(meeting, utterances=utterances)


def values(given, parameters=""):
    meeting = with_data(segkit.Transcript(["Hello."] * len(given)), x=given)
    document = segkit.Document(meeting, segkit.build(segkit.Language, "en"))
    return segkit.build(segkit.Feature, f"field:name=x,{parameters}").values(document).tolist()


def marked_only_by_fields(seed):
    """A meeting whose words and times say nothing about its topics."""
    rng = np.random.default_rng(seed)
    plain = synthetic_meeting((160,), topical=0, words=25, seed=seed)
    cuts = (np.array([40, 80, 120]) + rng.integers(-12, 12, 3)).tolist()
    opens = np.isin(range(160), cuts)
    marks = {"top": segkit.Segmentation.from_boundaries(cuts, 160)}
    fields = {
        "f0": np.where(rng.random(160) < 0.1 * ~opens, np.nan, rng.normal(120 + 80 * opens, 10)),
        "energy": rng.normal(-6.0 * opens),
        "act": np.where(opens, "grab", rng.choice(["s", "qy", "b"], 160)),
    }
    return with_data(attrs.evolve(plain, references=marks), **fields), tuple(cuts)


@pytest.mark.parametrize(
    ("given", "parameters", "expected"),
    [
        ([1, None, "3", 8], "", [1, 3, 3, 8]),
        ([1, None, 3, 8], "read=previous", [3, 1, 3, 3]),
        ([5, None, 3, 8], "read=rise", [0, 0, -2, 5]),
        ([5, None, 3, 8], "read=change", [0, 0, 2, 5]),
        (["a", "a", None, "a", "c", "b"], "read=change", [0, 0, 0, 0, 1, 1]),
        (["s", "qy^d", None, ["b", "FG"]], "matches=q*+fg", [0, 1, 0, 1]),
        ([True, False], "", [1, 0]),
    ],
)
def test_values(given, parameters, expected):
    assert values(given, parameters) == expected


@pytest.mark.parametrize(
    ("given", "message"),
    [(["s", "b", "b"], "categories, such as 'b', 's'"), ([1, "12o", 3], "utterance 2 has '12o'")],
)
def test_values_that_are_no_numbers_are_explained(given, message):
    with pytest.raises(segkit.OptionError, match=message):
        values(given)


def test_a_wrong_name_lists_the_fields():
    meeting, _ = marked_only_by_fields(0)
    for run in (segkit.segment, segkit.train):
        with pytest.raises(segkit.OptionError, match=r"field 'F0' .*are 'act', 'energy', 'f0'"):
            run(meeting, features="field:name=F0")


@pytest.mark.parametrize("segmenter", ["crf", "cohesion", "bayes:chains=4,vocabulary=none"])
def test_several_fields_find_the_topics_without_training(segmenter):
    meeting, cuts = marked_only_by_fields(0)
    features = ["field:name=f0,direction=rises", "field:name=energy,direction=falls"]
    found = segkit.segment(meeting, segmenter=segmenter, features=features).boundaries
    assert set(cuts) <= set(found)
    assert len(found) <= len(cuts) + 1


@pytest.mark.parametrize("names", [["act"], ["f0", "energy"]])
def test_a_model_learns_fields_and_remembers_their_names(tmp_path, names):
    features = [f"field:name={name}" for name in names]
    meetings = [marked_only_by_fields(seed)[0] for seed in range(1, 9)]
    options = {"segmenter": "crf:adapt=false,recut=false", "features": ["none", *features]}
    segkit.train(meetings, output=(model := tmp_path / "model.json"), **options)
    meeting, cuts = marked_only_by_fields(0)
    for again in ([], features):
        result = segkit.segment(meeting, model=model, features=again, topics=4)
        assert result.boundaries == cuts
        assert [spec["name"] for spec in result.config["features"]] == features
    bare = segkit.segment(synthetic_meeting(), model=model)
    assert f"left out the feature '{features[0]}'" in bare.notes[0]


def test_its_description_reads_back():
    feature = segkit.build(segkit.Feature, "field:name=Pitch (Hz),read=rise")
    assert segkit.build(segkit.Feature, segkit.describe(feature)) == feature
    assert (
        segkit.build(segkit.Feature, {"name": "field:name=Pitch (Hz)", "read": "rise"}) == feature
    )
