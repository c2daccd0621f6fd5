"""The default titler."""

import random
import re
from pathlib import Path

import attrs
import pytest

import segkit
import segkit_plugins
from segkit import Segmentation, Utterance
from segkit.testing import synthetic_meeting
from segkit_plugins.languages import layout
from tiny import ENGLISH, document_of

TITLER = segkit.build(segkit.Titler, "phrase")
ROOF = [
    "Okay, next is the roof repair.",
    "The builders came yesterday, and they said that it leaks.",
    "So the roof repair will be expensive, I think.",
]
FAIR = [
    "Right, let's talk about the summer fair.",
    "Who is going to run it this time?",
    "I can run the summer fair, if somebody helps me.",
]
AUDIT = [
    "How did the safety audit go?",
    "It went well, and everybody was outside quickly.",
    "We should have another safety audit soon.",
]


def titles(*topics, language=ENGLISH):
    said = [line if isinstance(line, Utterance) else Utterance(line) for t in topics for line in t]
    starts = [sum(map(len, topics[:number])) for number in range(1, len(topics))]
    document = segkit.Document(segkit.Transcript(said), language)
    found = TITLER.title(document, Segmentation.from_boundaries(starts, len(said)))
    return [segment.title for segment in found.segments]


def test_it_is_the_default_and_keywords_stay_a_separate_field():
    result = segkit.segment(ROOF, segmenter="none")
    assert result.config["titler"]["name"] == "phrase"
    assert result.segments[0].title == "Roof repair"
    assert "builders" in result.segments[0].keywords


@pytest.mark.parametrize("written", [str, str.upper, lambda s: re.sub("[.,?]", "", s.lower())])
def test_what_was_announced_or_asked_is_the_title(written):
    topics = [list(map(written, topic)) for topic in (ROOF, FAIR, AUDIT)]
    assert titles(*topics) == ["Roof repair", "Summer fair", "Safety audit"]


@pytest.mark.parametrize(
    "name", ["self-service machine", "iPhone launch", "C++ compiler", "Node.js", "EIP-4844"]
)
def test_a_name_stays_whole_and_keeps_its_spelling(name):
    said = [f"Next is the {name}.", f"I think that the {name} is late.", f"We need the {name}."]
    assert titles(said)[0] in (name, name[0].upper() + name[1:])


def test_two_subjects_are_joined_by_and():
    said = ["We need a pension plan.", "We need a parking permit."] * 3
    assert set(titles(said)[0].lower().split(" and ")) == {"pension plan", "parking permit"}


def test_no_greeting_filler_sound_tag_or_speaker():
    said = "Good morning, Priya. [door slams] Um, yeah, thanks, Okafor, the, uh, the roof. (laughs)"
    assert titles([Utterance(said, speaker="Priya Okafor")] * 3) == ["Roof"]


def test_the_meetings_own_name_and_a_stammer_are_no_subjects():
    assert titles(["Welcome to Parish Forum 12.", "The boiler is broken."]) == ["Boiler"]
    assert titles(["Next is the duh-duh-duh-duh.", "The boiler is broken."]) == ["Boiler"]


def test_somebody_who_is_quoted_is_not_a_subject():
    said = ["Next is the boiler and Zorvath.", "As Zorvath says, the boiler is old."] * 3
    assert titles(said) == ["Boiler"]


def test_an_office_and_words_that_open_every_topic_are_no_subjects():
    subjects = "vivienda pesca sanidad energía cultura minería justicia sequía".split()
    asked = "Señora ministra, el Grupo Parlamentario Mixto pregunta a la ministra sobre la {}."
    topics = [[asked.format(subject)] * 3 for subject in subjects]
    found = titles(*topics, language=segkit.build(segkit.Language, "es"))
    assert found[1:-1] == [subject.title() for subject in subjects[1:-1]]


