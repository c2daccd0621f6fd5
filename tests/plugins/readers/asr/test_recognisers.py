import copy
import json
import random
from itertools import groupby
from pathlib import Path

import pytest

import segkit
from segkit.registry.registry import registry

SAMPLES = Path(__file__).parents[3] / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))
READERS = {
    "assemblyai.json": "assemblyai",
    "aws_transcribe.json": "aws",
    "csv_semicolon_decimal_comma_cp1252.csv": "csv",
    "deepgram_words_only.json": "deepgram",
    "nist.stm": "stm",
    "nist_two_channels.ctm": "ctm",
    "rev.json": "rev",
    "whisper.json": "whisper",
    "whisper.tsv": "csv",
    "whisper_cpp_chinese_split_bytes.json": "whisper-cpp",
    "whisperx_untimed_words.json": "whisper",
    "youtube_auto.json3": "json3",
    "youtube_auto.srv3": "srv3",
}
JSON_SAMPLES = [name for name in READERS if ".json" in name]


def source(document):
    text = document if isinstance(document, str) else json.dumps(document)
    return segkit.Source.from_bytes(text.encode(), "talk")


def read(document):
    return segkit.read(source(document))


def rows(document):
    return [(u.text, u.start, u.end, u.speaker) for u in read(document).utterances]


def words(transcript):
    return [word for utterance in transcript.utterances for word in utterance.text.split()]


def sample(name):
    return segkit.Source.from_path(SAMPLES / name).json


def timed(text, start=0, step=1, key="word", **more):
    return [
        {key: word, "start": start + i * step, "end": start + (i + 1) * step, **more}
        for i, word in enumerate(text.split())
    ]


@pytest.mark.parametrize("name", READERS)
def test_samples(name, cli):
    lines, expected = cli("convert", SAMPLES / name).lines, EXPECTED[name]
    assert [word for line in lines for word in line["text"].split()] == expected["words"]
    assert sorted({line["speaker"] for line in lines if "speaker" in line}) == expected["speakers"]
    assert lines[0]["start"] == pytest.approx(expected["first_start"], abs=1e-3)
    assert max(line["end"] for line in lines) == pytest.approx(expected["last_end"], abs=1e-3)


@pytest.mark.parametrize("name", EXPECTED)
def test_these_readers_claim_their_own_samples_and_no_others(name):
    nameless = segkit.Source.from_bytes((SAMPLES / name).read_bytes())
    claims = {
        entry.name
        for entry in registry().entries("reader")
        if entry.name in {*READERS.values(), "podcast", "jsonl"}
        and segkit.build(segkit.CorpusReader, entry.name).recognises(nameless)
    }
    assert claims == {{**READERS, "nist_speakers_only.rttm": "ctm"}.get(name)} - {None}
    if name in READERS:
        assert segkit.read(nameless).utterances == segkit.read(SAMPLES / name).utterances


def test_standard_input(command):
    text = (SAMPLES / "youtube_auto.srv3").read_text(encoding="utf-8")
    assert command("convert", "-", input=text).lines[0]["start"] == 0.16


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_encodings(encoding):
    data = '\r\n [{"start": 1, "end": 2, "text": "Grüße."}]'.encode(encoding)
    assert words(segkit.read(segkit.Source.from_bytes(data))) == ["Grüße."]


SPLIT = [("One two.", 0, 2, None), ("Three.", 2.5, 3, None)]
WORDS = [*timed("One two."), {"word": " Three.", "start": 2.5, "end": 3}]
BARE = [{**word, "word": word["word"].strip(" .").lower()} for word in WORDS]
RENAMED = [{"text": w["word"], "start": w["start"], "end": w["end"]} for w in WORDS]
SEGMENT = {"start": 0, "end": 3, "text": " One two. Three."}


@pytest.mark.parametrize(
    "document",
    [
        [{**SEGMENT, "words": WORDS}],
        {"segments": [{**SEGMENT, "words": RENAMED}]},
        {"segments": [SEGMENT], "words": BARE},
        {"text": "One two. Three.", "segments": None, "words": BARE},
        {"words": WORDS},
        {"chunks": [{"text": w["word"], "timestamp": [w["start"], w["end"]]} for w in WORDS]},
        [
            {"text": "One two.", "start": 0, "end": 2},
            {"text": "Three.", "start": 2.5, "duration": 0.5},
        ],
    ],
)
def test_whispers_relatives(document):
    assert rows(document) == SPLIT


