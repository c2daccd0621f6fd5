"""A reader can claim a recording of any size, and no meeting is transcribed needlessly."""

import io
import os
import pickle
import shutil
import sys
import tracemalloc
import zipfile
from pathlib import Path

import attrs
import pytest

import segkit
from fresh_registry import fresh_registry  # noqa: F401

VTT = Path(__file__).parents[2] / "samples" / "failing" / "ok.vtt"
HEADS = {
    "bare.mp3": b"\xff\xfb\x90\x00" + bytes(32) + b"U" * 5000,
    "bare": b"\xff\xf3\x40\xc4" + bytes(range(256)),
    "a.m4a": b"\0\0\0\x1cftypM4A \0\0\2\0",
    "a.mp4": b"\0\0\0\x1cftypisom\0\0\2\0",
    "a.MOV": b"\0\0\0\x08wide\0\0\0\0mdat",
    "a.mkv": b"\x1aE\xdf\xa3\xa3B\x86\x81\x01",
    "a.webm": b"\x1aE\xdf\xa3\x9fB\x86\x81\x01",
    "a.wav": b"RIFF\xb2\xa6\x03\0WAVEfmt ",
    "a.flac": b'fLaC\0\0\0"',
    "a.opus": b"OggS\0\2\0\0",
    "ogg.download": b"OggS\0\2\0\0",
}
ZOOM = "GMT20260102-100000_Recording"


@attrs.frozen
class Ear(segkit.CorpusReader):
    """Says where a recording is, and which hints it was given."""

    hints: str = ""

    def recognises(self, source):
        return source.is_recording

    def with_hints(self, hints):
        return Ear(" ".join([hints.language or "any", *hints.terms]))

    def read(self, source):
        place = source.path.name if source.path else "nowhere"
        yield segkit.Transcript([f"{place} {source.size}", self.hints], source.stem, source.name)

    def read_named(self, source, wanted):
        return self.read(source) if wanted(source.stem) else ()


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()


@pytest.fixture
def ear(fresh_registry):  # noqa: F811
    segkit.register(Ear)


def record(name, size=2**21, head=HEADS["a.mp4"]):
    Path(name).write_bytes(head)
    os.truncate(name, size)  # The rest is a hole, which takes no space.
    return name


def run(*inputs, **options):
    outcomes = segkit.segment_all(inputs, segmenter="none", **options)
    return {Path(outcome.name).name: outcome for outcome in outcomes}


def done(*inputs, **options):
    outcomes = run(*inputs, **options)
    assert {outcome.status for outcome in outcomes.values()} <= {"done", "skipped"}
    return {name for name, outcome in outcomes.items() if outcome.status == "done"}


@pytest.mark.parametrize("size", [6000, 2**33])
@pytest.mark.parametrize("name", HEADS)
def test_a_reader_gets_the_path_of_a_recording_of_any_size(ear, name, size):
    record(name, size, HEADS[name])
    for reader in (None, "ear"):
        assert segkit.read(name, reader=reader).utterances[0].text == f"{name} {size}"


@pytest.mark.parametrize("size", [6000, 2**33])
@pytest.mark.parametrize("name", HEADS)
def test_without_a_reader_the_message_names_the_package(name, size):
    with pytest.raises(segkit.NotATranscript, match=r"pip install \./contrib/segkit-whisper"):
        segkit.read(record(name, size, HEADS[name]))


def test_text_and_images_are_no_recordings():
    assert not segkit.Source.from_bytes(b"Ann: Hello.", "talk.mp3").is_recording
    assert not segkit.Source.from_bytes("Ann: Hello.".encode("utf-16"), "talk.txt").is_recording
    assert not segkit.Source.from_bytes(b"\xff\xd8\xff\xe0\0\x10JFIF\0", "a.jpg").is_recording


