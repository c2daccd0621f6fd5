import numpy as np
import pytest

import segkit
from segkit.testing import synthetic_meeting

MEETING = synthetic_meeting((60, 90, 50, 80))
SEGMENTERS = ["crf", "cohesion", "lcseg", "texttiling", "even"]


def count(**options):
    return len(segkit.segment(MEETING, titler="none", **options).segments)


@pytest.mark.parametrize("segmenter", SEGMENTERS)
def test_a_range_gives_the_segmenters_own_count_or_the_nearest_end(segmenter):
    own = count(segmenter=segmenter)
    for fewest, most in [(1, 2), (2, 9), (12, 15), (3, 3)]:
        assert count(segmenter=segmenter, topics=(fewest, most)) == np.clip(own, fewest, most)


@pytest.mark.parametrize("spelling", ["8-12", "8–12", " 8 - 12", "8..12", [8, 12], range(8, 13)])
def test_spellings_of_a_range(spelling):
    result = segkit.segment(MEETING, topics=spelling, titler="none")
    assert (len(result.segments), result.config["topics"]) == (8, "8-12")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"topics": "12-8"}, "rising range"),
        ({"topics": (0, 3)}, "rising range"),
        ({"topics": (1, 2, 3)}, "rising range"),
        ({"topics": "400-500"}, "only 280 utterances"),
        ({"topics": "8-12", "min_length": "5m"}, "these lengths allow 1 to 3"),
        ({"topics": 3, "every": "5m"}, "give one"),
        ({"every": "0s"}, "longer than 0"),
        ({"every": "5m", "segmenter": "none"}, "cannot honour --every"),
    ],
)
def test_an_impossible_request_names_its_cause(options, cause):
    with pytest.raises(segkit.OptionError, match=cause):
        segkit.segment(MEETING, **options)


@pytest.mark.parametrize("segmenter", SEGMENTERS)
@pytest.mark.parametrize("seconds", [60, 150, 300, 5000])
def test_every_gives_about_one_topic_for_each_length(example, segmenter, seconds):
    topics = segkit.segment(example, segmenter=segmenter, every=f"{seconds}s").segments
    implied = (topics[-1].end - topics[0].start) / seconds
    assert len(topics) == pytest.approx(max(1, implied), rel=0.15, abs=0.5)
    assert max(topic.end - topic.start for topic in topics) <= 2 * seconds


def test_every_cuts_where_the_talk_turns_and_yields_to_the_users_limits():
    assert segkit.segment(MEETING, every="700w").boundaries == pytest.approx((60, 150, 200), abs=2)
    topics = segkit.segment(MEETING, every="2m", min_length="100s").segments
    assert min(topic.end - topic.start for topic in topics) >= 100


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("10:00", 600), ("1:02:03", 3723), ("0:45.5", 45.5), ("90:00", 5400), ("1h 30m", 5400)],
)
def test_a_length_may_be_written_as_on_a_clock(text, seconds):
    assert segkit.Length.parse(text) == segkit.Length(seconds, "seconds")


@pytest.mark.parametrize("text", ["10:0", "1:75", "5m400w", "10", ":30"])
def test_other_lengths_are_refused(text):
    with pytest.raises(segkit.OptionError, match="not a length"):
        segkit.Length.parse(text)


@pytest.mark.parametrize("lengths", [(30,), (40, 40), (40, 2, 2, 40)])
@pytest.mark.parametrize("options", [[], ["--topics", "1-5"], ["--min-length", "1s"]])
def test_youtube_chapters_are_valid_whenever_the_recording_allows(cli, saved, lengths, options):
    outcome = cli("segment", saved(synthetic_meeting(lengths)), "--format", "youtube", *options)
    starts = [segkit.Length.parse(line.split()[0]).amount for line in outcome.out.splitlines()]
    assert (len(starts) >= 3, starts[0], np.diff(starts).min() >= 10) == (True, 0, True)


@pytest.mark.parametrize(("lengths", "options"), [((5,), []), ((40, 40), ["--topics", 2])])
def test_youtube_chapters_fail_when_the_recording_or_the_user_forbids(cli, saved, lengths, options):
    outcome = cli("segment", saved(synthetic_meeting(lengths)), "--format", "youtube", *options)
    assert "YouTube needs at least 3" in outcome.err
