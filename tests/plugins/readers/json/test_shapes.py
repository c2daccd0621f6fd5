"""Each tool's JSON, written from the same invented turns, reads back as those turns."""

import json
import random
from itertools import groupby
from pathlib import Path

import pytest

import segkit

FAILING = Path(__file__).parents[3] / "samples" / "failing"
EXPECTED = json.loads((FAILING / "expected.json").read_text("utf-8"))
VOCABULARY = "the roof leaks we said 85 it's café well-known glazier on Thursday panes".split()


def read(document, name="talk", reader=None):
    text = document if isinstance(document, str) else json.dumps(document)
    return segkit.read(segkit.Source.from_bytes(text.encode(), name), reader=reader)


@pytest.mark.parametrize("name", [name for name in EXPECTED if name.endswith(".json")])
def test_exports(name):
    meeting, expected = segkit.read(FAILING / name), EXPECTED[name]
    speech = " ".join(u.text for u in meeting.utterances)
    places = [speech.index(sentence) for sentence in expected["utterances_text_must_contain"]]
    assert places == sorted(places)
    assert sorted(meeting.speakers) == expected["speakers"]
    assert meeting.utterances[0].start == expected["first_start"]
    assert (meeting.utterances[-1].start or 0) >= (expected["last_start_at_least"] or 0)
    assert not meeting.notes


