"""The steps that both readers need: choosing the tiers that hold speech, and merging them."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import combinations

import attrs

import segkit

MAX_TIERS = 500

_HEAD_BYTES = 4096
# Two tiers that overlap for this fraction of their time hold the same speech, and not two speakers.
_SAME_SPEECH = 0.7
_WORD_SECONDS = 1.0


@attrs.frozen
class Tier:
    """One row of annotations.

    Attributes:
        pieces: The annotations that hold text.
        aside: Why the tier is read only on request, such as "phones". It is empty for a tier of
            speech.
    """

    name: str
    speaker: str | None
    pieces: Sequence[segkit.Utterance]
    aside: str = ""


def head_of(source: segkit.Source) -> bytes:
    """The first bytes of a file, for recognising its format.

    Zero bytes are removed, so that ASCII text looks the same in every encoding.
    """
    return b"" if source.is_container else source.data[:_HEAD_BYTES].replace(b"\0", b"")


@attrs.frozen
class TierReader(segkit.CorpusReader):
    """Reads the chosen tiers of a file as one conversation."""

    tiers: tuple[str, ...] = segkit.parameter(
        (), "The tiers to read, by name or pattern; by default those that hold speech."
    )

    @abstractmethod
    def parse(self, source: segkit.Source) -> list[Tier]:
        """Every tier of the file."""

    def read(self, source: segkit.Source) -> Iterator[segkit.Transcript]:
        # Every reader is imported whenever a file is recognised, so this import waits until it is
        # needed.
        from segkit_plugins.readers.regroup import regroup

        every = self.parse(source)
        if len(every) > MAX_TIERS:
            raise source.error(f"holds more than the limit of {MAX_TIERS} tiers")
        filled = [tier for tier in every if tier.pieces]
        notes = []
        if self.tiers:
            chosen = self._named(every, source)
        else:
            chosen = [tier for tier in filled if not tier.aside]
            if doubt := _doubt(chosen) if chosen or not filled else "no tier is plainly speech":
                raise self._choose(doubt, filled, source)
            if left := [f"{tier.name!r} ({tier.aside})" for tier in filled if tier.aside]:
                notes.append(f"left out the tiers {', '.join(left)}")
        pieces: list[segkit.Utterance] = []
        for tier in chosen:
            # Join each tier's words into sentences first. Otherwise two people who overlap would
            # alternate word by word.
            pieces += regroup(tier.pieces).utterances if _holds_words(tier) else tier.pieces
        utterances = tuple(regroup(pieces).utterances)
        yield segkit.Transcript(utterances, source.stem, source.name, notes=tuple(notes))

    def _named(self, every: list[Tier], source: segkit.Source) -> list[Tier]:
        wanted: set[str] = set()
        names = {tier.name for tier in every}
        for pattern in self.tiers:
            found = names & {pattern} or {name for name in names if fnmatchcase(name, pattern)}
            if not found:
                raise self._choose(f"has no tier {pattern!r}", every, source)
            wanted |= found
        return [tier for tier in every if tier.name in wanted and tier.pieces]

    def _choose(self, cause: str, tiers: list[Tier], source: segkit.Source) -> segkit.InputError:
        names = ", ".join(repr(tier.name) for tier in tiers)
        option = f"--reader {segkit.name_of(self)}:tiers=NAME+NAME"
        return source.error(f"{cause}; choose among {names} with {option}")


def _holds_words(tier: Tier) -> bool:
    single = sum(
        not re.search(r"\s", piece.text) and (piece.end or 0) - (piece.start or 0) < _WORD_SECONDS
        for piece in tier.pieces
    )
    return single > 0.8 * len(tier.pieces)


def _doubt(tiers: list[Tier]) -> str:
    """A reason to doubt that each tier is one speaker, or an empty string if there is none."""
    import numpy as np

    edges, spoken = [], []
    for tier in tiers:
        spans = sorted((piece.start or 0, piece.end or piece.start or 0) for piece in tier.pieces)
        edges.append(np.maximum.accumulate(np.ravel(spans)))
        steps = np.diff(edges[-1], prepend=edges[-1][0])
        steps[::2] = 0
        spoken.append(np.cumsum(steps))
    for (a, first), (b, second) in combinations(enumerate(tiers), 2):
        pair = f"the tiers {first.name!r} and {second.name!r}"
        if first.speaker == second.speaker and first.name != second.name:
            return f"{pair} belong to one speaker, so one may not be speech"
        shared = np.diff(np.interp(edges[a], edges[b], spoken[b]))[::2].sum()
        if shared > _SAME_SPEECH * max(spoken[a][-1], spoken[b][-1]):
            return f"{pair} cover the same time, like layers of the same speech"
    return ""
