import html
import json
import random
import re
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest

import segkit
from results import awkward, awkward_result, program, result_of, shown, timed

FORMATS = ["youtube", "vtt", "ffmetadata", "podcast", "audacity"]


def seconds(clock):
    return sum(float(part) * 60**power for power, part in enumerate(clock.split(":")[::-1]))


def read_back(result, format):
    """Each chapter's start, end and title."""
    text = segkit.write(result, format)
    if format == "podcast":
        return [tuple(chapter.values()) for chapter in json.loads(text)["chapters"]]
    if format == "audacity":
        rows = (line.split("\t") for line in text.splitlines())
        return [(float(start), float(end), title) for start, end, title in rows]
    if format == "vtt":
        cues = re.findall(r"\n\d+\n([\d:.]+) --> ([\d:.]+)\n([^<>\n]+)\n", text)
        assert len(text.splitlines()) == 1 + 4 * len(cues)
        return [(seconds(a), seconds(b), html.unescape(title)) for a, b, title in cues]
    blocks = re.findall(r"START=(\d+)\nEND=(\d+)\ntitle=(.+)", text)
    return [(int(start) / 1000, int(end) / 1000, title) for start, end, title in blocks]


def probed(path):
    command = [program("ffprobe"), "-v", "error", "-of", "json", "-show_chapters", path]
    chapters = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return [
        (float(chapter["start_time"]), float(chapter["end_time"]), chapter["tags"]["title"])
        for chapter in chapters["chapters"]
    ]


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("youtube", "0:00 A & B\n1:01 Topic 2\n1:00:00 C\n"),
        (
            "vtt",
            "WEBVTT\n\n1\n00:00:03.500 --> 00:01:01.900\nA &amp; B\n\n"
            "2\n00:01:01.900 --> 01:00:00.000\nTopic 2\n\n3\n01:00:00.000 --> 01:01:40.000\nC\n",
        ),
        (
            "audacity",
            "3.500000\t61.900000\tA & B\n61.900000\t3600.000000\tTopic 2\n"
            "3600.000000\t3700.000000\tC\n",
        ),
    ],
)
def test_exact_text(format, expected):
    result = timed([3.5, 61.9, 3599.9996], 3700, ["A &\tB", " ", "C"])
    assert segkit.write(result, format) == expected


def test_podcast_chapters():
    assert json.loads(segkit.write(timed([3.5, 61.25], 70), "podcast")) == {
        "version": "1.2.0",
        "chapters": [
            {"startTime": 0, "endTime": 61.25, "title": "A"},
            {"startTime": 61.25, "endTime": 70, "title": "B"},
        ],
    }


@pytest.mark.parametrize("format", FORMATS)
def test_untimed_input_is_a_short_error(cli, saved, format):
    path = saved(segkit.Transcript(["one cat", "two dogs", "three fish"]))
    outcome = cli("segment", path, "--segmenter", "none", "--format", format)
    assert (outcome.code, outcome.out) == (1, "")
    assert f"{path}: has no times, which the format '{format}' needs" in outcome.err


@pytest.mark.parametrize("format", FORMATS[1:])
def test_chapters_tile_and_keep_every_title_whatever_the_times(format):
    rng = random.Random(0)
    for _ in range(200):
        *starts, end = sorted(rng.choices([-30, -0.2, 0, 0.0004, 5, 5.0001, 5.0006, 4000], k=6))
        chapters = read_back(timed(starts, end), format)
        assert all(0 <= start < end for start, end, _ in chapters)
        assert all(first[1] == second[0] for first, second in pairwise(chapters))
        assert " / ".join(title for *_, title in chapters) == "A / B / C / D / E"
        assert chapters[-1][1] == pytest.approx(max(0, end), abs=0.0015)


def test_unix_timestamps_count_from_the_first():
    result = timed([1.7e9, 1.7e9 + 60, 1.7e9 + 90], 1.7e9 + 200)
    assert segkit.write(result, "youtube") == "0:00 A\n1:00 B\n1:30 C\n"


def test_subtopics_stand_in_for_their_topic():
    transcript = timed([0, 20, 40, 60, 80], 100).transcript
    result = result_of(transcript, {0: "A", 2: "B", 3: "C"}, {0: "x", 1: "", 2: "only"})
    assert segkit.write(result, "youtube") == "0:00 A: x\n0:20 A: Topic 1.2\n0:40 B\n1:00 C\n"
    assert segkit.write(result, "youtube:subtopics=false") == "0:00 A\n0:40 B\n1:00 C\n"


