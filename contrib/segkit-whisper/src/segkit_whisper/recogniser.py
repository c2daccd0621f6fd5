"""Runs faster-whisper over a recording's pieces."""

import os
from collections.abc import Callable
from typing import Any

import attrs
import ctranslate2
import faster_whisper
import numpy as np
from faster_whisper.vad import get_speech_timestamps

import segkit
from segkit_whisper.audio import RATE, Samples, Sound
from segkit_whisper.models import folder_of
from segkit_whisper.notes import say, say_once

DECODING = {
    "word_timestamps": True,
    # Whisper invents words for silence and music.
    "vad_filter": True,
    # With its own text as a prompt it can repeat itself for minutes, and has no room for terms.
    "condition_on_previous_text": False,
}
_SILENT = 1e-3  # This is 60 dB below the loudest possible sound.
_GLANCE = 10 * RATE


@attrs.define
class Recogniser:
    """Transcribes one recording.

    It loads the model anew, because a model's threads do not survive a fork, and because their
    random numbers would make one recording's text depend on the recordings before it.
    """

    model: str
    language: str | None
    terms: tuple[str, ...]
    device: str
    threads: int
    _whisper: Any = attrs.field(init=False, default=None)

    def transcribe(self, sound: Sound) -> dict[str, Any]:
        """The language and the segments, with their words, as Whisper's own JSON has them."""
        _turn_off_telemetry()
        if self.device == "auto":
            self.device = "cuda" if ctranslate2.get_cuda_device_count() else "cpu"
            try:
                return self.transcribe(sound)
            except RuntimeError as error:
                if self.device == "cpu":
                    raise
                # A GPU is found even if its libraries are missing or its memory is too small.
                say_once(f"the GPU cannot be used ({error}), so the CPU does the work")
                self.device, self._whisper = "cpu", None
        try:
            return {"segments": self._segments(sound), "language": self.language}
        finally:
            self._whisper = None

    def _segments(self, sound: Sound) -> list[dict[str, Any]]:
        segments: list[dict[str, Any]] = []
        name, loudest = sound.source.name, -1.0
        with segkit.progress("transcribing", round(sound.seconds)) as advance:
            done = 0

            def reach(seconds: float) -> None:
                nonlocal done
                advance(round(seconds) - done)
                done = round(seconds)

            for start, samples in sound.pieces():
                loudest = max(loudest, samples.max(), -samples.min())
                # Nothing is downloaded or loaded for a recording without speech.
                if self._whisper is None and _has_speech(samples):
                    self._whisper = self._loaded()
                    say(f"{name}: transcribing {segkit.clock(sound.seconds)} of sound")
                if self._whisper is not None:
                    segments += self._piece(samples, start, reach)
                reach(start + len(samples) / RATE)
        if loudest < 0:
            raise sound.source.error("its sound track is empty or cannot be decoded")
        if not segments:
            cause = "is silent" if loudest < _SILENT else "has no speech, only music or other sound"
            raise segkit.NotATranscript(f"{name}: {cause}")
        return segments

    def _loaded(self) -> Any:
        ctranslate2.set_random_seed(0)  # Whisper samples where its best guess is poor.
        whisper = faster_whisper.WhisperModel(
            str(folder_of(self.model)), self.device, compute_type="auto", cpu_threads=self.threads
        )
        if self.language not in (None, *whisper.supported_languages):
            raise segkit.OptionError(
                f"the speech model {self.model} does not know the language {self.language!r}; "
                f"it knows {', '.join(sorted(whisper.supported_languages))}"
            )
        return whisper

    def _piece(
        self, samples: Samples, start: float, reach: Callable[[float], None]
    ) -> list[dict[str, Any]]:
        def times(part: Any) -> dict[str, float]:
            return {"start": round(start + part.start, 2), "end": round(start + part.end, 2)}

        found, about = self._whisper.transcribe(
            samples, language=self.language, hotwords=", ".join(self.terms) or None, **DECODING
        )
        segments = []
        for segment in found:
            words = [{"word": word.word, **times(word)} for word in segment.words]
            segments.append({"text": segment.text, **times(segment), "words": words})
            reach(start + segment.end)
        if segments:
            self.language = about.language  # The first speech settles it for the other pieces.
        return segments


def _has_speech(samples: Samples) -> bool:
    """It stops at the first speech, since faster-whisper will look for all of it."""
    parts = np.array_split(samples, -(-len(samples) // _GLANCE))
    return any(get_speech_timestamps(part) for part in parts)


def _turn_off_telemetry() -> None:
    """ONNX Runtime, which finds the speech, would otherwise report on its use."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
