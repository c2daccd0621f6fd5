"""Properties that hold for every format: no word is lost or moved, and a person has one name."""

import csv
import io
import json
import random
import re
from html import escape
from itertools import chain

import pytest

import segkit
from documents import read, word_file, words
from segkit_plugins.readers.regroup import regroup
from segkit_plugins.readers.word_times import in_short_sentences, split_at_words


def clock(time, mark="."):
    return f"00:{time // 60:02}:{time % 60:02}{mark and mark + '000'}"


def each(form, head=""):
    """A writer that fills in a form for each turn. A turn is `(name, speech, start, end)`."""

    def write(spoken):
        return head + "".join(
            form.format(
                i=index,
                n=name,
                key=name.replace(" ", "_"),
                s=said,
                x=escape(said),
                a=start,
                b=end,
                ms=1000 * start,
                t=clock(start, ""),
                u=clock(end, ""),
            )
            for index, (name, said, start, end) in enumerate(spoken, 1)
        )

    return write


def records(wrap, record):
    return lambda spoken: json.dumps(wrap([record(*turn) for turn in spoken]))


def by_word(wrap, record):
    def write(spoken):
        timed = [
            (name, word, start + index / 20, start + (index + 1) / 20)
            for name, said, start, _ in spoken
            for index, word in enumerate(said.split())
        ]
        return records(wrap, record)(timed)

    return write


def table(spoken):
    stream = io.StringIO()
    csv.writer(stream).writerows([("speaker", "text", "start", "end"), *spoken])
    return stream.getvalue()


NAMED = {
    "vtt": each("{t}.000 --> {u}.000\n<v {n}>{x}\n\n", "WEBVTT\n\n"),
    "srt": each("{i}\n{t},000 --> {u},000\n{n}: {s}\n\n"),
    "csv": table,
    "text": each("{n}: {s}\n"),
    "markdown": each("**{n}:** {s}\n\n"),
    "numbered": each("{i}. {n}: {s}\n"),
    "dated": each("[2027-01-02 {t}] {n}: {s}\n"),
    "premiere": each("{t}:00 - {u}:00\n{n}\n{s}\n\n"),
    "turboscribe": each("[{n}] ({t} - {u})\n{s}\n\n"),
    "otter": each("{n}  {t}\n{s}\n\n"),
    "rev-text": each("{n}    {t}    {s}\n"),
    "zoom-captions": each("[{n}] {t}\n{s}\n\n"),
    "meet": each("{t}\n{n}: {s}\n", "Roof - Transcript\n"),
    "teams": lambda spoken: word_file(*(f"**{n}   **{clock(a, '')}\n{s}" for n, s, a, _ in spoken)),
    "teams legacy": each("0:0:{i}.0 --> 0:0:{i}.900\n{n}\n{s}\n"),
    "whisper-console": each("[{t}.000 --> {u}.000]  {n}: {s}\n"),
    "whisper": records(
        lambda rows: {"segments": rows},
        lambda n, s, a, b: {"speaker": n, "text": s, "start": a, "end": b},
    ),
    "podcast": records(
        lambda rows: {"version": "1.0.0", "segments": rows},
        lambda n, s, a, b: {"speaker": n, "body": s, "startTime": a, "endTime": b},
    ),
    "assemblyai": records(
        lambda rows: {"audio_duration": 600, "utterances": rows},
        lambda n, s, a, b: {"speaker": n, "text": s, "start": 1000 * a, "end": 1000 * b},
    ),
}
AS_WRITTEN = {
    "jsonl": lambda spoken: "\n".join(json.dumps({"speaker": n, "text": s}) for n, s, *_ in spoken),
    "qmsum": records(
        lambda rows: {"topic_list": [], "meeting_transcripts": rows},
        lambda n, s, a, b: {"speaker": n, "content": s},
    ),
}
OTHERS = {
    "choi": each("==========\n{s}\n"),
    "prose": each("{s}\n\n"),
    "stm": each("talk 1 {key} {a}.0 {b}.0 {s}\n"),
    "ctm": lambda spoken: "".join(
        f"talk 1 {a + index / 20:.2f} 0.05 {word}\n"
        for _, s, a, _ in spoken
        for index, word in enumerate(s.split())
    ),
    "srv3": lambda spoken: (
        each('<p t="{ms}" d="4000">{x}</p>', '<timedtext format="3"><body>')(spoken)
        + "</body></timedtext>"
    ),
    "json3": records(
        lambda rows: {"events": rows},
        lambda n, s, a, b: {"tStartMs": 1000 * a, "dDurationMs": 4000, "segs": [{"utf8": s}]},
    ),
    "whisper-cpp": records(
        lambda rows: {"transcription": rows},
        lambda n, s, a, b: {"offsets": {"from": 1000 * a, "to": 1000 * b}, "text": f" {s}"},
    ),
    "deepgram": by_word(
        lambda rows: {"results": {"channels": [{"alternatives": [{"words": rows}]}]}},
        lambda n, s, a, b: {"word": s, "start": a, "end": b},
    ),
    "aws": by_word(
        lambda rows: {"results": {"items": rows}},
        lambda n, s, a, b: {
            "type": "pronunciation",
            "start_time": str(a),
            "end_time": str(b),
            "alternatives": [{"content": s}],
        },
    ),
    "rev": by_word(
        lambda rows: {"monologues": [{"speaker": 0, "elements": list(chain(*rows))}]},
        lambda n, s, a, b: [
            {"type": "text", "value": s, "ts": a, "end_ts": b},
            {"type": "punct", "value": " "},
        ],
    ),
}
WRITERS = NAMED | AS_WRITTEN | OTHERS
WORDS = """the roof leaks, we said 85 e.g. it's a/b 50% café чай (so) well-known ok? yes. I 3.5
    10:30 seconds Transcript Agenda R&D "quoted" [laughs] MV 1. https://example.org/a""".split()


