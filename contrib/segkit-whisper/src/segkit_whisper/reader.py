"""The reader. It is asked about every input, so the libraries load only for a recording."""

from collections.abc import Callable, Iterable
from typing import Any, Literal

import attrs

import segkit


@attrs.frozen
class Recording(segkit.CorpusReader):
    """Transcribes audio and video with Whisper.

    Any other file is left to its usual reader, so a folder may hold transcripts too.
    """

    model: str = segkit.parameter(
        "small", "A size such as tiny or turbo, a folder, or owner/model on Hugging Face."
    )
    language: str | None = segkit.parameter(
        None, "Whisper's code for the language, such as ja, in place of --language."
    )
    terms: tuple[str, ...] = segkit.parameter(
        (), "Names to listen for, in place of those from --term."
    )
    device: Literal["auto", "cpu", "cuda"] = segkit.parameter(
        "auto", "Where the model runs. The default uses an NVIDIA GPU if there is one."
    )
    threads: int = segkit.parameter(
        0, "The number of threads on the CPU, or 0 for faster-whisper's own choice.", least=0
    )
    partial: bool = segkit.parameter(False, "Transcribe what there is of a file that is cut off.")
    keep: bool = segkit.parameter(True, "Keep each transcript, so that it is made only once.")
    cache: str | None = segkit.parameter(
        None, "The folder that keeps transcripts, in place of the user's cache folder."
    )

    def recognises(self, source: segkit.Source) -> float:
        # This leaves room for a reader that is certain of one format.
        return 0.9 if source.is_recording else 0

    def with_hints(self, hints: segkit.Hints) -> "Recording":
        return attrs.evolve(
            self, language=self.language or hints.language, terms=self.terms or hints.terms
        )

    def read_named(
        self, source: segkit.Source, wanted: Callable[[str], bool]
    ) -> Iterable[segkit.Transcript]:
        if source.is_recording and not wanted(source.stem):
            return []
        return super().read_named(source, wanted)

    def read(self, source: segkit.Source) -> Iterable[segkit.Transcript]:
        if not source.is_recording:
            return segkit.read_corpus(source)
        regrouped = segkit.read(self._heard(source), reader="whisper")
        return [
            segkit.Transcript(regrouped.utterances, source.stem, source.name, notes=regrouped.notes)
        ]

    def _heard(self, source: segkit.Source) -> dict[str, Any]:
        """What Whisper hears, in the shape of its own JSON."""
        from segkit_whisper.cache import Entry
        from segkit_whisper.models import identity

        settings = (identity(self.model), self.terms, self.partial)
        entry = Entry(self.cache, source, settings) if self.keep else None
        if entry and (kept := entry.load(self.language)):
            return kept

        from segkit_whisper.audio import Sound
        from segkit_whisper.recogniser import Recogniser

        sound = Sound.of(source, partial=self.partial)
        recogniser = Recogniser(self.model, self.language, self.terms, self.device, self.threads)
        heard = recogniser.transcribe(sound)
        if entry:
            entry.save(self.language, heard)
        return heard
