import io
import re
import sys

import attrs
import lxml.etree
import lxml.html
import matplotlib.figure
import matplotlib.image
import numpy as np
import pytest

import segkit
from fresh_registry import fresh_registry  # noqa: F401
from results import awkward_result, result_of, shown, timed
from segkit import Utterance
from segkit.testing import synthetic_meeting
from segkit_plugins.writers.report.clues import clues_by_index
from segkit_plugins.writers.report.lanes import RESOLUTION, Lanes

SPEECH = [
    Utterance("The roof leaks, and roofs cost money.", 0, 10, "Ann"),
    Utterance("Money for the roof.", 4, 6, "Bob"),
    Utterance("Now the garden, Ann.", 12.5, 20, "Ann"),
    Utterance("Gardens need money, Ann, the garden does.", 19, 30, "Ann"),
    Utterance("Fine.", 31, 40, "Bob", start_estimated=True),
]


@pytest.fixture
def result():
    marks = segkit.Segmentation.from_marks({0: "First", 3: "Second"}, 5)
    transcript = segkit.Transcript(SPEECH, references={"top": marks})
    return result_of(transcript, {0: "Roof", 2: "Garden"}, None, np.array([0, 0, 0.9, 0.1, 0]))


def page_of(result, format="html"):
    return lxml.html.fromstring(segkit.write(result, format))


def test_clues_at_a_boundary(result):
    (clue,) = clues_by_index(result).values()
    assert (clue.pause, clue.speakers) == (2.5, ("Bob", "Ann"))
    assert (clue.stopping, clue.starting) == ([(0, 4, "roof")], [(2, 8, "garden")])


def test_an_estimated_time_is_no_pause_and_subtopics_have_clues():
    clues = clues_by_index(result_of(SPEECH, {2: ""}, {3: "", 4: ""}))
    assert {index: clue.pause for index, clue in clues.items()} == {2: 2.5, 3: -1, 4: None}


@pytest.mark.parametrize(
    ("evidence", "rows"),
    [
        ({"pause": -1, "words": np.float32(4), "odd": float("nan")}, ["words+4.0", "pause-1.0"]),
        ("something else", []),
    ],
)
def test_report_shows_the_segmenters_evidence(result, evidence, rows):
    first, second = result.segmentation.segments
    marks = segkit.Segmentation((first, attrs.evolve(second, details={"evidence": evidence})))
    page = page_of(attrs.evolve(result, segmentation=marks))
    assert [row.text_content() for row in page.xpath("//*[@class='weights']/tr")] == rows


def explained(weights, features):
    speech = ["Is that all? Anything else?", "OK. Let’s move on, <b>next up</b> is the garden."]
    plain = result_of(speech, {1: ""})
    first, second = plain.segmentation.segments
    second = attrs.evolve(second, confidence=0.604, details={"evidence": weights})
    marks = segkit.Segmentation((first, second), np.array([0, 0.3]))
    return page_of(attrs.evolve(plain, segmentation=marks, config={"features": features}))


def test_a_boundary_is_explained_in_the_features_words_with_one_certainty():
    weights = {"pace": -2, "transitions": 1, "lexical-change": 2, "shape": 0.1}
    page = explained(weights, [{"name": name} for name in weights])
    assert shown(page.find_class("verdict")[0].text_content()).startswith(
        "60% sure that a topic starts about here. The evidence is a change of vocabulary, "
        "and phrases that steer a meeting (Anything else, Let’s move on, next up)."
    )
    marked = [mark.text for mark in page.xpath("//mark[@class='cue']")]
    assert {"Anything else", "Let’s move on", "next up"} <= set(marked)
    assert re.findall(r"\d+%", page.find(".//main").text_content()) == ["60%"]
    assert page.xpath("//details[not(@open)]/table[@class='weights']")


def test_every_default_feature_has_a_reason():
    names = segkit.build(segkit.Segmenter, "crf").default_features
    assert all(segkit.build(segkit.Feature, name).reason for name in names)


def test_words_that_did_not_count_are_not_marked():
    page = explained({"transitions": -1}, [{"name": "transitions"}])
    assert not page.xpath("//mark")


@pytest.mark.usefixtures("fresh_registry")
def test_a_feature_without_a_reason_is_described_by_its_docstring_or_its_name():
    @attrs.frozen
    class Laughter(segkit.Feature):
        """How much people laugh."""

        def values(self, document):
            return np.zeros(len(document))

    segkit.register(Laughter)
    page = explained({"laughter": 2, "gone": 1}, [{"name": "laughter"}, {"name": "gone"}])
    assert "is how much people laugh, and gone." in shown(page.text_content())


@pytest.mark.parametrize(("language", "tag"), [("de", "de"), ("zh", "zh"), ("neutral", "")])
def test_the_page_names_the_meetings_language(language, tag):
    page = page_of(segkit.segment(segkit.Transcript(SPEECH), language=language))
    assert page.get("lang") == page.find_class("page")[0].get("lang") == tag


def test_lanes(result):
    lanes = Lanes.of(result, "top")
    assert lanes.peaks.tolist() == [[12.5, 0.9], [19, 0.1]]
    assert [(voice.name, voice.fraction, voice.spans.tolist()) for voice in lanes.voices] == [
        ("Ann", 18 / 23, [[0, 10], [12.5, 30]]),
        ("Bob", 5 / 23, [[4, 6], [31, 40]]),
    ]


