import pytest

import segkit


def tokens(text):
    document = segkit.Document(segkit.Transcript([text]), segkit.build(segkit.Language, "en"))
    return " ".join(document.tokens[0])


@pytest.mark.parametrize(
    "tag",
    [
        "[laughs]",
        "[BLANK_AUDIO]",
        "[phone rings]",
        "[inaudible 00:12:03]",
        "(audience laughing)",
        "*chuckles*",
        "<cough>",
        "(Aplausos)",
        "（笑）",
    ],
)
def test_a_sound_tag_is_not_a_word(tag):
    assert tokens(f"The roof {tag} leaks.") == "the roof leaks"
    assert tokens(tag) == ""


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The roof (the old one) leaks.", "the roof the old one leaks"),
        ("It is *very* wet.", "it is very wet"),
        ("Read items[first] in a <div> now.", "read items first in a div now"),
        ("The music was loud.", "the music was loud"),
    ],
)
def test_speech_in_brackets_stays(text, words):
    assert tokens(text) == words


def test_no_title_or_keyword_comes_from_a_tag():
    said = ["[laughs] The gutter leaks. [chuckles]", "(laughs) Mend the gutter. [laughs]"] * 4
    (topic,) = segkit.segment(said, segmenter="none").segments
    assert "gutter" in topic.title.lower()
    assert not {"laughs", "chuckles"} & set(" ".join(topic.keywords).split())
    assert "[laughs]" in topic.text