def meeting(cast, say):
    return [(name, say(), 10 * index + 1, 10 * index + 9) for index, name in enumerate(cast)]


@pytest.mark.parametrize("form", WRITERS)
def test_no_reader_loses_or_moves_a_word(form):
    generator = random.Random(form)

    def say():
        return " ".join(["Now", *generator.choices(WORDS, k=generator.randint(5, 40)), "done."])

    for _ in range(15):
        cast = generator.sample(["Ann Lee", "Bo", "Zoë Ng", "Speaker 2"], generator.randint(2, 4))
        spoken = meeting(cast * generator.randint(2, 4), say)
        content = WRITERS[form](spoken)
        assert words(read(content)) == " ".join(said for _, said, *_ in spoken).split(), content


@pytest.mark.parametrize("form", ["text", "markdown", "numbered", "otter", "zoom-captions"])
def test_every_word_around_the_speech_is_kept_or_counted(form):
    generator = random.Random(form)
    for _ in range(40):
        spoken = meeting(["Ann Lee", "Bo"] * 3, lambda: "The roof leaks.")
        extra = [
            " ".join(generator.choices(["moss", "gutter", "slate"], k=generator.choice([2, 9, 70])))
            + generator.choice(["", "."])
            for _ in range(generator.randint(1, 4))
        ]
        transcript = read("\n\n".join([*extra[1:], WRITERS[form](spoken), extra[0]]))
        counted = sum(map(int, re.findall(r"left out (\d+) word", " ".join(transcript.notes))))
        assert len(words(transcript)) + counted == 18 + len(" ".join(extra).split())


def speakers_of(form, cast):
    transcript = read(WRITERS[form](meeting(cast, lambda: "The roof leaks when it rains.")))
    return set(transcript.speakers), [note for note in transcript.notes if "one speaker" in note]


@pytest.mark.parametrize("form", NAMED)
def test_a_first_name_and_a_full_name_are_one_speaker(form):
    speakers, notes = speakers_of(form, ["Dan Ott", "Bo Ng", "Dan", "Bo Ng"] * 2)
    assert speakers == {"Dan Ott", "Bo Ng"} and "'Dan' and 'Dan Ott'" in notes[0]


@pytest.mark.parametrize(
    ("form", "cast"),
    [
        *[(form, ["Dan Ott", "Bo", "Dan", "Bo"]) for form in AS_WRITTEN],
        ("vtt", ["Dan Ott", "Dan", "Bo"]),
        ("vtt", ["Dan Ott", "Bo", "Dan", "Bo", "Dan Roe"]),
        ("vtt", ["Speaker 1", "Bo", "Speaker", "Bo"]),
        ("vtt", ["Ann Lee", "Bo", "Lee", "Bo"]),
    ],
)
def test_names_that_may_be_two_people_stay_apart(form, cast):
    assert speakers_of(form, cast * 2) == (set(cast), [])


def test_names_with_underscores_are_one_speaker_too():
    speakers, notes = speakers_of("stm", ["Dan Ott", "Bo Ng", "Dan", "Bo Ng"] * 2)
    assert speakers == {"Dan_Ott", "Bo_Ng"} and len(notes) == 1


SENTENCES = [f"The {thing} needs mending." for thing in "roof kiln door gate sink pump".split()]


def timed_meeting(starts):
    return [
        (["Ann Lee", "Bo"][index % 2], SENTENCES[index], start, start + 4)
        for index, start in enumerate(starts)
    ]