def test_lanes_stay_small_and_keep_the_highest_peak():
    size = 3 * RESOLUTION
    chances = np.random.default_rng(0).uniform(0, 0.5, size)
    chances[12346] = 1
    speech = [Utterance("word", n, n + 1, str(n % 40)) for n in range(size)]
    lanes = Lanes.of(result_of(speech, {}, None, chances), "top")
    assert len(lanes.peaks) <= RESOLUTION + 1
    assert lanes.peaks[lanes.peaks[:, 1].argmax()] == pytest.approx([12346, 1], abs=3)
    assert lanes.peaks[:, 1].max() == 1
    assert (len(lanes.voices), lanes.voices[-1].name) == (10, "31 others")
    assert sum(voice.fraction for voice in lanes.voices) == pytest.approx(1)


def test_report_sets_the_reference_beside_the_result(result):
    page = page_of(result)
    rows = page.xpath("//*[@id='comparison']//tbody/tr")
    assert [[(cell.text_content(), cell.get("rowspan")) for cell in row] for row in rows] == [
        [("0:00", None), ("1 Roof", "1"), ("1 First", "2")],
        [("0:12", None), ("2 Garden", "2")],
        [("0:19", None), ("2 Second", "1")],
    ]
    assert "has a boundary 0:06 later" in page.text_content()
    assert {link[1:] for link in page.xpath("//a/@href")} <= set(page.xpath("//@id"))
    assert page.get_element_by_id("reference-2").getnext().text_content().startswith("0:19")


def test_a_parameter_picks_the_reference(result):
    other = segkit.Segmentation.from_marks({0: "Whole"}, 5)
    marked = attrs.evolve(result.transcript, references={"galley": other})
    result = attrs.evolve(result, transcript=marked)
    assert "Whole" in segkit.write(result, "html:reference=galley")
    assert "Whole" not in segkit.write(result, "html")
    with pytest.raises(segkit.OptionError, match="no reference 'galey'; it has galley"):
        segkit.write(result, "html:reference=galey")


@pytest.mark.parametrize("format", ["html", "notebook"])
def test_text_adds_nothing_to_a_page(format):
    for seed in range(100):
        result = awkward_result(seed)
        page = page_of(result, format)
        counts = len(page.xpath("//script")), len(page.xpath("//style"))
        assert counts == ((3, 1) if format == "html" else (0, 0))
        assert not page.xpath("//img | //comment() | //@*[starts-with(name(), 'on')] | //@src")
        said = [u.text for u in result.transcript.utterances] + list(result.transcript.speakers)
        texts = [result.transcript.id, *(topic.title for topic in result.segments)]
        lxml.etree.strip_elements(page, "script")
        visible = page.text_content()
        assert all(shown(text) in visible for text in texts + said * (format == "html"))


def test_notebook_display_is_a_fragment_without_the_transcript(result):
    fragment = lxml.html.fragment_fromstring(result._repr_html_())
    assert not fragment.xpath("//script | //style | //link | //@id")
    assert [row[4].text for row in fragment.xpath("//tbody/tr")] == ["Roof", "Garden"]
    assert "leaks" not in fragment.text_content()


@pytest.mark.parametrize("format", ["html", "notebook", "svg"])
@pytest.mark.parametrize(
    "odd",
    [
        result_of(["..."], {}),
        timed([5, 5], 5),
        timed([-90, -30], 0.5),
        timed([1.7e9], 1.7e9 + 60),
        result_of(SPEECH, {2: ""}, {3: ""}, np.zeros(5)),
        result_of(synthetic_meeting(timed=False, speakers=0), {50: ""}),
    ],
)
def test_odd_results_can_be_drawn(odd, format):
    text = segkit.write(odd, format)
    assert not re.search(r"(?<![a-z])(nan|NaN|inf)(?![a-z])", text)
    assert f"{len(odd.segments)} topic" in text


def test_plot_draws_each_lane_in_place(result):
    figure = result.plot()
    assert isinstance(figure, matplotlib.figure.Figure)
    topics, reference, probability, voices = figure.axes
    for panel, edge in ((topics, 12.5), (reference, 19)):
        boxes = [path.get_extents() for path in panel.collections[0].get_paths()]
        assert [(box.x0, box.x1) for box in boxes] == [(0, edge), (edge, 40)]
    assert probability.collections[0].get_segments()[0].tolist() == [[12.5, 0], [12.5, 0.9]]
    assert [label.get_text() for label in voices.get_yticklabels()] == ["Ann", "Bob"]
    assert len(result.plot(reference="none").axes) == 3


def test_pictures_are_valid_and_repeatable(result):
    image = matplotlib.image.imread(io.BytesIO(segkit.write(result, "png:width=4")))
    assert image.shape[1] == 600
    assert segkit.write(result, "svg") == segkit.write(result, "svg")


def test_plotted_text_is_neither_markup_nor_maths():
    texts = ["$\\frac$", "<b>&\x00", "$x$ 会议"]
    speech = [Utterance("word", 9 * n, 9 * n + 9, text) for n, text in enumerate(texts)]
    result = result_of(segkit.Transcript(speech, "$\\a$"), dict(enumerate(texts)))
    drawing = lxml.etree.fromstring(segkit.write(result, "svg").encode())
    labels = {element.text for element in drawing.iter("{*}text")}
    assert labels >= {*map(shown, texts), "1 $\\frac$"}


def test_plot_without_matplotlib_says_what_to_install(result, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(segkit.OptionError, match=r"pip install matplotlib"):
        result.plot()
