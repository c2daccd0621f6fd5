import attrs
import pytest

import segkit
from segkit import Segmentation, Utterance
from segkit.testing import synthetic_meeting
from tiny import ENGLISH, document_of

TITLER = segkit.build(segkit.Titler, "keywords")


def titled(utterances, boundaries=()):
    document = document_of(utterances)
    return TITLER.title(document, Segmentation.from_boundaries(boundaries, len(document))).segments


def test_title_is_the_phrase_that_sets_a_topic_apart_as_it_was_spelt():
    first = ["The team has the iPhone launch.", "Um, the iPhone launch is late for the team."] * 3
    second = ["The team needs a fire drill.", "Yeah, okay, the fire drill, says the team."] * 3
    topics = titled(first + second, [6])
    assert [topic.keywords[0] for topic in topics] == ["iPhone launch", "fire drill"]
    assert topics[0].title.startswith("iPhone launch")
    assert topics[1].title.startswith("Fire drill")


def test_no_filler_or_speakers_name():
    said = "Um, yeah, Priya. Okay, Priya's roof, uh, Okafor, yeah, Priya."
    (topic,) = titled([Utterance(said, speaker="Priya Okafor")] * 3)
    assert (topic.title, topic.keywords) == ("Roof", ("roof",))


def test_words_that_punctuation_parts_are_no_phrase():
    (topic,) = titled(["The roof, gutters and drains."] * 4)
    assert set(topic.keywords) == {"roof", "gutters", "drains"}


def test_topic_without_a_content_word_has_no_title():
    assert [topic.title for topic in titled(["Yeah.", "?", "The roof."], [2])] == ["", "Roof"]


@pytest.mark.parametrize("seed", range(5))
def test_titles_are_short_and_drawn_from_their_own_topic(seed):
    meeting = synthetic_meeting(seed=seed)
    for topic in titled(meeting, meeting.references["top"].boundaries):
        said = " ".join(u.text for u in meeting.utterances[topic.start_index : topic.end_index])
        assert 1 <= len(ENGLISH.tokenize(topic.title)) <= 4
        assert all(keyword in said for keyword in topic.keywords)


def test_a_titler_keeps_the_segmenters_titles_and_its_own_notes():
    class Marks(segkit.Segmenter):
        def segment(self, document, options):
            marks = segkit.Segmentation.from_marks({0: "Roof", 1: ""}, 3, {2: "Seeds"})
            return attrs.evolve(marks, notes=("cut",), details={"cuts": 1})

    class Blunt(segkit.Titler):
        def title(self, document, segmentation):
            marks = segkit.Segmentation.from_marks({0: "A", 1: "B"}, 3, {1: "C", 2: "D"})
            return attrs.evolve(marks, notes=("named",), details={"names": 4})

    result = segkit.segment(["One.", "Two.", "Three."], segmenter=Marks(), titler=Blunt())
    first, second = result.segments
    assert [t.title for t in (first, second, *second.subsegments)] == ["Roof", "B", "C", "Seeds"]
    assert (result.notes, result.details) == (("cut", "named"), {"cuts": 1, "names": 4})