def invented(rng, fewest=2):
    """Turns as (speaker, start, end, text, words), and words as (text, start, end), in ms."""
    turns, clock = [], 1000 * rng.randint(1, 9)
    for index in range(rng.randint(fewest, 8)):
        texts = rng.choices(VOCABULARY, k=rng.randint(4, 50))
        texts[-1] += "."
        words = [(text, clock + 400 * i, clock + 400 * i + 350) for i, text in enumerate(texts)]
        turns.append((1 + index % 2, clock, words[-1][2], " ".join(texts), words))
        clock = (words[-1][2] // 1000 + rng.randint(1, 5)) * 1000
    return turns


def clock(ms):
    return f"00:{ms // 60000:02}:{ms % 60000 / 1000:06.3f}"


def listed(words, keys="word start end", time=lambda ms: ms / 1000, **more):
    return [
        dict(zip(keys.split(), (w, time(s), time(e)), strict=True), **more) for w, s, e in words
    ]


def plain(turns, keys, time=lambda ms: ms / 1000, words=None, who=str):
    """A record for each turn, under the keys for its speaker, start, end, text and words."""
    records = []
    for speaker, start, end, text, own in turns:
        values = who(speaker), time(start), time(end), text, words and listed(own, words, time)
        records.append({k: v for k, v in zip(keys.split(), values, strict=False) if k != "_"})
    return records


def flat(turns, keys, speaker_key, time=lambda ms: ms / 1000):
    return [word for t in turns for word in listed(t[4], keys, time, **{speaker_key: t[0]})]


def marked(turns):
    """Words and punctuation as items of their own, as Speechmatics and Amazon write them."""
    for speaker, _, _, _, words in turns:
        for text, start, end in words:
            best = {"content": text.rstrip("."), "speaker": speaker}
            times = {"start_time": start / 1000, "end_time": end / 1000}
            yield {"type": "word", "alternatives": [best], **times}
        yield {"type": "punctuation", "alternatives": [{"content": "."}]}


def google(turns, keys="word startTime endTime", tag="speakerTag", time=lambda ms: f"{ms / 1000}s"):
    results = [
        {"alternatives": [{"transcript": t[3], "words": listed(t[4], keys, time)}]} for t in turns
    ]
    again = {"alternatives": [{"words": flat(turns, keys, tag, time)}]}
    return {"results": [*results, {"alternatives": [{}]}, again]}


def azure(turns):
    return {
        "combinedRecognizedPhrases": [{"channel": 0, "display": " ".join(t[3] for t in turns)}],
        "recognizedPhrases": [
            {"channel": 0, "speaker": who, "offset": f"PT{start // 60000}M{start % 60000 / 1000}S"}
            | {"durationInTicks": (end - start) * 1e4, "nBest": [{"lexical": "x", "display": text}]}
            for who, start, end, text, _ in turns
        ],
    }


def watson(turns):
    return {
        "results": [
            {
                "alternatives": [
                    {
                        "transcript": t[3],
                        "timestamps": [[w, s / 1000, e / 1000] for w, s, e in t[4]],
                    }
                ]
            }
            for t in turns
        ],
        "speaker_labels": plain(turns, "speaker from to"),
    }


def spaced(turns):
    return [(*turn[:4], [(f" {w}", s, e) for w, s, e in turn[4]]) for turn in turns]


def tokens(turns):
    def halves(word, start, end):
        return [(f" {word[:1]}", start, start + 100), (word[1:], start + 100, end)]

    return [(*t[:4], [half for word in t[4] for half in halves(*word)]) for t in turns]


SHAPES = {
    "assemblyai": lambda t: {
        "audio_url": "",
        "utterances": plain(t, "speaker start end text words", int, "text start end"),
    },
    "assemblyai words": lambda t: {
        "audio_url": "",
        "words": flat(t, "text start end", "speaker", int),
    },
    "aws": lambda t: {"results": {"items": list(marked(t))}},
    "aws call analytics": lambda t: {
        "Transcript": plain(t, "ParticipantRole BeginOffsetMillis EndOffsetMillis Content", int)
    },
    "azure batch": azure,
    "azure fast": lambda t: {
        "combinedPhrases": [{"text": " ".join(turn[3] for turn in t)}],
        "phrases": plain(t, "speaker offsetMilliseconds _ text", int),
    },
    "azure sdk": lambda t: [
        {"RecognitionStatus": "Success", **record}
        for record in plain(t, "SpeakerId Offset _ DisplayText", lambda ms: ms * 10_000)
    ],
    "deepgram": lambda t: {
        "results": {
            "channels": [{"alternatives": [{"words": flat(t, "word start end", "speaker")}]}]
        }
    },
    "elevenlabs": lambda t: {
        "text": " ".join(turn[3] for turn in t),
        "words": [
            item
            for word in flat(t, "text start end", "speaker_id")
            for item in (word, {**word, "text": " ", "type": "spacing"})
        ],
    },
    "fireflies": lambda t: {
        "data": {"transcript": {"sentences": plain(t, "speaker_name start_time end_time text")}}
    },
    "gladia": lambda t: {
        "status": "done",
        "result": {
            "translation": {"utterances": [{"text": "Le toit. " * 999, "start": 0, "speaker": 0}]},
            "transcription": {
                "full_transcript": "",
                "utterances": plain(
                    spaced(t), "speaker start end text words", words="word start end"
                ),
            },
        },
    },
    "gong": lambda t: {
        "callTranscripts": [
            {
                "transcript": [
                    {"speakerId": turn[0], "sentences": plain([turn], "_ start end text", int)}
                    for turn in t
                ]
            }
        ]
    },
    "google v1": google,
    "google v2": lambda t: {"response": google(t, "word startOffset endOffset", "speakerLabel")},
    "google objects": lambda t: google(
        t, time=lambda ms: {"seconds": str(ms // 1000), "nanos": ms % 1000 * 10**6}
    ),
    "macwhisper": lambda t: [
        {"speaker": who, "timestamp": f"{clock(start)}-{clock(end)}", "text": text}
        for who, start, end, text, _ in t
    ],
    "otter": lambda t: {
        "speech": {
            "speakers": [{"id": 10 + n, "speaker_name": str(n)} for n in (1, 2)],
            "transcripts": plain(
                t,
                "speaker_id start_offset end_offset transcript",
                lambda ms: 16 * ms,
                who=lambda n: 10 + n,
            ),
        }
    },
    "podcast": lambda t: {"segments": plain(t, "speaker startTime endTime body")},
    "recall": lambda t: [
        {
            "participant": {"id": 100, "name": str(turn[0])},
            "words": listed(
                turn[4], "text start_timestamp end_timestamp", lambda ms: {"relative": ms / 1000}
            ),
        }
        for turn in t
    ],
    "rev": lambda t: {"monologues": plain(t, "speaker _ _ _ elements", words="value ts end_ts")},
    "soniox": lambda t: {"tokens": flat(tokens(t), "text start_ms end_ms", "speaker", int)},
    "sonix": lambda t: {
        "name": "talk.mp3",
        "transcript": plain(
            spaced(t), "speaker start_time end_time _ words", words="text start_time end_time"
        ),
    },
    "speechmatics": lambda t: {"format": "2.9", "job": {}, "results": list(marked(t))},
    "teams": lambda t: {
        "entries": plain(t, "speakerDisplayName startOffset endOffset text", clock)
    },
    "tl;dv": lambda t: {"id": "1", "data": plain(t, "speaker startTime endTime text")},
    "watson": watson,
    "whisper in milliseconds": lambda t: plain(t, "speaker start end text", int),
    "whisperx": lambda t: {
        "segments": plain(t, "speaker start end text words", words="word start end")
    },
    "lines": lambda t: "\n".join(map(json.dumps, plain(t, "Who begin_ms stop_ms Sentence", int))),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_no_word_speaker_or_start_is_lost_or_moved(shape):
    rng = random.Random(shape)
    for _ in range(20):
        turns = invented(rng)
        meeting = read(SHAPES[shape](turns))
        groups = [list(group) for _, group in groupby(meeting.utterances, lambda u: u.speaker)]
        found = [(g[0].speaker, g[0].start, " ".join(u.text for u in g)) for g in groups]
        assert found == [(str(who), start / 1000, text) for who, start, _, text, _ in turns]
        assert all("milliseconds" in note for note in meeting.notes)


@pytest.mark.parametrize("shape", ["whisperx", "tl;dv", "recall", "google v1", "deepgram", "lines"])
def test_a_restarted_clock_moves_no_word(shape):
    rng = random.Random(shape)
    for _ in range(20):
        first = invented(rng, fewest=4)
        turns = [*first, *first]
        meeting = read(SHAPES[shape](turns))
        assert " ".join(u.text for u in meeting.utterances) == " ".join(t[3] for t in turns)
        assert "restarts" in meeting.notes[0]


def test_a_speaker_or_a_time_under_an_unknown_name_is_reported():
    turns = invented(random.Random(0))
    assert read(plain(turns, "orador start end text")).notes == (
        'found no speakers among the key(s) ["orador"]',
    )
    assert read(plain(turns, "speaker inicio _ text")).notes == (
        'found no times among the key(s) ["inicio"]',
    )


def test_google_without_word_times_starts_each_result_at_the_last_end():
    results = [
        {"alternatives": [{"transcript": text}], "resultEndTime": end}
        for text, end in [("The roof leaks badly.", "3s"), ("We call the glazier.", "7s")]
    ]
    assert [(u.start, u.end) for u in read({"results": results}).utterances] == [(0, 3), (3, 7)]


def test_each_video_is_a_transcript():
    videos = [[{"text": text, "start": 0, "duration": 2}] for text in ("One.", "Two.")]
    meetings = segkit.read_corpus(segkit.Source.from_bytes(json.dumps(videos).encode(), "v.json"))
    assert [(m.id, m.utterances[0].text) for m in meetings] == [("v-1", "One."), ("v-2", "Two.")]


def test_an_array_keeps_its_marks():
    topics = segkit.read(FAILING / "array_with_topics.json").references["top"].segments
    assert [(topic.start_index, topic.title) for topic in topics] == [(0, "Kiln"), (3, "Roof")]


@pytest.mark.parametrize("reader", ["whisper", "assemblyai", "rev", "podcast", "json-records"])
def test_a_named_reader_can_be_chosen(reader):
    turns = invented(random.Random(1))
    meeting = read(SHAPES["tl;dv"](turns), reader=reader)
    assert meeting.utterances == read(SHAPES["tl;dv"](turns)).utterances


@pytest.mark.parametrize(
    "document",
    [
        {"name": "package", "version": "1.0", "scripts": {"test": "run"}},
        {"version": "1.2.0", "chapters": [{"startTime": 0, "title": "Roof"}]},
        {"title": "A video", "comments": [{"text": "Nice.", "timestamp": 5, "author": "A"}] * 3},
        {"message": "Not found", "code": 404},
        [{"key": "colour", "value": "red"}, {"key": "size", "value": "large"}],
    ],
)
def test_other_json_is_no_transcript(document):
    with pytest.raises(segkit.InputError, match="unknown shape"):
        read(document, "other.json")


ONE, TWO = "We start with the roof today.", "It leaks over the door."


@pytest.mark.parametrize(
    "document",
    [
        {"0": {"text": ONE, "start": 1, "who": "A"}, "1": {"text": TWO, "start": 5, "who": "B"}},
        {
            "timeline": [
                {"ts": "00:00:01.000", "text": ONE, "users": [{"username": "A"}]},
                {"ts": "00:00:05.000", "text": TWO, "users": [{"username": "B"}]},
            ]
        },
        [
            {"text": text, "result": [{"word": text[:2], "start": start}], "from": who}
            for text, start, who in [(ONE, 1, "A"), (TWO, 5, "B")]
        ],
        "\n".join(
            json.dumps({"words": [{"text": text, "start": start}], "speaker": {"name": who}})
            for text, start, who in [(ONE, 1, "A"), (TWO, 5, "B")]
        ),
    ],
)
def test_less_usual_layouts(document):
    found = [(u.text, u.start, u.speaker) for u in read(document, "talk.jsonl").utterances]
    assert found == [(ONE, 1, "A"), (TWO, 5, "B")]


def test_other_speech_that_is_left_out_is_counted():
    parts = {"first": [{"text": ONE, "start": 1}], "second": [{"text": TWO, "start": 5}]}
    assert read(parts).notes == ('read first, and left out 5 words in ["second"]',)


def test_a_name_and_a_date_beside_the_whole_text_belong_to_no_speaker():
    meeting = read({"text": f"{ONE} {TWO}", "name": "a.mp3", "timestamp": "2025-01-02T10:00:03Z"})
    assert meeting.utterances == (segkit.Utterance(ONE), segkit.Utterance(TWO))


@pytest.mark.parametrize("form", ["[{0}, {0}]", "{0}\n{0}"])
def test_a_time_that_cannot_be_read_is_reported(form):
    assert '"time"' in read(form.format(json.dumps({"text": ONE, "time": "morning"}))).notes[0]
