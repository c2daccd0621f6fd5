"""Decoding in pieces. FFmpeg's own command is the independent truth."""

import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import segkit
from segkit_whisper.audio import PIECE_SECONDS, RATE, Sound, cut_at_pauses

# Two seconds of silence, then eight of a tone.
TONE = "-f lavfi -i sine=d=8:r=44100,adelay=2000"
PICTURE = "-f lavfi -i color=s=16x16:r=2:d=10"
BARE = "-id3v2_version 0 -write_xing 0"


def sound(name, **options):
    return Sound.of(segkit.Source.from_path(name), **options)


def samples(name):
    return np.concatenate([piece for _, piece in sound(name).pieces()])


def onset(values):
    return np.argmax(np.abs(values) > 0.03) / RATE


@pytest.mark.parametrize(
    "target",
    [
        *(f"a.{ending}" for ending in "mp3 m4a wav flac ogg opus aac wma".split()),
        *(f"{PICTURE} a.{ending}" for ending in "mp4 mov mkv webm".split()),
        f"{BARE} a.mp3",
        f"{BARE} -q:a 2 a.mp3",
        "-ac 2 -ar 48000 ./10:30.wav",
    ],
)
def test_each_format_is_claimed_and_keeps_its_times(ffmpeg, target):
    name = ffmpeg(f"{TONE} {target}").removeprefix("./")
    assert segkit.build(segkit.CorpusReader, "recording").recognises(segkit.Source.from_path(name))
    values = samples(name)
    assert (onset(values), len(values) / RATE) == pytest.approx((2, 10), abs=0.15)


def test_sound_that_starts_after_the_picture_or_has_a_gap_keeps_its_times(ffmpeg):
    late = samples(ffmpeg(f"{PICTURE} -itsoffset 3 -f lavfi -i sine=d=4 late.mkv"))
    assert onset(late) == pytest.approx(3, abs=0.1)
    gap = samples(
        ffmpeg("-f lavfi -i sine=d=9 -af aselect=not(between(t\\,2\\,6)) -c:a flac a.mkv")
    )
    assert 3 + onset(gap[3 * RATE :]) == pytest.approx(6, abs=0.15)


def test_joined_files_may_change_their_rate(ffmpeg):
    parts = [Path(ffmpeg(f"{TONE} {BARE} -ar {rate} {rate}.mp3")) for rate in (44100, 32000)]
    Path("both.mp3").write_bytes(b"".join(part.read_bytes() for part in parts))
    assert len(samples("both.mp3")) / RATE == pytest.approx(20, abs=0.5)


@pytest.mark.parametrize(
    "target", ["a.mp3", "a.wav", "a.flac", "a.mkv", "a.webm", "-movflags faststart a.m4a"]
)
def test_a_cut_off_file_is_refused_unless_the_part_is_asked_for(ffmpeg, target):
    path = Path(ffmpeg(f"-f lavfi -i anoisesrc=d=20:r=16000:seed=1 {target}"))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(segkit.InputError, match=r"is cut off after 0:(0[5-9]|10).*partial=true"):
        sound(path)
    assert 5 < sum(len(piece) for _, piece in sound(path, partial=True).pieces()) / RATE < 11


def test_a_file_without_its_index_or_without_sound_is_refused(ffmpeg):
    path = Path(ffmpeg(f"{TONE} a.m4a"))
    path.write_bytes(path.read_bytes()[:20000])
    with pytest.raises(segkit.InputError, match="cut off or damaged"):
        sound(path)
    with pytest.raises(segkit.NotATranscript, match="no sound track"):
        sound(ffmpeg(f"{PICTURE} a.mp4"))


@pytest.mark.parametrize("seed", range(5))
def test_pieces_lose_nothing_and_end_in_pauses(seed):
    random = np.random.default_rng(seed)
    whole = random.integers(1, 2**15, 500 * RATE, dtype=np.int16)
    for start in np.cumsum(random.integers(2 * RATE, 8 * RATE, 250)):
        whole[start : start + RATE] = 0
    blocks = np.split(whole, np.sort(random.integers(0, len(whole), 8)))
    starts, pieces = zip(*cut_at_pauses(blocks, 100 * RATE), strict=True)
    assert np.array_equal(np.concatenate(pieces) * 2**15, whole)
    assert np.allclose(np.diff(starts) * RATE, [len(piece) for piece in pieces[:-1]])
    assert max(map(len, pieces)) <= 100 * RATE
    assert not any(piece[: RATE // 5].any() for piece in pieces[1:])


def test_three_hours_take_the_memory_of_a_few_pieces(ffmpeg):
    name = ffmpeg(
        "-f lavfi -i anullsrc=r=16000:cl=mono:n=32000 -t 3:00:00 -frame_size 32000 a.flac"
    )
    tracemalloc.start()
    count = sum(len(piece) for _, piece in sound(name).pieces())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 3 * 3600 * RATE
    assert peak < 3 * 4 * PIECE_SECONDS * RATE
