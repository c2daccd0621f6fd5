"""The default, from the file to the titles, beside the two fastest peers."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import commands
from peer_files import speech_of
from peer_ruptures import with_ruptures
from peer_wordllama import with_wordllama
from timing import Race, race

import segkit
from samples import as_zoom

MEETING = "Bmr014"
PEERS = {
    "ruptures": lambda path: with_ruptures(speech_of(path), 7),
    "WordLlama": lambda path: with_wordllama(speech_of(path)),
}


def races(corpora: Path) -> Iterator[Race]:
    """An hour's meeting in Python and as a command, and a first command beside a later one."""
    read = segkit.read(corpora / "icsi.zip", meetings=MEETING).utterances
    meeting = segkit.Transcript([segkit.Utterance(u.text, u.start, u.end, u.speaker) for u in read])
    with tempfile.TemporaryDirectory() as folder:
        lines, cues = Path(folder, "hour.jsonl"), Path(folder, "hour.vtt")
        lines.write_text(segkit.to_jsonl(meeting), "utf-8")
        cues.write_text(as_zoom(meeting), "utf-8")
        for label, path in (("JSON Lines", lines), ("WebVTT", cues)):
            for name, peer in PEERS.items():
                job = f"`segkit.segment` on {label}"
                yield race(job, name, partial(segkit.segment, path), partial(peer, path), 11)

        ours = partial(commands.segkit, "segment", cues)
        job = f"`segkit segment` on WebVTT, using {ours().megabytes:.0f} MB"
        for name in PEERS:
            script = Path(__file__).with_name(f"peer_{name.lower()}.py")
            yield race(job, f"a {name} script", ours, partial(commands.python, script, cues))
        first = lambda: ours(NUMBA_CACHE_DIR=tempfile.mkdtemp(dir=folder))  # noqa: E731
        yield race("the same", "its first run after installing", ours, first, repeats=3)