def test_text_alone_is_cut_into_sentences():
    assert words(read({"text": "One. Two.", "usage": {"seconds": 2}})) == ["One.", "Two."]
    assert len(read({"text": "One. Two."})) == 2
    assert len(read({"text": "One. Two.", "speaker": "A"})) == 1


def test_unknown_times_are_noted():
    assert "cue_point" in read([{"text": "One.", "cue_point": 4}]).notes[0]


def test_lines_of_segments_are_json_lines():
    line = json.dumps({**SEGMENT, "tokens": [1, 2]})
    assert len(read(f"{line}\n{line}\n")) == 2


def test_chunks_whose_clock_restarts_keep_their_order():
    times = [[0, 12], [12, 29], [29.5, 0], [0, 8], [8, None]]
    texts = ["One.", "Two.", "", "Three.", "Four."]
    chunks = [{"timestamp": t, "text": text} for t, text in zip(times, texts, strict=True)]
    meeting = read({"text": " ".join(texts), "chunks": chunks})
    assert [(u.text, u.start) for u in meeting.utterances] == [
        ("One.", 0),
        ("Two.", 12),
        ("Three.", 29.5),
        ("Four.", 37.5),
    ]
    assert "restarts" in meeting.notes[0]


def test_chinese_gains_no_spaces():
    listed = timed("大家 好。 开始 吧。")
    expected = [("大家好。", 0, 2, None), ("开始吧。", 2, 4, None)]
    assert rows([{"start": 0, "end": 4, "text": "大家好。开始吧。", "words": listed}]) == expected
    assert rows({"results": {"channels": [{"alternatives": [{"words": listed}]}]}}) == expected


def cpp(*parts):
    return {
        "transcription": [
            {"offsets": {"from": 1000 * i, "to": 1000 * i + 1000}, "text": text, **more}
            for i, (text, more) in enumerate(parts)
        ]
    }


def test_whisper_cpp():
    tokens = cpp(*((text, {}) for text in ["", " The", " therm", "ostat", "."]))
    assert rows(tokens) == [("The thermostat.", 1, 5, None)]
    turns = cpp(
        (" a b", {"speaker_turn_next": True}), (" c", {"speaker": "?"}), (" d", {"speaker": "0"})
    )
    assert rows(turns) == [("a b", 0, 1, None), ("c", 1, 2, None), ("d", 2, 3, "0")]


@pytest.mark.parametrize("dropped", [["utterances"], ["inner"], ["words"], ["words", "inner"]])
def test_assemblyai_without_some_parts(dropped):
    document = sample("assemblyai.json")
    for utterance in document["utterances"] if "inner" in dropped else ():
        del utterance["words"]
    document |= dict.fromkeys(dropped)
    meeting = read(document)
    assert words(meeting) == EXPECTED["assemblyai.json"]["words"]
    assert meeting.speakers == ("A", "B", "C")
    assert any(u.start_estimated for u in meeting.utterances) == (len(dropped) == 2)


def test_an_interjection_falls_between_sentences():
    def turn(speaker, text, start):
        listed = timed(text, start, 1000, "text")
        return {
            "speaker": speaker,
            "text": text,
            "start": start,
            "end": listed[-1]["end"],
            "words": listed,
        }

    turns = [turn("A", "One two three. Four five.", 0), turn("B", "Yes indeed.", 500)]
    assert rows({"audio_duration": 5, "utterances": turns}) == [
        ("One two three.", 0, 3, "A"),
        ("Yes indeed.", 0.5, 2.5, "B"),
        ("Four five.", 3, 5, "A"),
    ]


def test_deepgram_forms():
    said = {"start": 0, "end": 3, "speaker": 0, "channel": 0, "transcript": "One two. Three."}
    sentences = [{"text": text, "start": start, "end": end} for text, start, end, _ in SPLIT]
    best = {"paragraphs": {"paragraphs": [{"speaker": 0, "sentences": sentences}]}}
    expected = [(*row[:3], "0") for row in SPLIT]
    assert rows({"results": {"utterances": [{**said, "words": BARE}]}}) == expected
    assert rows({"results": {"channels": [{"alternatives": [best]}]}}) == expected
    lanes = [timed("a b") + timed("e", 3), timed("c d", 1.5, 0.6)]
    channels = [{"alternatives": [{"words": lane}]} for lane in lanes]
    assert [(row[0], row[3]) for row in rows({"results": {"channels": channels}})] == [
        ("a b", "channel 0"),
        ("c d", "channel 1"),
        ("e", "channel 0"),
    ]


