"""What was said: immutable utterances and transcripts."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import attrs

from segkit.data.segmentation import Segmentation
from segkit.data.utterance_data import NO_DATA, UtteranceData
from segkit.errors import InputError
from segkit.limits import MAX_SECONDS, MAX_UTTERANCES


@attrs.frozen
class Utterance:
    """The smallest unit that can open a topic.

    Attributes:
        text: The speech.
        start: Seconds, or None if unknown.
        end: Seconds, or None if unknown.
        speaker: The file's own label, or None.
        start_estimated: The start was interpolated, so it is no evidence of silence or overlap.
        end_estimated: The same for the end.
        data: The input's other fields, such as `f0`. They are read-only, and hold no topic marks.
    """

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    start_estimated: bool = False
    end_estimated: bool = False
    data: Mapping[str, Any] = NO_DATA

    def __attrs_post_init__(self) -> None:
        # A converter would cost a call for each of the many utterances that have no data.
        if type(self.data) is not UtteranceData:
            object.__setattr__(self, "data", UtteranceData(self.data) if self.data else NO_DATA)
        start, end = self.start, self.end
        if start is not None and end is not None and 0 <= start <= end <= MAX_SECONDS:
            return
        for time in (start, end):
            if time is not None and not abs(time) <= MAX_SECONDS:
                raise InputError(f"{time} is not a time in seconds")
        if start is not None and end is not None and end < start:
            raise InputError(f"the end ({end} s) is before the start ({start} s)")


def _as_utterances(items: Iterable[Utterance | str]) -> tuple[Utterance, ...]:
    utterances = tuple([Utterance(item) if isinstance(item, str) else item for item in items])
    if strays := set(map(type, utterances)) - {Utterance}:
        raise InputError(f"an utterance must be text or an Utterance, not {strays.pop().__name__}")
    return utterances


def _with_all_levels(references: Mapping[str, Segmentation]) -> Mapping[str, Segmentation]:
    if "top" in references and "all" not in references:
        return {**references, "all": references["top"].flattened()}
    return dict(references)


@attrs.frozen
class Transcript:
    """One recording's utterances, in order.

    Attributes:
        utterances: At least one; plain strings are accepted.
        id: The meeting's name.
        source: Where it was read from.
        references: Topic marks by name. `all` is derived from `top` and its sub-topics.
        notes: What the reader wants the user to know, such as parts that it left out.
        corpus: The collection that it belongs to; by default the folder or zip of `source`.
            Training weighs corpora alike, however many meetings each has.
    """

    utterances: tuple[Utterance, ...] = attrs.field(
        converter=_as_utterances, repr=lambda utterances: f"<{len(utterances)}>"
    )
    id: str = "transcript"
    source: str = ""
    references: Mapping[str, Segmentation] = attrs.field(
        factory=dict, converter=_with_all_levels, hash=False, repr=lambda marks: repr(list(marks))
    )
    notes: tuple[str, ...] = ()
    corpus: str = attrs.field(
        default=attrs.Factory(lambda self: os.path.dirname(self.source), takes_self=True),  # noqa: PTH120
        kw_only=True,
        eq=False,
        repr=False,
    )

    def __attrs_post_init__(self) -> None:
        if not self.utterances:
            raise InputError(f"{self.name}: holds no speech")
        if len(self) > MAX_UTTERANCES:
            raise InputError(f"{self.name}: more than the limit of {MAX_UTTERANCES:,} utterances")
        for name, reference in self.references.items():
            if reference.size != len(self):
                raise InputError(
                    f"{self.name}: reference {name!r} covers {reference.size} utterances, "
                    f"not {len(self)}"
                )

    def __len__(self) -> int:
        return len(self.utterances)

    @property
    def name(self) -> str:
        """What messages call this transcript."""
        return self.source or self.id

    @property
    def speakers(self) -> tuple[str, ...]:
        """The speakers, in order of first appearance."""
        return speakers_of(self.utterances)


def speakers_of(utterances: Iterable[Utterance]) -> tuple[str, ...]:
    """The speakers of some utterances, in order of first appearance."""
    return tuple(dict.fromkeys(u.speaker for u in utterances if u.speaker is not None))