@pytest.mark.parametrize("form", ["srt", "csv", "otter", "rev-text", "turboscribe", "whisper"])
@pytest.mark.parametrize("starts", [[0, 5, 0], [0, 5, 0, 5], [1, 6, 2, 7], [0, 5, 0, 5, 0, 5]])
def test_a_restart_in_a_very_short_file_keeps_the_order(form, starts):
    transcript = read(WRITERS[form](timed_meeting(starts)))
    assert [u.text for u in transcript.utterances] == SENTENCES[: len(starts)]
    assert len(transcript.notes) == 1


@pytest.mark.parametrize(
    ("form", "head"),
    [
        ("00m{a:02}s {n}: {s}\n", ""),
        ("{n} (0h 0m {a}s):\n{s}\n\n", ""),
        ("0分{a:02}秒 {n}: {s}\n", ""),
        ("[{a}.0s] {n}: {s}\n", ""),
        ("[{a}.00 - {b}.00] {n}: {s}\n", ""),
        ("[17989000{a:02}] {n}: {s}\n", ""),
        ("{i}\n{a}.000 --> {b}.000\n{n}: {s}\n\n", ""),
        ("{i}\n{t}:000 --> {u}:000\n{n}: {s}\n\n", ""),
        ("{t} | {n} | {s}\n", ""),
        ("{t} - {n} - {s}\n", ""),
        ("2027-01-02 {t}\t{n}\t{s}\n", ""),
        ("{n}\t\t{t}.000\t{u}.000\t{s}\n", ""),
        ("{a}.0,{b}.0,{n},{s}\n", ""),
        ("2027-01-02 {t}\t{n}\t{s}\n", "Roof meeting\n\n"),
        ("2027-01-02 {t}\t{n}: {s}\n", ""),
        ("{i}\t2027-01-02\t{t}\t{n}\t{s}\n", ""),
        ("{t};{u};{n};{s}\n", "Od;Do;Mówca;Wypowiedź\n"),
        ("0m{a}s,{n},{s}\n", "time,speaker,text\n"),
    ],
)
def test_times_and_names_stay_out_of_the_speech(form, head):
    spoken = timed_meeting(range(0, 30, 5))
    found = [(u.speaker, u.text, u.start) for u in read(each(form, head)(spoken)).utterances]
    assert found == [turn[:3] for turn in spoken]


def test_pauses_and_ranges_are_not_stamps():
    lines = ["(0.5s) Well, yes.", "(1.2s) It leaks.", "(0.4s) Badly.", "1.5 - 2.5 litres a day."]
    transcript = read("".join(f"{n}: {s}\n" for n, s in zip(["Ann", "Bo"] * 2, lines, strict=True)))
    assert [(u.text, u.start) for u in transcript.utterances] == [(line, None) for line in lines]


def test_a_span_before_a_colon_is_no_speaker():
    transcript = read(each("{a}.00s - {b}.00s: {s}\n")(timed_meeting([0, 5, 10])))
    assert [(u.text, u.end) for u in transcript.utterances] == [
        *zip(SENTENCES[:3], [4, 9, 14], strict=True)
    ]


def test_decades_are_not_stamps():
    text = "60s music was loud.\n70s music was louder.\n80s music was loudest.\n"
    assert words(read(text)) == text.split()


def test_stamps_with_units_may_stand_within_speech_and_restart():
    transcript = read("45s Ann: We begin. [0m50s] It leaks.\n1m Bo: Yes.\n0m02s Ann: Again.\n")
    assert words(transcript) == "We begin. It leaks. Yes. Again.".split()
    assert [u.start for u in transcript.utterances[:3]] == [45, 50, 60]


@pytest.mark.parametrize(
    "content",
    [
        each("{i},{n},{s}\n")(timed_meeting(range(6))),
        each("{t}\t{n}:\t{s}\n")(timed_meeting(range(6))),
        each("2027-01-02 {t}\tINFO\t{s}\n")(timed_meeting(range(6))),
        each("1 2 3 {a}.5 {b}.5 1e-5 7\n", "# a b c d e f g\n")(timed_meeting(range(6))),
    ],
)
def test_other_rows_are_not_taken_for_speech(content):
    with pytest.raises(segkit.NotATranscript):
        read(content)


def test_phrases_give_the_same_utterances_as_single_words():
    generator = random.Random(0)
    for _ in range(200):
        hints, time = [], 0.0
        for word in generator.choices([*WORDS, *["moss"] * 30], k=generator.randint(2, 90)):
            time += generator.choice([0.5, 0.5, 0.5, 1, 3])
            hints.append((word, time, time + 0.5))
        cut = generator.randrange(1, len(hints))
        parts = hints[:cut], hints[cut:]
        texts = [" ".join(word for word, *_ in part) for part in parts]
        phrases, single = [], []
        for text, part, is_short in zip(texts, parts, in_short_sentences(texts), strict=True):
            phrases += split_at_words(segkit.Utterance(text), part, is_short)
            single += split_at_words(segkit.Utterance(text), part)
        assert regroup(phrases) == regroup(single)