def aws_items(text, start, **more):
    return [
        {
            "type": "pronunciation",
            "start_time": f"{start + i}",
            "end_time": f"{start + i + 1}",
            **more,
        }
        | {"alternatives": [{"content": word}]}
        if word.isalpha()
        else {"type": "punctuation", "alternatives": [{"content": word}]}
        for i, word in enumerate(text.split())
    ]


def test_aws_forms():
    assert rows({"results": {"items": aws_items("Bien . ¿ Y ?", 0, speaker_label="spk_0")}}) == [
        ("Bien.", 0, 1, "spk_0"),
        ("¿Y?", 3, 4, "spk_0"),
    ]
    lanes = [aws_items("One two .", 0), aws_items("Yes .", 0.5)]
    channels = [{"channel_label": f"ch_{i}", "items": lane} for i, lane in enumerate(lanes)]
    results = {"channel_labels": {"channels": channels}, "items": lanes[0] + lanes[1]}
    assert rows({"results": results}) == [("One two.", 0, 2, "ch_0"), ("Yes.", 0.5, 1.5, "ch_1")]
    document = sample("aws_transcribe.json")
    for segment in document["results"]["speaker_labels"]["segments"]:
        del segment["items"]
    assert rows(document) == rows(sample("aws_transcribe.json"))


def test_rev_names_and_marks():
    values = ["A", " ", "well", "-", "known", " ", "<inaudible>", "."]
    elements = [
        {"type": "punct", "value": v}
        if v in " -."
        else {"type": "text", "value": v, "ts": i, "end_ts": i + 1}
        for i, v in enumerate(values)
    ]
    monologue = {"speaker": 0, "speaker_info": {"display_name": "Host"}, "elements": elements}
    assert rows({"monologues": [monologue]}) == [("A well-known <inaudible>.", 0, 7, "Host")]


def test_podcast_words():
    segments = [
        {"speaker": "Host", "startTime": 0, "endTime": 1, "body": "One"},
        {"startTime": 1, "endTime": 2, "body": "two.\n"},
        {"speaker": "Guest", "startTime": "2.5", "body": "Three."},
    ]
    expected = [("One two.", 0, 2, "Host"), ("Three.", 2.5, None, "Guest")]
    assert rows({"version": "1.0.0", "segments": segments}) == expected


def test_youtube_lines_do_not_overlap_and_both_forms_agree():
    json3, srv3 = (segkit.read(SAMPLES / f"youtube_auto.{kind}") for kind in ("json3", "srv3"))
    assert json3.utterances == srv3.utterances
    segs = [
        {"utf8": "One."},
        {"utf8": " two", "tOffsetMs": 900},
        {"utf8": " >> three", "tOffsetMs": 1200},
    ]
    events = [{"tStartMs": 0, "dDurationMs": 5000, "segs": segs}]
    events += [{"tStartMs": 2000, "dDurationMs": 1000, "segs": [{"utf8": ">> four"}]}]
    assert [row[:3] for row in rows({"events": events})] == [
        ("One.", 0, 0.9),
        ("two", 0.9, 1.2),
        (">> three", 1.2, 2),
        (">> four", 2, 3),
    ]


