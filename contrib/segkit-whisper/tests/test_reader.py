"""Everything around the model, which a stand-in replaces. The search for speech is real."""

import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import faster_whisper
import huggingface_hub
import pytest

import segkit
from segkit.testing import check
from segkit_whisper import audio, models, notes

MODEL_FILES = ("model.bin", "config.json", "tokenizer.json", "vocabulary.txt")


def make_model(folder, files=MODEL_FILES):
    Path(folder).mkdir(exist_ok=True)
    for name in files:
        Path(folder, name).touch()


@pytest.fixture(scope="session")
def speech(tmp_path_factory):
    path = tmp_path_factory.mktemp("speech") / "talk.wav"
    text = "Good morning. First, the roof. It leaks over the maps, and we need a bucket."
    subprocess.run(["espeak-ng", "-w", path, text], check=True)
    return path


@pytest.fixture(autouse=True)
def calls(workplace, speech, monkeypatch, tmp_path):
    """The options of each call to the model. The folder has `talk.wav` and the default model."""
    made = []

    def transcribe(samples, **options):
        made.append(options)
        timed = [(" The", 0, 0.2), (" roof.", 0.2, 0.5), (" It", 1.5, 1.7), (" leaks.", 1.7, 1.9)]
        words = [SimpleNamespace(word=word, start=start, end=end) for word, start, end in timed]
        segment = SimpleNamespace(text=" The roof. It leaks.", start=0, end=1.9, words=words)
        return [segment], SimpleNamespace(language=options["language"] or "en")

    def load(folder, device, **options):
        if device == "cuda":
            raise RuntimeError("Library libcublas.so.12 is not found")
        return SimpleNamespace(transcribe=transcribe, supported_languages=["en", "de"])

    monkeypatch.setattr(faster_whisper, "WhisperModel", load)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "kept")
    notes.say_once.cache_clear()
    make_model("small")
    shutil.copy(speech, "talk.wav")
    return made


def test_words_become_sentences_with_their_pauses():
    transcript = segkit.read("talk.wav")
    found = [(u.text, u.start, u.end) for u in transcript.utterances]
    assert found == [("The roof.", 0, 0.5), ("It leaks.", 1.5, 1.9)]
    assert (transcript.id, transcript.source) == ("talk", "talk.wav")
    assert segkit.read(Path("talk.wav").read_bytes()).utterances == transcript.utterances


def test_later_pieces_keep_their_times_and_the_first_ones_language(calls, monkeypatch):
    monkeypatch.setattr(audio, "PIECE_SECONDS", 3)
    starts = [start for start, _ in audio.Sound.of(segkit.Source.from_path("talk.wav")).pieces()]
    assert len(starts) > 1
    found = [u.start for u in segkit.read("talk.wav").utterances]
    assert found[::2] == pytest.approx(starts, abs=0.01)
    assert [call["language"] for call in calls[:2]] == [None, "en"]


def test_the_users_language_and_terms_reach_the_model(calls):
    segkit.segment("talk.wav", segmenter="none", language="de-AT", terms=["Okafor", "Lego"])
    assert (calls[0]["language"], calls[0]["hotwords"]) == ("de", "Okafor, Lego")
    with pytest.raises(segkit.OptionError, match="does not know the language 'eo'"):
        segkit.segment("talk.wav", language="eo")


def test_a_transcript_is_kept_by_content_and_settings(calls, capsys, ffmpeg):
    segkit.read("talk.wav")
    assert segkit.read(shutil.copy("talk.wav", "other.wav")).id == "other"
    segkit.read("talk.wav", reader="recording:language=en,threads=1")
    assert len(calls) == 1
    make_model("large")
    for count, setting in enumerate(["language=de", "terms=Okafor", "model=large"], 2):
        segkit.read("talk.wav", reader=f"recording:{setting}")
        assert len(calls) == count
    segkit.read(ffmpeg("-i other.wav -t 4 talk.wav"))
    assert len(calls) == 5
    assert capsys.readouterr().err.count(f"kept in {Path('kept').absolute()}") == 1


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_only_the_owner_can_read_it():
    segkit.read("talk.wav")
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (Path("kept"), *Path("kept").iterdir())]
    assert modes == [0o700, 0o600]