@pytest.mark.parametrize(
    ("starts", "end", "message"),
    [
        ([0, 60], 120, "gives 2 chapters.*--topics 3"),
        ([0, 60, 60], 120, "gives 2 chapters"),
        ([0, 9.9, 60], 120, "at 0:00 lasts 9 s.*--min-length 10s"),
        ([0, 30, 60], 69.9, "at 1:00 lasts 9 s.*--min-length 10s"),
    ],
)
def test_youtube_refuses_a_list_that_would_not_show(starts, end, message):
    with pytest.raises(segkit.OptionError, match=message):
        segkit.write(timed(starts, end), "youtube")


def test_youtube_measures_lengths_after_rounding():
    assert segkit.write(timed([8, 10.9, 20], 30), "youtube") == "0:00 A\n0:10 B\n0:20 C\n"


def test_youtube_refuses_more_than_a_description_holds():
    with pytest.raises(segkit.OptionError, match="fewer with --topics"):
        segkit.write(timed(range(0, 4000, 20), 4000, ["a long enough title"] * 200), "youtube")


def test_the_options_that_youtube_errors_suggest_work(cli, example):
    options = ["--format", "youtube", "--segmenter", "cohesion", "--topics"]
    assert "--topics 3" in cli("segment", example, *options, 2).err
    assert len(cli("segment", example, *options, 3).out.splitlines()) == 3
    short = segkit.segment(example, segmenter="cohesion", topics=90)
    with pytest.raises(segkit.OptionError, match="--min-length 10s"):
        segkit.write(short, "youtube")
    assert cli("segment", example, *options, 90, "--min-length", "10s").code == 0
    assert len(cli("segment", example, *options, 90).out.splitlines()) == 90


def test_titles_stay_text():
    for seed in range(200):
        result = awkward_result(seed)
        titles = [shown(t.title) or f"Topic {n}" for n, t in enumerate(result.segments, 1)]
        for format in ("vtt", "podcast", "audacity"):
            assert [title for *_, title in read_back(result, format)] == titles
        text = segkit.write(result, "youtube")
        assert re.findall(r"\d+:\d+|[<>]", text) == ["0:00", "1:00", "2:00"]
        plain = text.translate(str.maketrans("‹›∶", "<>:"))
        assert [line[5:] for line in plain.splitlines()] == titles


def test_ffmpeg_reads_awkward_titles(tmp_path):
    rng = random.Random(0)
    titles = [f"x{awkward(rng)}" for _ in range(500)] + ["ends in \\", "\\", "Kiln #2; cost = 85"]
    path = tmp_path / "chapters.txt"
    path.write_bytes(segkit.write(timed(range(503), 503, titles), "ffmetadata").encode())
    expected = [shown(title).rstrip("\\ ") or "Untitled" for title in titles]
    assert probed(path) == [(n, n + 1, title) for n, title in enumerate(expected)]


@pytest.mark.parametrize("name", ["out.m4a", "out.mkv"])
def test_ffmpeg_puts_the_chapters_into_a_recording(tmp_path, name):
    chapters = tmp_path / "chapters.txt"
    chapters.write_bytes(segkit.write(timed([0.5, 1.5], 3, ["Café", "a=b"]), "ffmetadata").encode())
    silence = ["-f", "lavfi", "-t", "3", "-i", "anullsrc=r=8000"]
    command = [program("ffmpeg"), "-v", "error", *silence, "-i", chapters, "-map_chapters", "1"]
    subprocess.run([*command, "-c:a", "aac", tmp_path / name], check=True)
    assert probed(tmp_path / name) == [(0, 1.5, "Café"), (1.5, 3, "a=b")]


def test_the_documented_ffmpeg_command_keeps_every_track(tmp_path):
    manual = (Path(__file__).parents[3] / "docs").rglob("*.md")
    lines = [line for page in manual for line in page.read_text("utf-8").splitlines()]
    command = next(line for line in lines if line.startswith("ffmpeg -i talk.mp4"))
    (tmp_path / "chapters.txt").write_text(segkit.write(timed([0, 1], 2, "ab"), "ffmetadata"))
    tracks = "-f lavfi -t 2 -i anullsrc=r=8000 -map 0 -map 0 talk.mp4".split()
    for arguments in (tracks, command.split()[1:]):
        subprocess.run([program("ffmpeg"), "-v", "error", *arguments], check=True, cwd=tmp_path)
    listing = "-v error -select_streams a -show_entries stream=index -of csv".split()
    found = subprocess.check_output([program("ffprobe"), *listing, tmp_path / command.split()[-1]])
    assert len(found.split()) == 2
