"""Chooses a transcript's language by asking every registered one."""

import re
from contextlib import suppress
from functools import lru_cache

from segkit.data.sound_tags import without_sound_tags
from segkit.data.transcript import Transcript
from segkit.errors import OptionError, SegkitError, unknown
from segkit.interfaces import Language
from segkit.registry.registry import Entry, registry
from segkit.registry.specs import Spec, build

_PIECES = 40
_PIECE_CHARACTERS = 100


def language_code(spec: Spec | None) -> str | None:
    """The two letters of a spec such as `pt` or `pt-BR`; None for any other spec."""
    tag = isinstance(spec, str) and re.fullmatch(r"([A-Za-z]{2})(?:[-_][A-Za-z]{2,4})?", spec)
    return tag[1].lower() if tag else None


def chosen_language(spec: Spec | None) -> Language | None:
    """The language that the user named, or None to detect it. `pt-BR` falls back on `pt`."""
    if spec in (None, "auto"):
        return None
    if isinstance(spec, str) and (code := language_code(spec)):
        names = {entry.name for entry in registry().entries("language")}
        spec = spec if spec in names else code
        if spec not in names:
            raise OptionError(f"{unknown('language', spec, names)} 'neutral' suits any other.")
    return build(Language, spec)


def detect_language(transcript: Transcript) -> Language:
    """The language that best fits speech sampled from the whole transcript."""
    utterances = transcript.utterances
    # The longest utterance of each stretch: short ones are fillers, alike in many languages.
    step = -(-len(utterances) // _PIECES)
    pieces = [
        max((u.text for u in utterances[start : start + step]), key=len)
        for start in range(0, len(utterances), step)
    ]
    sample = " ".join(piece[: _PIECE_CHARACTERS * _PIECES // len(pieces)] for piece in pieces)
    return best_language(without_sound_tags(sample))[1]


def best_language(sample: str) -> tuple[float, Language]:
    """How well the best of all the languages fits a sample, and that language."""
    fits: list[tuple[float, Language]] = []
    for language in _built(tuple(registry().entries("language"))):
        # A broken language must not stop the others; choosing it shows its error.
        with suppress(Exception):
            # NaN compares false with everything, so it could win or hide the best.
            if (fit := float(language.recognises(sample))) >= 0:
                fits.append((fit, language))
    return max(fits, key=lambda fit: fit[0])


@lru_cache(maxsize=1)
def _built(entries: tuple[Entry, ...]) -> list[Language]:
    languages = []
    for entry in entries:
        with suppress(SegkitError):
            languages.append(build(Language, entry.name))
    return languages