@pytest.mark.parametrize("options", [{"jobs": 2}, {"reader": "ear"}])
def test_a_batch_never_loads_a_recording(ear, options):
    record("in/a.mp4")
    run("in")  # Imports are not to be counted.
    record("in/b.mp4", 513 * 2**20)
    tracemalloc.start()
    run("in", output="out", format="jsonl", **options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * 2**20
    assert f"b.mp4 {513 * 2**20}" in Path("out/b.mp4.jsonl").read_text()


def test_standard_input_gives_the_bytes_without_a_path(ear, cli, monkeypatch):
    content = Path(record("a.mp4")).read_bytes()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    lines = cli("segment", "-", "--segmenter", "none", "--format", "jsonl").lines
    assert lines[0]["text"] == f"nowhere {2**21}"


@pytest.mark.parametrize("size", [6000, 2**21])
def test_a_recording_in_a_zip_is_skipped(ear, size):
    with zipfile.ZipFile("in.zip", "w") as archive:
        archive.write(record("a.mp4", size))
    outcome = run("in.zip")["a.mp4"]
    assert outcome.status == "skipped"
    assert "unpack it" in outcome.message


def test_a_worker_finds_the_file_from_any_folder_or_says_that_it_has_none(ear, monkeypatch):
    sent = pickle.dumps(segkit.Source.from_path(record("a.mp4")).loaded())
    assert len(sent) < 1000
    monkeypatch.chdir("in")
    assert segkit.read(pickle.loads(sent)).id == "a"
    Path("../a.mp4").unlink()
    with pytest.raises(segkit.InputError, match="every worker needs it"):
        segkit.read(pickle.loads(sent))


def test_the_language_and_the_terms_reach_the_reader(ear, cli):
    options = {"language": "pt-BR", "terms": ["Okafor, Lego"]}
    record("in/a.mp4")
    heard = "pt Okafor Lego"
    assert (
        segkit.segment("in/a.mp4", segmenter="none", **options).transcript.utterances[1].text
        == heard
    )
    assert heard in run("in/a.mp4", format="jsonl", **options)["a.mp4"].content
    assert cli("convert", "in/a.mp4", "--term", "Lego").lines[1]["text"] == "any Lego"


@pytest.mark.parametrize("name", ["talk.vtt", "talk.mp3.vtt", "Talk.en-GB.vtt", "talk.json"])
def test_a_recording_with_a_transcript_beside_it_is_skipped(ear, name):
    record("in/talk.mp3")
    record("in/talk.2.mp3")
    speech = '{"segments": [{"start": 0, "end": 2, "text": "First, the roof."}]}'
    Path("in", name).write_text(speech if name.endswith("json") else VTT.read_text())
    assert done("in") == done(*Path("in").iterdir()) == {name, "talk.2.mp3"}
    assert run("in")["talk.mp3"].message == f"in/talk.mp3: has a transcript beside it, {name}"
    assert done("in/talk.mp3") == {"talk.mp3"}
    with pytest.warns(UserWarning, match="beside it"):
        assert len(segkit.read_corpus("in")) == 2


def test_a_result_or_metadata_is_no_transcript(ear):
    record("in/talk.mp3")
    Path("in/talk.json").write_text('{"title": "The roof"}')
    shutil.copy(VTT, "other.vtt")
    run("other.vtt", output="in/talk.vtt")
    run("in/talk.mp3", output="in/talk.jsonl")
    assert done("in") == {"talk.mp3"}


def test_a_zoom_meeting_is_read_once(ear):
    for name in (".m4a", "_1920x1080.mp4", "_gallery_1280x720.mp4"):
        record(f"in/{ZOOM}{name}")
    for name in ("audio1234567890.m4a", "video1234567890.mp4", "video2234567890.mp4"):
        record(f"in/{name}")
    local = {"audio1234567890.m4a", "video2234567890.mp4"}
    assert done("in") == {f"{ZOOM}.m4a", *local}
    shutil.copy(VTT, f"in/{ZOOM}.transcript.vtt")
    assert done("in") == {f"{ZOOM}.transcript.vtt", *local}


def test_a_recording_that_is_not_selected_is_not_read(ear, monkeypatch):
    read, original = [], Ear.read
    monkeypatch.setattr(Ear, "read", lambda self, s: read.append(s.stem) or original(self, s))
    record("in/a.mp4")
    record("in/b.mp4")
    assert (done("in", meetings="b"), read) == ({"b.mp4"}, ["b"])


def test_ctrl_c_says_so_and_writes_nothing(ear, cli, monkeypatch):
    def interrupted(self, source):
        raise KeyboardInterrupt

    monkeypatch.setattr(Ear, "read", interrupted)
    outcome = cli("segment", record("in/a.mp4"), "--output", "a.json")
    assert (outcome.code, "stopped" in outcome.err, Path("a.json").exists()) == (130, True, False)