def test_an_opening_a_round_of_questions_and_a_closing_are_called_so():
    opening = ["Hello everyone, can you hear me? My cat is on the keyboard."]
    asked = ["Now we have time for questions.", "Why slate?", "Who pays?", "Is the ladder safe?"]
    closing = ["That's all. See you at the pub, bye."]
    found = titles(opening, ROOF * 4, FAIR * 4, asked, closing)
    assert found == ["Introduction", "Roof repair", "Summer fair", "Questions", "Closing"]


def test_a_greeting_or_a_call_for_questions_does_not_hide_a_real_subject():
    last = ["Any questions? No? Really? Then the next item is the summer fair.", *FAIR * 3, "Bye."]
    assert titles(["Hello everyone.", *ROOF * 4], last) == ["Roof repair", "Summer fair"]


def test_a_topic_without_a_content_word_has_no_title():
    assert titles(ROOF, ["Yeah.", "?"], FAIR)[1] == ""


@pytest.mark.parametrize("seed", range(5))
def test_titles_are_distinct_short_and_in_the_topics_own_words(seed):
    meeting = synthetic_meeting(seed=seed)
    size, chosen = len(meeting.utterances), random.Random(seed)
    tops, subs = (dict.fromkeys(chosen.sample(range(size), count), "") for count in (3, 6))
    found = TITLER.title(document_of(meeting), Segmentation.from_marks(tops, size, subs))
    segments = [s for top in found.segments for s in (top, *top.subsegments) if s.title]
    assert len({s.title.lower() for s in segments}) == len(segments) > 4
    for segment in segments:
        said = " ".join(u.text for u in meeting.utterances[segment.start_index : segment.end_index])
        words = [word for word in ENGLISH.tokenize(segment.title) if not word.isdigit()]
        assert len(words) <= 7
        assert set(words) <= {*ENGLISH.tokenize(said), "and", "introduction", "closing"}


@pytest.mark.parametrize(
    ("code", "said", "title"),
    [
        ("es", "Sobre la reforma de las pensiones, hablamos.", "Reforma de las pensiones"),
        ("fr", "On passe au pouvoir d'achat. Il faut en parler.", "Pouvoir d'achat"),
        ("de", "Wir reden über die digitale Verwaltung. Sie kommt bald.", "Digitale Verwaltung"),
        ("zh", "我们来谈谈金融科技。这个很重要。", "金融科技"),
        ("ru", "Это городской бюджет, и это всё.", "Городской бюджет"),
    ],
)  # fmt: skip
def test_other_languages_get_a_phrase(code, said, title):
    assert titles([said] * 3, language=segkit.build(segkit.Language, code)) == [title]


def test_a_language_can_mark_its_own_noun_phrases():
    @attrs.frozen
    class Marked(segkit.Language):
        def tokenize(self, text):
            return text.split()

        def word_classes(self, document):
            classes = {"tomo": "n", "telo": "e"}
            return "".join(classes.get(word, "-") for line in document.tokens for word in line)

    assert titles(["mi wile tomo telo kama"] * 2, language=Marked()) == ["Tomo telo"]


@pytest.mark.parametrize("code", ["en", "tr", "hi", "zh", "neutral"])
def test_any_text_can_be_titled_and_its_tokens_are_found(code):
    language, chosen = segkit.build(segkit.Language, code), random.Random(0)
    pieces = [*"the roof of it's and İki é किताब 金融 ไทย 42 ² - . ? ' _ 😀 \n".split(" "), *"    "]
    for _ in range(60):
        said = ["".join(chosen.choices(pieces, k=chosen.randrange(14))) for _ in range(3)]
        assert len(titles(said[:1], said[1:], language=language)) == 2
    said = ["Well, it's the Roof-top (50%) 金融.", "", "किताब? Yes"]
    document = segkit.Document(segkit.Transcript(said), language)
    found = layout.layout_of(document)
    spelt = [found.text[a:b].lower() for a, b in zip(found.starts, found.ends, strict=True)]
    assert spelt == [word for line in document.tokens for word in line]


def test_the_models_are_small():
    plugins = Path(segkit_plugins.__file__).parent
    models = plugins / "titlers/phrase-ranker.npy", plugins / "languages/english-tagger.npy"
    assert sum(path.stat().st_size for path in models) < 700_000