def test_a_cache_that_is_off_damaged_or_unwritable_loses_nothing(calls, capsys):
    first = segkit.read("talk.wav", reader="recording:keep=false")
    assert not Path("kept").exists()
    segkit.read("talk.wav")
    next(Path("kept").iterdir()).write_text('{"segments": [')
    assert segkit.read("talk.wav") == first
    assert segkit.read("talk.wav", reader="recording:cache=talk.wav/inside") == first
    assert (len(calls), "cannot be kept" in capsys.readouterr().err) == (4, True)


@pytest.mark.parametrize(
    ("sound", "cause"),
    [
        ("anullsrc", "is silent"),
        ("aevalsrc=(sin(1646*t)+sin(2073*t)+sin(2463*t))*exp(-4*(t-floor(t)))/4", "only music"),
    ],
)
def test_a_recording_without_speech_needs_no_model(ffmpeg, sound, cause):
    with pytest.raises(segkit.NotATranscript, match=cause):
        segkit.read(ffmpeg(f"-f lavfi -i {sound} -t 8 a.mp3"), reader="recording:model=./absent")
    assert not Path("kept").exists()


@pytest.mark.parametrize("step", ["faster_whisper.WhisperModel", "json.dump"])
def test_ctrl_c_leaves_nothing(monkeypatch, step):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(step, interrupt)
    with pytest.raises(KeyboardInterrupt):
        segkit.read("talk.wav")
    assert list(Path().glob("kept/*")) == []


def test_a_gpu_that_does_not_work_gives_way_to_the_cpu(monkeypatch, capsys):
    monkeypatch.setattr("ctranslate2.get_cuda_device_count", lambda: 1)
    assert len(segkit.read("talk.wav")) == 2
    assert "the GPU cannot be used (Library libcublas" in capsys.readouterr().err


def test_a_chosen_model_does_not_hide_a_folders_transcripts(ffmpeg, calls):
    Path("in").mkdir()
    for name in "ab":
        shutil.copy("talk.wav", f"in/{name}.wav")
    Path("in/a.vtt").write_text("WEBVTT\n\n00:01.000 --> 00:03.000\nFirst, the roof.\n")
    ffmpeg("-f lavfi -i color -frames:v 1 in/c.png")
    outcomes = segkit.segment_all("in", reader="recording:model=small", segmenter="none")
    assert [outcome.status for outcome in outcomes] == ["done", "skipped", "done", "skipped"]
    assert len(calls) == 1


def test_a_download_is_announced_once_and_an_interrupted_one_goes_on(monkeypatch, capsys):
    def snapshot(name, *, allow_patterns, local_files_only=False, dry_run=False):
        if dry_run:
            sized = {"file_size": 19_000_000, "will_download": True}
            return [SimpleNamespace(filename=file, **sized) for file in MODEL_FILES]
        make_model("hub", ["config.json"] if local_files_only else MODEL_FILES)
        return "hub"

    monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot)
    assert models.folder_of("tiny") == models.folder_of("tiny") == Path("hub")
    assert capsys.readouterr().err.count("Systran/faster-whisper-tiny (76 MB)") == 1


@pytest.mark.parametrize(
    ("model", "cause"),
    [("smal", "neither a folder"), ("small/typo", "neither a folder"), (".", "no model.bin")],
)
def test_a_wrong_model_is_refused_without_the_network(monkeypatch, model, cause):
    monkeypatch.setattr(huggingface_hub, "snapshot_download", None)
    with pytest.raises(segkit.OptionError, match=cause):
        models.folder_of(model)


def test_it_conforms():
    check("recording", samples=["talk.wav"])


def test_a_transcript_loads_none_of_the_libraries():
    code = "import segkit, sys; segkit.read_text('Hello there.'); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "segkit_whisper.reader" in loaded
    assert not loaded & {"av", "faster_whisper", "huggingface_hub", "platformdirs"}