def test_srv3_written_by_people():
    body = (
        '<p t="0" d="900">Host: R&amp;D<br/>first.</p><p t="1000" d="900">Guest: Fine\nby me.</p>'
    )
    assert rows(f'<timedtext format="3"><body>{body}</body></timedtext>') == [
        ("R&D first.", 0, 0.9, "Host"),
        ("Fine by me.", 1, 1.9, "Guest"),
    ]


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (
            {"segments": [SEGMENT, {**SEGMENT, "start": "soon"}]},
            r"segments\[1\].start is not a number",
        ),
        ({"segments": [{**SEGMENT, "end": True}]}, r"segments\[0\].end is not a number"),
        ({"segments": [SEGMENT, 7]}, r"segments\[1\] is not an object"),
        ({"segments": [{"start": 0}]}, r"segments\[0\].text is missing"),
        ({"segments": "none"}, "segments is not a list"),
        ({"text": "", "segments": []}, "holds no speech"),
        ({"error": {"message": "Bad key"}}, "Bad key"),
        ({"id": "1", "status": "error", "error": "No audio"}, "No audio"),
        ({"audio_url": "a", "status": "queued", "words": None}, "queued"),
        ({"err_code": "Bad Request", "err_msg": "Corrupt data"}, "Corrupt data"),
        ({"results": {"channels": [{"alternatives": [{"transcript": ""}]}]}}, "holds no speech"),
        ({"TranscriptionJob": {"TranscriptionJobStatus": "FAILED"}}, "FAILED"),
        ({"status": "failed", "created_on": "", "failure_detail": "Too short"}, "Too short"),
        ({"wireMagic": "pb3", "events": []}, "holds no speech"),
        ([1, 2], "JSON"),
        ('```json\n{"segments": []}\n```', "code fence"),
        (
            '<timedtext>\n<body><p t="x">a</p></body></timedtext>',
            "line 2: t of <p> is not a number",
        ),
        ('<timedtext><body><p t="1">a', "truncated XML"),
    ],
)
def test_bad_input_is_named(document, cause):
    with pytest.raises(segkit.InputError, match=f"^talk.*{cause}"):
        read(document)


@pytest.mark.parametrize("copies", [1, 2])
def test_own_output_is_explained(copies, cli, example):
    line = cli("segment", example, "--segmenter", "even", "--topics", 2, "--format", "json").out
    for name in ("out.json", "out.jsonl"):
        with pytest.raises(segkit.InputError, match="own --format json output"):
            segkit.read(segkit.Source.from_bytes(line.encode() * copies, name))


@pytest.mark.parametrize("name", JSON_SAMPLES)
def test_truncation_is_an_error(name):
    data, rng = (SAMPLES / name).read_bytes().rstrip(), random.Random(0)
    for _ in range(10):
        with pytest.raises(segkit.InputError, match=r"^cut.*truncated JSON"):
            segkit.read(segkit.Source.from_bytes(data[: rng.randrange(20, len(data))], "cut"))


def places(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


ODD = [None, True, "", "x", -1, 0, 1e12, 10**400, float("nan"), [], {}, [[]], [{}], "\ud800"]


@pytest.mark.parametrize("name", JSON_SAMPLES)
def test_mutations_never_crash(name):
    original, rng = sample(name), random.Random(1)
    for _ in range(80):
        document = copy.deepcopy(original)
        every = list(places(document))
        parent, key = rng.choice(every[:30] if rng.random() < 0.3 else every)
        parent[key] = rng.choice(ODD)
        try:
            meeting = read(document)
        except segkit.InputError as error:
            assert str(error).startswith("talk") and len(str(error)) < 300
        else:
            segkit.to_jsonl(meeting).encode()


def test_no_word_list_changes_what_each_speaker_says():
    rng = random.Random(2)
    vocabulary = ["a", "an", "and", "Yes.", "so,", '"no"', "85", "İz", "well-known", "Why?"]
    for _ in range(300):
        segments, clock = [], 0.0
        for _ in range(rng.randint(1, 5)):
            clock += rng.uniform(0.1, 8)
            text = " ".join(rng.choices(vocabulary, k=rng.randint(1, 50)))
            listed = timed(text, clock, 0.3)
            segment = {"start": clock, "end": listed[-1]["end"], "text": text}
            for word in rng.choices(listed, k=rng.randint(0, 6)):
                word[rng.choice(["start", "end"])] = rng.choice([None, rng.uniform(0, 60)])
                word["word"] = rng.choice([word["word"], "", "n", "other words"])
            kept = [word for word in listed if rng.random() < 0.97]
            segments.append({**segment, "words": kept, "speaker": rng.choice("AB")})
        utterances = read(segments).utterances
        starts = [u.start for u in utterances]
        assert starts == sorted(starts)
        for speaker, group in groupby(
            sorted(utterances, key=lambda u: u.speaker), lambda u: u.speaker
        ):
            said = [segment["text"] for segment in segments if segment["speaker"] == speaker]
            assert " ".join(u.text for u in group) == " ".join(said)
