"""A recording's sound in pieces of bounded length, since faster-whisper would decode all of it."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TypeVar

import attrs
import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

import segkit

RATE = 16_000  # Whisper's samples per second.
PIECE_SECONDS = 600
# A piece ends in the quietest half second of its last tenth.
_PAUSE = RATE // 2
# A shorter gap between two frames is rounding, and a longer one is a clock that jumped.
_LEAST_GAP, _MOST_GAP = 0.2, 3600
_SLACK_SECONDS = 2
# A recorder that cannot go back to the header of a WAV file writes about this size, or more.
_UNKNOWN_WAV_SIZE = 0x7FFF0000

Samples = NDArray[np.float32]
Packet = TypeVar("Packet")


@attrs.frozen
class Sound:
    """The first sound track of a recording, and its length in seconds."""

    source: segkit.Source
    seconds: float

    @classmethod
    def of(cls, source: segkit.Source, *, partial: bool = False) -> Sound:
        """Look through the file without decoding it, so that a bad one is refused at once."""
        with _opened(source) as container:
            if not container.streams.audio:
                raise segkit.NotATranscript(f"{source.name}: has no sound track")
            seconds = _length(container)
            if not partial and _is_cut_off(source, container, seconds):
                raise source.error(
                    f"is cut off after {segkit.clock(seconds)}; copy or download it again. "
                    "To transcribe the part that is there, add --reader recording:partial=true"
                )
        return cls(source, seconds)

    def pieces(self) -> Iterator[tuple[float, Samples]]:
        """Each piece's start in seconds, and its samples."""
        with _opened(self.source) as container:
            yield from cut_at_pauses(_blocks(container), PIECE_SECONDS * RATE)


def _opened(source: segkit.Source) -> InputContainer:
    on_disk = source.is_large_binary and source.path and source.path.is_file()
    try:
        return av.open(
            # Without the prefix, FFmpeg would take the "10" of 10:30.mp3 for a protocol.
            f"file:{source.path}" if on_disk else io.BytesIO(source.data),
            "r",
            # A playlist that is named like a recording must not reach the network.
            options={"protocol_whitelist": "file"},
            metadata_errors="ignore",
        )
    except av.FFmpegError:
        raise source.error(
            "cannot be opened as audio or video; it is cut off or damaged, so copy or download "
            "it again"
        ) from None


def _packets(packets: Iterator[Packet]) -> Iterator[Packet]:
    """The packets before any point at which the file stops making sense."""
    with suppress(av.InvalidDataError, av.EOFError):
        yield from packets


def _origin(container: InputContainer) -> float:
    return (container.start_time or 0) / av.time_base


def _length(container: InputContainer) -> float:
    """When the last packet of any track ends."""
    end = 0.0
    for packet in _packets(container.demux()):
        if packet.pts is not None and packet.time_base:
            end = max(end, (packet.pts + (packet.duration or 0)) * float(packet.time_base))
    return max(0, end - _origin(container))


def _is_cut_off(source: segkit.Source, container: InputContainer, seconds: float) -> bool:
    """Whether the file's header promises more than there is. Some formats promise nothing."""
    size = source.size or len(source.data)
    bytes_per_second = (container.streams.audio[0].bit_rate or 0) / 8
    if source.head.startswith(b"RIFF") and container.format.name == "wav":
        # FFmpeg corrects this header without a word.
        promised = int.from_bytes(source.head[4:8], "little")
        return size + _SLACK_SECONDS * bytes_per_second < promised < _UNKNOWN_WAV_SIZE
    stated = (container.duration or 0) / av.time_base - max(0, _origin(container))
    if container.format.name in ("mp3", "aac") and stated * bytes_per_second < 1.01 * size:
        return False  # There is no header, so FFmpeg has guessed the length from the size.
    return seconds < 0.99 * stated - _SLACK_SECONDS


def _frames(container: InputContainer) -> Iterator[av.AudioFrame]:
    for packet in _packets(container.demux(container.streams.audio[0])):
        with suppress(av.FFmpegError):  # A damaged packet becomes a gap.
            yield from (frame for frame in packet.decode() if isinstance(frame, av.AudioFrame))


def _blocks(container: InputContainer) -> Iterator[NDArray[np.int16]]:
    """Mono samples, with silence in the gaps so that times are those that a player shows."""
    resampler, form, due = av.AudioResampler(), None, _origin(container)

    def resampled(frame: av.AudioFrame | None) -> list[NDArray[np.int16]]:
        return [np.asarray(out.to_ndarray()[0], np.int16) for out in resampler.resample(frame)]

    for frame in _frames(container):
        # Files that were joined can change their form on the way.
        if form != (form := (frame.format.name, frame.layout.name, frame.sample_rate)):
            yield from resampled(None)
            resampler = av.AudioResampler("s16", "mono", RATE)
        gap = 0 if frame.time is None else frame.time - due
        if _LEAST_GAP < gap < _MOST_GAP:
            yield np.broadcast_to(np.int16(0), round(gap * RATE))
        due += frame.samples / frame.sample_rate + (gap if abs(gap) > _LEAST_GAP else 0)
        frame.pts = None
        yield from resampled(frame)
    yield from resampled(None)


def cut_at_pauses(
    blocks: Iterable[NDArray[np.int16]], longest: int
) -> Iterator[tuple[float, Samples]]:
    """The same samples in pieces of at most `longest`, each with its start in seconds."""
    held, filled, start = np.empty(longest, np.int16), 0, 0
    for block in blocks:
        while len(block):
            taken = min(len(block), longest - filled)
            held[filled : filled + taken], block = block[:taken], block[taken:]
            filled += taken
            if filled == longest:
                cut = _quietest(held)
                yield start / RATE, _scaled(held[:cut])
                filled, start = longest - cut, start + cut
                held[:filled] = held[cut:]
    if filled:
        yield start / RATE, _scaled(held[:filled])


def _scaled(samples: NDArray[np.int16]) -> Samples:
    return np.asarray(samples / np.float32(2**15), np.float32)


def _quietest(samples: NDArray[np.int16]) -> int:
    first = len(samples) - len(samples) // 10 - _PAUSE
    energy = np.cumsum(samples[first:].astype(np.int64) ** 2)
    return first + int(np.argmin(energy[_PAUSE:] - energy[:-_PAUSE])) + _PAUSE // 2
