"""Priors on position and on whole segments, in every segmenter that takes priors."""

import attrs
import numpy as np
import pytest

import segkit
from segkit.testing import all_segmentations, synthetic_meeting
from segkit_plugins.inference import solve
from tiny import document_of

BAYES = "bayes:chains=2,sweeps=30"
EXACT = ["crf", "cohesion", "cohesion:decode=least-error"]
SAMPLED = [BAYES, f"{BAYES},decode=cut,smoothing=3", f"{BAYES},pooled=true"]
# It is long enough for the segmenters to thin out their candidates.
MEETING = synthetic_meeting((200, 250, 150, 200))


@attrs.frozen
class Tables(segkit.BoundaryPrior):
    positions: object
    segments: object

    def log_position(self, document):
        return self.positions

    def segment_scorer(self, document):
        return lambda starts, ends: self.segments[starts, ends]


@attrs.frozen
class Sevens(segkit.BoundaryPrior):
    def log_position(self, document):
        return np.where(np.arange(len(document)) % 10 == 7, 0.0, -np.inf)


@attrs.frozen
class Split(segkit.BoundaryPrior):
    """No segment may hold both of the utterances 332 and 333."""

    def segment_scorer(self, document):
        return lambda starts, ends: np.where((starts < 333) & (ends > 333), -np.inf, 0.0)


@pytest.mark.parametrize("topics", [None, 3])
@pytest.mark.parametrize("seed", range(5))
def test_the_engine_agrees_with_enumeration(seed, topics):
    rng = np.random.default_rng(seed)
    positions, segments = (
        np.where(rng.random(shape) < 0.15, -np.inf, rng.normal(size=shape))
        for shape in (9, (9, 10))
    )
    cuts = [cut for cut in all_segmentations(9) if topics in (None, len(cut) + 1)]
    weights = np.exp([positions[list(c)].sum() + segments[[0, *c], [*c, 9]].sum() for c in cuts])
    options = segkit.Options(topics=topics, priors=(Tables(positions, segments),))
    lattice = solve(document_of(["a"] * 9), options, lambda found: found, np.arange(1, 9))
    assert tuple(lattice.best()) == cuts[weights.argmax()]
    expected = np.average([np.isin(range(9), cut) for cut in cuts], 0, weights)
    np.testing.assert_allclose(lattice.boundary_probabilities(), expected, atol=1e-9)


@pytest.mark.parametrize("topics", [None, 6])
@pytest.mark.parametrize("segmenter", EXACT + SAMPLED)
def test_no_boundary_is_where_a_prior_forbids_it(segmenter, topics):
    found = segkit.segment(
        MEETING, segmenter=segmenter, priors=["default", Sevens()], topics=topics
    )
    assert {boundary % 10 for boundary in found.boundaries} == {7}


@pytest.mark.parametrize("segmenter", EXACT + SAMPLED[:1])
def test_a_favoured_position_is_not_thinned_out(segmenter):
    for place in (101, 102, 103):
        near = f"near:at={place}u,within=0u,weight=60"
        assert (
            place
            in segkit.segment(MEETING, segmenter=segmenter, priors=["default", near]).boundaries
        )


@pytest.mark.parametrize("segmenter", EXACT)
def test_no_segment_is_one_that_a_scorer_forbids(segmenter):
    assert (
        333 in segkit.segment(MEETING, segmenter=segmenter, priors=["default", Split()]).boundaries
    )


def test_a_segmenter_refuses_a_method_that_it_does_not_apply():
    with pytest.raises(
        segkit.OptionError, match=r"'bayes' cannot honour .*'Split'.*segment_scorer"
    ):
        segkit.segment(MEETING, segmenter="bayes", priors=Split())

    class Older(segkit.Segmenter):
        honours = frozenset({"priors"})

        def segment(self, document, options):
            raise AssertionError

    with pytest.raises(segkit.OptionError, match="log_position"):
        segkit.segment(MEETING, segmenter=Older(), priors=Sevens())


def test_a_scorer_sees_a_number_of_segments_that_is_linear_in_the_length():
    class Counting(segkit.BoundaryPrior):
        def segment_scorer(self, document):
            return lambda starts, ends: batches.append(len(starts)) or 0.0 * starts

    totals = []
    for topics in (10, 40):
        batches = []
        meeting = synthetic_meeting((100,) * topics)
        segkit.segment(meeting, segmenter="cohesion:span=2000", priors=["default", Counting()])
        totals.append(sum(batches))
        assert max(batches) <= 2**14
    assert totals[1] < 5 * totals[0]


@pytest.mark.parametrize("segmenter", ["crf", "cohesion", BAYES])
def test_default_names_the_priors_that_the_segmenter_would_use(segmenter):
    plain = segkit.segment(MEETING, segmenter=segmenter).config["priors"]
    for given, kept in (
        (["default", "newpi"], plain),
        (["near:at=1m"], plain),
        (["newpi"], []),
        (["none", "near:at=1m"], []),
    ):
        result = segkit.segment(MEETING, segmenter=segmenter, priors=given, topics=4)
        assert result.config["priors"][:-1] == kept


def test_training_weighs_the_marks_under_the_prior():
    meetings = [synthetic_meeting((30, 40, 30), seed=seed) for seed in range(3)]

    def expected_topics(trained_with):
        model = segkit.train(meetings, priors=["default", trained_with])
        return segkit.segment(meetings[0], model=model, priors="gamma").probabilities.sum()

    # Weights that had to overcome a charge on every boundary give more once it is lifted.
    everywhere = "near:at=1s,within=1000h,weight="
    assert expected_topics(everywhere + "-8") > expected_topics(everywhere + "0") + 0.1
    assert segkit.train(meetings, priors=["default", Sevens()]).state
    with pytest.raises(segkit.OptionError, match="prior 'near' needs times"):
        segkit.train([synthetic_meeting(timed=False)], priors="near:at=1m")


def test_near_peaks_at_the_nearest_start_and_ignores_places_past_the_end():
    utterances = [segkit.Utterance("a", start, start + 5) for start in (0, 10, 20, 30, 100, 110)]
    document = segkit.Document(segkit.Transcript(utterances), segkit.build(segkit.Language, "en"))
    near = segkit.build(segkit.BoundaryPrior, "near:at=18s+80s+1h")
    assert near.log_position(document).tolist() == [0, 2, 4, 2, 4, 2]
