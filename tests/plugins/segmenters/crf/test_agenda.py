"""Following an agenda, from the option to the minutes."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import attrs
import pytest

import segkit
from segkit_plugins.segmenters.crf.agenda.mentions import Mentions, with_owners

ROOT = Path(__file__).parents[4]
MEETING, AGENDA = ROOT / "docs/examples/planning.vtt", ROOT / "docs/examples/planning.agenda.txt"
ITEMS = [
    "Builders and the skylight",
    "Holiday activities for children",
    "Self-service machine",
    "Friends' book sale",
    "Survey and late opening",
]


def titles(result):
    return [topic.title for topic in result.segments if topic.details["agenda"]["item"]]


def document_of(*utterances, language="en"):
    return segkit.Document(segkit.Transcript(utterances), segkit.build(segkit.Language, language))


def test_topics_take_the_wording_of_their_items():
    result = segkit.segment(MEETING, agenda=ITEMS)
    assert titles(result) == ITEMS
    assert result.notes == ("read 5 agenda items",)
    assert all(topic.title for topic in result.segments)
    assert all(0 < topic.details["agenda"]["certainty"] <= 1 for topic in result.segments)


def test_items_may_be_skipped_reordered_and_unplanned():
    agenda = [ITEMS[0], ITEMS[3], "Pension auto-enrolment", ITEMS[2], ITEMS[4]]
    result = segkit.segment(MEETING, agenda=agenda)
    assert titles(result) == [ITEMS[0], *ITEMS[2:]]
    assert "not discussed: 'Pension auto-enrolment'" in result.notes[0]
    unplanned = [topic for topic in result.segments if not topic.details["agenda"]["item"]]
    assert any("sunflower" in topic.text for topic in unplanned)


def test_an_item_may_be_resumed():
    said = [utterance.text for utterance in segkit.read(MEETING).utterances]
    back = "Okay, so let's go back to the builders and the skylight."
    moved = [*said[23:65], *said[107:191], back, *said[65:107], *said[191:]]
    result = segkit.segment(moved, agenda=ITEMS)
    assert titles(result) == [*ITEMS[:2], f"{ITEMS[0]} (2)", *ITEMS[2:]]
    assert len(result.details["agenda"][0]["start_indexes"]) == 2


def test_an_item_is_not_forced_onto_the_talk_in_its_place():
    result = segkit.segment(MEETING, agenda=[ITEMS[0], "Pension auto-enrolment", *ITEMS[2:]])
    assert titles(result) == [ITEMS[0], *ITEMS[2:]]


def test_a_model_of_the_first_release_follows_an_agenda():
    result = segkit.segment(MEETING, agenda=ITEMS, model=ROOT / "tests/released/0.1.0/crf.json")
    assert titles(result) == ITEMS


def test_the_agenda_of_another_meeting_changes_nothing():
    agenda = ["Kubernetes upgrade", "Database migration", "On-call rotation", "Latency alerts"]
    result = segkit.segment(MEETING, agenda=agenda, depth=2)
    assert result.segments == segkit.segment(MEETING, depth=2).segments
    assert "does not follow the agenda" in result.notes[0]


def test_subitems_guide_the_subtopics_of_their_own_item():
    agenda = [ITEMS[0], "Spring", ITEMS[1:4], ITEMS[4]]
    result = segkit.segment(MEETING, agenda=agenda, depth=2, topics=3)
    named = [
        (topic.title, part.title)
        for topic in result.segments
        for part in topic.subsegments
        if part.title in ITEMS
    ]
    assert named == [("Spring", title) for title in ITEMS[1:4]]


def test_a_long_subitem_stays_one_subtopic():
    agenda = ["Spring", [ITEMS[0], "Holiday activities, self-service and book sale"], ITEMS[4]]
    topics = segkit.segment(MEETING, agenda=agenda, depth=2).segments
    named = [part.title for t in topics for part in t.subsegments if part.details["agenda"]["item"]]
    assert named == agenda[1]


def test_counts_limits_and_priors_are_still_obeyed():
    few = segkit.segment(MEETING, agenda=ITEMS, topics=3)
    assert len(few.segments) == 3
    assert {item["status"] for item in few.details["agenda"]} == {
        "discussed",
        "no topic of its own",
    }
    short = segkit.segment(MEETING, agenda=ITEMS, max_length="3m", min_length="1m")
    assert all(60 <= topic.end - topic.start <= 180 for topic in short.segments)
    assert titles(segkit.segment(MEETING, agenda=ITEMS, priors="gamma:topic_words=500"))


@pytest.mark.parametrize("said", [["Budget."], ["...", "?"], ["The budget is fine."] * 50])
def test_tiny_transcripts_and_items_without_content_words(said):
    assert segkit.segment(said, agenda=["Budget", "The", ["and"]], depth=2).segments


@pytest.mark.parametrize(
    ("item", "said"),
    [
        ("EIP-4844", "so e i p forty eight forty four is next"),
        ("EIP-4844", "so EIP4844 is next"),
        ("EIP4844", "so EIP 4844 is next"),
        ("RainbowKit", "we built rainbow kit"),
        ("Rainbow Kit", "we built RainbowKit"),
        ("Hiring designers", "we hired a designer"),
        ("Cafe", "the café is shut"),
        ("Sentry", "it is in sentree now"),
    ],
)
def test_items_match_as_recognisers_spell_them(item, said):
    items = [segkit.AgendaItem(item), segkit.AgendaItem("Pensions")]
    mentions = Mentions.of(items, document_of("Good morning.", said))
    assert mentions.unsaid[0] == 0 < mentions.unsaid[1]
    assert all(places.min() >= 2 for places in mentions.places)


def test_a_speakers_name_at_the_end_of_an_item_is_its_owner():
    document = document_of(segkit.Utterance("Hello.", speaker="Ann Lee"))
    found = [with_owners(segkit.AgendaItem(t), document) for t in ("Tax - Ann", "Tax - Sales")]
    assert found == [segkit.AgendaItem("Tax", ["Ann"]), segkit.AgendaItem("Tax - Sales")]


def test_markdown_json_and_the_report_show_the_agenda():
    result = segkit.segment(
        MEETING, agenda=[f"{ITEMS[0]} - Gareth, 5 min", "Tax|VAT <b", *ITEMS[1:]]
    )
    topic = next(topic for topic in result.segments if topic.title == ITEMS[0])
    text = segkit.write(result, "markdown")
    number, start = result.segments.index(topic) + 1, segkit.clock(topic.start)
    assert f"| {ITEMS[0]} | Gareth | 5 min | {number} | {start} |" in text
    assert r"| Tax\|VAT \<b |  |  | not discussed |" in text
    assert "<bdi>Tax|VAT &lt;b</bdi>" in segkit.write(result, "html")
    first = json.loads(segkit.write(result, "json"))["details"]["agenda"][0]
    assert (first["start"], first["seconds"]) == pytest.approx(
        (topic.start, topic.end - topic.start)
    )


def test_each_transcript_of_a_batch_follows_its_own_agenda(tmp_path):
    calls, options = tmp_path / "calls", {"output": tmp_path / "out", "format": "json"}
    calls.mkdir()
    for name in "ab":
        shutil.copy(MEETING, calls / f"{name}.vtt")
    (calls / "a.agenda.txt").write_text("\n".join(ITEMS))

    def statuses(**more):
        return [outcome.status for outcome in segkit.segment_all(calls, **options, **more)]

    assert statuses() == ["skipped", "done", "done"]
    assert statuses(agenda="beside") == ["done", "kept"]
    a, b = (json.loads((tmp_path / f"out/{name}.vtt.json").read_text()) for name in "ab")
    assert [item["title"] for item in a["details"]["agenda"]] == ITEMS
    assert "agenda" not in b["details"]
    assert "has no agenda" in segkit.segment(calls / "b.vtt", agenda="beside").notes[0]
    assert statuses(agenda="beside") == ["kept", "kept"]
    (calls / "a.agenda.txt").write_text("\n".join(ITEMS[1:]))
    assert statuses(agenda="beside") == ["done", "kept"]
    (calls / "b.agenda.md").write_text("")
    assert statuses(agenda="beside") == ["kept", "failed"]
    assert len(segkit.read_corpus(calls)) == 2


def test_an_agenda_is_never_segmented_or_overwritten(tmp_path):
    calls = tmp_path / "calls"
    calls.mkdir()
    shutil.copy(MEETING, calls)
    plan = Path(shutil.copy(AGENDA, calls / "plan.md"))
    assert len(segkit.segment_all(calls, agenda=plan)) == 1
    with pytest.raises(segkit.OptionError):
        segkit.segment_all(MEETING, agenda=plan, output=plan, force=True)


def test_evaluate_gives_each_meeting_its_own_headings():
    result = segkit.segment(MEETING, agenda=ITEMS)
    marked = attrs.evolve(result.transcript, references={"top": result.segmentation})
    given, plain = (segkit.evaluate([marked], agenda=agenda) for agenda in ("reference", None))
    assert (given.agenda_given, plain.agenda_given) == (True, False)
    assert given.summary["pk"] < plain.summary["pk"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"agenda": ITEMS, "segmenter": "cohesion"}, "cannot honour --agenda"),
        ({"agenda": "reference"}, "only evaluate"),
        ({"agenda": []}, "holds no agenda item"),
        ({"agenda": [3]}, "must be text"),
        ({"agenda": "missing.md"}, "no such file"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(segkit.SegkitError, match=cause):
        segkit.segment(MEETING, **options)


def test_nothing_of_it_is_imported_without_an_agenda():
    code = (
        f"import segkit, sys; segkit.write(segkit.segment({str(MEETING)!r}));"
        "print([name for name in sys.modules if 'agenda' in name])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
