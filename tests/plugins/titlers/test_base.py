"""The base that titlers share."""

import attrs
import pytest

import segkit
from segkit.testing import check
from segkit_plugins.titlers.base import Naming, TopicTitler

SAID = [
    "Okay. Next is the roof. Yeah.",
    "I think that we should really get going on the budget at some point this year.",
    "The gutter leaks on the slates. The slates need a gutter. [laughs]",
    "Now the budget.",
    "The budget has a deficit.",
    "The raffle sold tickets.",
]


def document(said=SAID):
    utterances = tuple(segkit.Utterance(text) for text in said)
    return segkit.Document(segkit.Transcript(utterances), segkit.build(segkit.Language, "en"))


def titler_of(name):
    @attrs.frozen
    class Scripted(TopicTitler):
        """Names topics with a function."""

        def name(self, document, topics):
            return name(topics)

    return Scripted()


def sentences(said, words, end=None):
    found = []
    titler = titler_of(
        lambda topics: [found.append(t.sentences(words)) or Naming() for t in topics]
    )
    titler.title(document(said), segkit.Segmentation.from_boundaries([end] * bool(end), len(said)))
    return found[0]


def test_one_call_gets_every_untitled_topic_and_given_titles_stay():
    calls = []

    def name(topics):
        calls.append([(t.segment.start_index, t.parent and t.parent.start_index) for t in topics])
        return [Naming([f"Title {number}"]) for number in range(len(topics))]

    given = segkit.Segmentation.from_marks({0: "Mine", 3: ""}, 6, {3: "", 5: "Raffle"})
    first, second = titler_of(name).title(document(), given).segments
    assert calls == [[(3, None), (3, 3)]]
    assert [s.title for s in (first, second, *second.subsegments)] == [
        "Mine", "Title 0", "Title 1", "Raffle"
    ]  # fmt: skip
    assert "gutter" in first.keywords


def test_a_taken_or_missing_title_falls_back_on_the_default_and_notes_are_said_once():
    namings = [Naming(["Same"]), Naming(["same"], "It failed."), Naming([], "It failed.")]
    given = segkit.Segmentation.from_boundaries([3, 5], 6)
    found = titler_of(lambda _: namings).title(document(), given)
    default = titler_of(lambda topics: [Naming()] * 3).title(document(), given)
    assert [s.title for s in found.segments] == ["Same", *(s.title for s in default.segments[1:])]
    assert all(s.title for s in found.segments)
    assert found.notes == ("It failed.",)


def test_topics_with_the_same_words_still_get_distinct_titles():
    given = segkit.Segmentation.from_boundaries(range(1, 5), 5)
    found = titler_of(lambda _: [Naming(["Roof"])] * 5).title(document(["The roof."] * 5), given)
    assert len({s.title for s in found.segments}) == 5


def test_an_excerpt_has_the_opening_and_the_particular_sentences_in_order():
    assert sentences(SAID, 16, end=3) == [
        "Next is the roof.", "The gutter leaks on the slates.", "The slates need a gutter."
    ]  # fmt: skip


@pytest.mark.parametrize("words", [1, 7, 50, 230])
def test_an_excerpt_of_unpunctuated_speech_keeps_to_its_budget(words):
    found = sentences([" ".join(f"word{n}" for n in range(900))], words)
    assert 0 < len(" ".join(found).split()) <= words


def test_a_subclass_conforms():
    check(titler_of(lambda topics: [Naming(t.sentences(5)) for t in topics]))
