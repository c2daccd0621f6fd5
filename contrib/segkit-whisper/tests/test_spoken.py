"""From a synthesised meeting to chapters in the recording, with a real model.

Run it with `-s` to see the figures. The times are reported, and never asserted.
"""

import difflib
import io
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import wave
from pathlib import Path
from statistics import median

import attrs
import pytest

import segkit
from segkit_whisper.recogniser import DECODING

EXAMPLE = Path(__file__).parents[3] / "docs" / "examples" / "planning.vtt"
SECONDS = 12 * 60 + 54  # Long enough for two pieces.
TOPICS = 4
RATE = 22_050
SEGKIT = [sys.executable, "-m", "segkit"]
ALONE = f"""
import sys, faster_whisper
model = faster_whisper.WhisperModel(sys.argv[1], "cpu", compute_type="auto", cpu_threads=1)
list(model.transcribe("talk.mp3", **{DECODING})[0])
"""


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """Whisper's smallest model, converted from its makers' own files."""
    from ctranslate2.converters import TransformersConverter

    files = ["tokenizer.json", "preprocessor_config.json"]
    folder = str(tmp_path_factory.mktemp("model"))
    return TransformersConverter("openai/whisper-tiny", copy_files=files).convert(
        folder, force=True
    )


@pytest.fixture
def reader(model):
    return ["--reader", f"recording:model={model},device=cpu,threads=1,cache=kept"]


def speak(seconds, name):
    """Say each sentence at its own time, or as soon after as possible. Return what was said."""
    sound, spoken = bytearray(), []
    for utterance in segkit.read(EXAMPLE).utterances:
        if utterance.start >= seconds:
            break
        voice = ["espeak-ng", "-v", "en-us", "-z", "--stdout"]
        with wave.open(
            io.BytesIO(subprocess.check_output(voice, input=utterance.text.encode()))
        ) as said:
            sound += bytes(max(0, 2 * round(utterance.start * RATE) - len(sound)))
            start = len(sound) / 2 / RATE
            sound += said.readframes(60 * RATE)
        spoken.append(attrs.evolve(utterance, start=start, end=len(sound) / 2 / RATE, speaker=None))
    raw = ["-f", "s16le", "-ar", str(RATE), "-i", "-"]
    subprocess.run(["ffmpeg", "-v", "error", *raw, name], input=sound, check=True)
    return segkit.Transcript(spoken)


def cpu_seconds(*command):
    before = os.times()
    subprocess.run(command, check=True, env={**os.environ, "OPENBLAS_NUM_THREADS": "1"})
    return sum(os.times()[2:4]) - sum(before[2:4])


def words_of(transcript):
    """Each word, with its start if it opens an utterance."""
    return [
        (word, None if place else utterance.start)
        for utterance in transcript.utterances
        for place, word in enumerate(re.findall(r"[\w']+", utterance.text.lower()))
    ]


def test_a_spoken_meeting_gets_chapters(model, reader, ffmpeg):
    text = speak(SECONDS, "talk.mp3")
    on_text = segkit.segment(text, topics=TOPICS).segments  # This also compiles the kernels.

    command = [*SEGKIT, "segment", "talk.mp3", *reader, "--topics", str(TOPICS)]
    first = cpu_seconds(*command, "--format", "ffmetadata", "--output", "chapters.txt")
    second = cpu_seconds(*command, "--format", "ffmetadata", "--output", "again.txt")
    alone = cpu_seconds(sys.executable, "-c", ALONE, model)
    assert Path("again.txt").read_text() == Path("chapters.txt").read_text()

    ffmpeg("-i talk.mp3 -i chapters.txt -map 0 -map_chapters 1 -codec copy out.mp3")
    probe = "ffprobe -v error -show_chapters -of json out.mp3".split()
    chapters = json.loads(subprocess.check_output(probe))["chapters"]
    starts = [float(chapter["start_time"]) for chapter in chapters]
    result = segkit.segment("talk.mp3", reader=reader[1], topics=TOPICS)
    assert [c["tags"]["title"] for c in chapters] == [topic.title for topic in result.segments]
    assert starts[1:] == pytest.approx([topic.start for topic in result.segments[1:]], abs=0.01)

    said, heard = words_of(text), words_of(result.transcript)
    blocks = difflib.SequenceMatcher(None, *([w for w, _ in ws] for ws in (said, heard)), False)
    pairs = [
        (said[a + i][1], heard[b + i][1])
        for a, b, size in blocks.get_matching_blocks()
        for i in range(size)
    ]
    errors = [abs(true - found) for true, found in pairs if None not in (true, found)]
    distances = [min(abs(topic.start - start) for start in starts[1:]) for topic in on_text[1:]]
    print(
        f"\nwords heard correctly: {len(pairs) / len(said):.0%} of {len(said)}"
        f"\nmedian error of a sentence's start: {median(errors):.2f} s"
        f"\ntopics on the text: {[(segkit.clock(t.start), t.title) for t in on_text]}"
        f"\nchapters: {[(segkit.clock(t.start), t.title) for t in result.segments]}"
        f"\nfrom each boundary on the text to a chapter: {[round(d, 1) for d in distances]} s"
        f"\nCPU time: {first:.1f} s, which is {first / alone:.3f} times faster-whisper's "
        f"{alone:.1f} s; a second run takes {second:.1f} s"
    )
    assert len(pairs) > 0.6 * len(said)
    assert median(errors) < 0.5
    assert median(errors[-10:]) < 0.5  # These lie in the second piece.


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_ctrl_c_stops_the_model_and_leaves_nothing(reader):
    speak(120, "talk.wav")
    command = [*SEGKIT, "convert", "talk.wav", *reader, "--output", "talk.jsonl"]
    # A shell's background job ignores SIGINT, and its children would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "transcribing" in line)
        process.send_signal(signal.SIGINT)
        assert process.stderr.read().strip() == "stopped; no file was left half written"
    assert (process.returncode, list(Path().iterdir())) == (130, [Path("talk.wav")])


def test_workers_hear_what_the_first_process_hears(reader):
    Path("in").mkdir()
    speak(12, "in/a.wav")
    shutil.copy("in/a.wav", "in/b.wav")
    options = ["--reader", f"{reader[1]},keep=false", "--jobs", "2", "--format", "jsonl"]
    subprocess.run([*SEGKIT, "segment", "in", *options, "--output", "out"], check=True, timeout=300)
    first, second = (segkit.read(f"out/{name}.wav.jsonl").utterances for name in "ab")
    assert first == second
