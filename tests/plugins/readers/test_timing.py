import json
import random
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path

import pytest

import segkit
from segkit_plugins.readers.clock import parse_time
from segkit_plugins.readers.timing import Row, read_times

FAILING = Path(__file__).parents[2] / "samples" / "failing"
NAMES = ["Ann Lee", "Bo Ng", "Cy Roe"]


def clock(time, mark="."):
    whole, fraction = divmod(round(time * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{mark}{fraction:03}"


def short(time):
    return clock(time)[:-4]


def as_json(a, b, name, text):
    return json.dumps({"start": a, "end": b, "speaker": name, "text": text})


def as_ttml(a, b, name, text):
    return f'<p begin="{clock(a)}" end="{clock(b)}" agent="{name}">{text}</p>\n'


# For each format: the text above the rows, one row, and the text below.
CLOCK_FORMS = {
    "vtt": ("WEBVTT\n\n", lambda a, b, n, t: f"{clock(a)} --> {clock(b)}\n<v {n}>{t}\n\n", ""),
    "srt": ("", lambda a, b, n, t: f"1\n{clock(a, ',')} --> {clock(b, ',')}\n{t}\n\n", ""),
    "csv": ("Start,End,Who,Text\n", lambda a, b, n, t: f"{clock(a)},{clock(b)},{n},{t}\n", ""),
    "tsv": ("Time\tText\n", lambda a, b, n, t: f"{short(a)}\t{t}\n", ""),
    "txt": ("", lambda a, b, n, t: f"[{short(a)}] {n}: {t}\n", ""),
    "bare": ("", lambda a, b, n, t: f"{short(a)} {t}\n", ""),
    "lone": ("", lambda a, b, n, t: f"{short(a)}\n{t}\n", ""),
    "otter": ("", lambda a, b, n, t: f"{n}  {short(a)}\n{t}\n\n", ""),
    "console": ("", lambda a, b, n, t: f"[{clock(a)} --> {clock(b)}]  {t}\n", ""),
    "ttml": ("<tt><body><div>", as_ttml, "</div></body></tt>"),
    "ass": (
        "[Script Info]\n[Events]\n",
        lambda a, b, n, t: f"Dialogue: 0,{clock(a)[:-1]},{clock(b)[:-1]},X,{n},0,0,0,,{t}\n",
        "",
    ),
}
NUMBER_FORMS = {
    "table": ("From;To;Who;Text\n", lambda a, b, n, t: f"{a};{b};{n};{t}\n", ""),
    "stm": ("", lambda a, b, n, t: f"talk 1 {n.replace(' ', '_')} {a:.1f} {b:.1f} {t}\n", ""),
    "aud": ("", lambda a, b, n, t: f"{a}\t{b}\t[[{n}]]{t}\n", ""),
    "jsonl": ("", lambda *row: as_json(*row) + "\n", ""),
    "json": ('{"segments": [', lambda *row: as_json(*row) + ",", "]}"),
}
FORMS = (
    CLOCK_FORMS
    | NUMBER_FORMS
    | {
        "xml": (
            "<transcript>",
            lambda a, b, n, t: f'<text start="{a}" dur="{b - a}">{t}</text>',
            "</transcript>",
        )
    }
)


def meeting(rng, size, first=0, label="w"):
    """Rows of start, end, speaker and text at an ordinary rate of speech. No word comes twice."""
    rows, time = [], first
    for index in range(size):
        length = rng.randint(2, 8)
        text = " ".join(f"{label}{index}x{word}" for word in range(2 * length))
        text = text.translate(str.maketrans("0123456789", "aeioulmnrs")).capitalize()
        rows.append([time, time + length, NAMES[index % 2 or rng.choice([0, 2])], f"{text}."])
        time += length + rng.choice([0, 0, 1, 3])
    return rows


def moved(rows, change):
    return [[change(a), change(b), name, text] for a, b, name, text in rows]


def read(form, rows, reader=None):
    above, write, below = FORMS[form]
    text = (above + "".join(write(*row) for row in rows) + below).replace(",]", "]")
    return segkit.read(segkit.Source.from_bytes(text.encode(), "talk"), reader=reader)


def words(transcript):
    return " ".join(u.text for u in transcript.utterances).split()


def starts(transcript):
    return [u.start for u in transcript.utterances]


def assert_in_order(transcript, rows):
    assert words(transcript) == " ".join(row[3] for row in rows).split()
    assert starts(transcript) == sorted(starts(transcript))
    assert len(transcript.notes) <= 1


@pytest.mark.parametrize("form", FORMS)
def test_a_sound_clock_is_left_alone(form):
    rows = meeting(random.Random(0), 30, first=200)
    transcript = read(form, rows)
    assert (starts(transcript), transcript.notes) == ([row[0] for row in rows], ())


@pytest.mark.parametrize("form", FORMS)
def test_joined_recordings_keep_their_order(form):
    rng = random.Random(1)
    for _ in range(15):
        sizes = rng.choices([5, 8, 20, 80], k=rng.randint(2, 4))
        parts = [
            meeting(rng, n, rng.randint(0, 3), label)
            for n, label in zip(sizes, "abcd", strict=False)
        ]
        rows = [row for part in parts for row in part]
        transcript = read(form, rows)
        assert_in_order(transcript, rows)
        assert "the clock restarts" in transcript.notes[0]
        assert starts(transcript)[-1] == pytest.approx(sum(p[-1][1] for p in parts), abs=25)


@pytest.mark.parametrize("form", FORMS)
def test_a_mistyped_time_moves_no_other(form):
    rng = random.Random(2)
    for _ in range(25):
        rows = meeting(rng, rng.choice([8, 40, 150]), first=0)
        expected, at = [row[0] for row in rows], rng.randrange(len(rows))
        errors = [3600, 36000] + [600] * (at < len(rows) - 1) + [-120] * (rows[at][0] > 130)
        error = rng.choice(errors)
        for field in rng.choice([[0], [0, 1]]):
            rows[at][field] += error
        transcript = read(form, rows)
        assert_in_order(transcript, rows)
        found = starts(transcript)
        assert found.pop(at) == pytest.approx(expected.pop(at), abs=6), (at, error)
        assert found == expected and "out of order" in transcript.notes[0]


@pytest.mark.parametrize("form", ["vtt", "csv", "console", "ass", "table", "jsonl", "json", "stm"])
@pytest.mark.parametrize("error", [-9, 3600])
def test_a_wrong_end_is_estimated(form, error):
    rows = meeting(random.Random(3), 12)
    rows[5][1] += error
    transcript = read(form, rows)
    assert starts(transcript) == [row[0] for row in rows]
    assert transcript.utterances[5].end <= rows[6][0] and "1 end(s)" in transcript.notes[0]


@pytest.mark.parametrize("form", CLOCK_FORMS)
@pytest.mark.parametrize(
    ("first", "dial"),
    [
        (14 * 3600, lambda time: time),
        (9 * 3600, lambda time: time),
        (13 * 3600 - 60, lambda time: (time - 3600) % 43200 + 3600),
        (24 * 3600 - 60, lambda time: time % 86400),
        (24 * 3600 - 1, lambda time: time % 86400),
    ],
    ids=["afternoon", "morning", "twelve-hour", "midnight", "last-second"],
)
def test_times_of_day_count_from_the_first(form, first, dial):
    rows = meeting(random.Random(4), 30)
    transcript = read(form, moved(rows, lambda time: dial(first + time)))
    assert starts(transcript) == [row[0] for row in rows]
    assert transcript.notes[0].startswith("the times are times of day")


@pytest.mark.parametrize("at", [0, 1, 12, 29])
@pytest.mark.parametrize("error", [-10 * 3600, -3600, 3600, 9 * 3600])
def test_a_mistyped_time_of_day(at, error):
    rows = meeting(random.Random(4), 30)
    typed = moved(rows, lambda time: 14 * 3600 + time)
    typed[at][0] += error
    assert starts(read("txt", typed)) == pytest.approx([row[0] for row in rows], abs=5)


def test_the_user_can_say_what_the_clock_shows():
    rows = meeting(random.Random(4), 5)
    late, early = (moved(rows, lambda time, h=hours: h * 3600 + time) for hours in (7, 2))
    assert starts(read("vtt", late, "vtt:of_day=false"))[0] == 7 * 3600
    assert starts(read("csv", early))[0] == 2 * 3600
    assert starts(read("csv", early, "csv:of_day=true"))[0] == 0


def test_an_early_afternoon_is_named_as_ambiguous_and_the_remedy_works():
    text = "[2:59:50] Ann: The roof leaks.\n[2:59:55] Bo: Fix it.\n[3:00:01] Ann: I will.\n"
    plain, mended = (
        segkit.read(segkit.Source.from_bytes(typed.encode(), "talk"))
        for typed in (text, text.replace("50]", "50 PM]"))
    )
    assert starts(plain)[0] == 10790 and "write AM or PM" in plain.notes[0]
    assert starts(mended) == [0, 5, 11]


@pytest.mark.parametrize("form", NUMBER_FORMS)
@pytest.mark.parametrize(("scale", "origin"), [(1000, 0), (1, 18 * 10**8), (1000, 18 * 10**8)])
def test_milliseconds_and_unix_times(form, scale, origin):
    rows = meeting(random.Random(5), 30)
    transcript = read(form, moved(rows, lambda time: (origin + time) * scale))
    assert starts(transcript) == [row[0] for row in rows] and len(transcript.notes) == 1


@pytest.mark.parametrize("form", ["vtt", "srt", "csv", "table", "stm", "json"])
def test_lists_by_channel_and_unsorted_rows_are_sorted(form):
    rng = random.Random(6)
    for _ in range(8):
        rows = meeting(rng, 40)
        for listed in (sorted(rows, key=lambda row: row[2]), rows[::-1], rng.sample(rows, 40)):
            transcript = read(form, listed)
            assert_in_order(transcript, rows)
            assert (starts(transcript), transcript.notes) == ([row[0] for row in rows], ())


@pytest.mark.parametrize("form", ["vtt", "srt", "csv", "console", "stm"])
def test_overlapping_speech_keeps_its_times(form):
    rng = random.Random(7)
    for _ in range(15):
        rows = meeting(rng, 30)
        for start, end, _, _ in rng.sample(rows, 8):
            rows.append([start + 0.5, min(end - 0.25, start + 2), "Di Orr", f"Yes{start}."])
        transcript = read(form, sorted(rows, key=lambda row: row[1]))
        assert (starts(transcript), transcript.notes) == (sorted(row[0] for row in rows), ())


@pytest.mark.parametrize("form", ["vtt", "srt", "csv"])
def test_a_start_that_is_a_little_wrong_is_no_overlap(form):
    for at in range(8, 36):
        for error in (-20, -10, 10, 20):
            rows = meeting(random.Random(15), 40)
            rows[at][0] += error
            assert_in_order(read(form, rows), rows)


def test_a_lone_overlap_in_a_sorted_file_keeps_its_times():
    rows = meeting(random.Random(16), 40)
    for at, (start, _, _, _) in enumerate(rows):
        listed = [*rows[:at], [start + 0.5, start + 1, "Di Orr", "Yes."], *rows[at:]]
        assert starts(read("vtt", listed)) == sorted(row[0] for row in listed)


def test_nameless_channels_that_overlap_are_sorted():
    rows = meeting(random.Random(14), 200)
    longer = [[start, end + 1.5, name, text] for start, end, name, text in rows]
    assert_in_order(read("srt", sorted(longer, key=lambda row: row[2] == "Bo Ng")), rows)


def test_a_mistyped_time_in_a_list_by_channel():
    rows = meeting(random.Random(8), 60)
    listed = sorted(moved(rows, int), key=lambda row: row[2])
    listed[5][0] += 3600
    assert starts(read("csv", listed)) == pytest.approx([row[0] for row in rows], abs=20)


@pytest.mark.parametrize("form", FORMS)
def test_no_damage_to_the_clock_loses_or_reorders_a_word(form):
    rng = random.Random(9)
    for _ in range(25):
        rows = meeting(rng, rng.randint(20, 60), first=rng.choice([0, 5000, 50000]))
        for at in rng.sample(range(1, len(rows), 3), rng.randint(1, 3)):
            shift = rng.choice([-rows[at][0], 600, 3600, -min(200, rows[at][0])])
            until = at + rng.choice([1, 1, 2, len(rows)])
            if shift < -80 or shift > 0:
                rows[at:until] = moved(rows[at:until], lambda time, by=shift: max(0, time + by))
        assert_in_order(read(form, rows), rows)


def test_any_times_give_valid_pieces():
    rng = random.Random(10)
    for _ in range(1500):
        top, in_order = rng.choice([3, 100, 90000]), rng.random() < 0.5
        times = [None, *(clock(rng.randint(0, top)) for _ in range(12))]
        rows = [
            Row("a" * rng.choice([0, 5, 80]), *rng.choices(times, k=2), rng.choice([None, *NAMES]))
            for _ in range(rng.randint(0, 14))
        ]
        timed = read_times(rows, in_order=in_order)
        assert [piece.text for piece in timed.pieces] == [row.text for row in rows]
        known = [piece.start for piece in timed.pieces if piece.start is not None]
        assert not in_order or all(a <= b for a, b in pairwise(known)), rows


def test_many_restarts_get_one_note():
    rng = random.Random(11)
    rows = [row for part in range(200) for row in meeting(rng, 5, label=f"p{part}w")]
    transcript = read("srt", rows)
    assert_in_order(transcript, rows)
    assert "restarts 199 times" in transcript.notes[0]


@pytest.mark.parametrize("form", ["[{}] Ann: {}\n", "{};{}\n"])
@pytest.mark.parametrize("first", [9 * 60 + 58, 12 * 60 + 58, 23 * 60 + 58])
def test_hours_and_minutes(form, first):
    rows = meeting(random.Random(12), 60)
    minutes = [first + row[0] // 60 for row in rows]
    stamps = [f"{minute // 60 % 24}:{minute % 60:02}" for minute in minutes]
    text = "Time;Text\n" * (";" in form)
    text += "".join(form.format(stamp, row[3]) for stamp, row in zip(stamps, rows, strict=True))
    transcript = segkit.read(segkit.Source.from_bytes(text.encode(), "talk"))
    assert starts(transcript) == pytest.approx([row[0] for row in rows], abs=60)
    assert "hours and minutes" in transcript.notes[0]


def test_a_unit_that_fits_no_speech_is_named():
    rows = moved(meeting(random.Random(13), 20), lambda time: time * 100)
    with pytest.raises(segkit.InputError, match=r"cannot tell .* seconds or milliseconds"):
        read("table", rows)
    assert "far too slow" in read("stm", rows).notes[0]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("00:00:03:12", (3, "clock", 12)),
        ("00;00;03;12", (3, "clock", 12)),
        ("00:00:03:120", (3.12, "clock", None)),
        ("2:03 p.m.", (50580, "day", None)),
        ("1/2/27, 12:00:05 AM", (5, "day", None)),
        ("02.01.2027 14:03", (50580, "day", None)),
        ("2027-01-02 14:03:05", (datetime(2027, 1, 2, 14, 3, 5, 0, UTC).timestamp(), "date", None)),
        ("1500 ms", (1.5, "seconds", None)),
    ],
)
def test_written_times(written, expected):
    assert parse_time(written) == expected


@pytest.mark.parametrize(
    ("name", "first", "last", "note"),
    [
        ("joined.srt", 0, 24, "the clock restarts"),
        ("joined.csv", 0, 24, "the clock restarts"),
        ("midnight.vtt", 0, 30, "times of day"),
        ("wall_clock.txt", 0, 715, "times of day"),
        ("zoom_closed_caption.txt", 0, 125, "times of day"),
        ("whisper_cpp_backward_cue.srt", 3, 128, "1 end(s)"),
        ("one_wrong_time.jsonl", 0, 715.5, "1:01:30"),
        ("milliseconds.jsonl", 0, 715.5, "milliseconds"),
    ],
)
def test_samples(name, first, last, note):
    transcript = segkit.read(FAILING / name)
    found = starts(transcript)
    assert (found[0], found[-1], found) == (first, last, sorted(found))
    assert [note in text for text in transcript.notes] == [True]
    text, at = (FAILING / name).read_text("utf-8"), 0
    for utterance in transcript.utterances:
        at = text.index(utterance.text, at) + 1
