"""What the rules work on: a component, and the calls that segkit would make to it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import cache
from typing import Any, Literal, TypeAlias

import attrs
import numpy as np

from segkit.data.document import Document
from segkit.data.segmentation import Segmentation
from segkit.data.transcript import Transcript, Utterance
from segkit.data.utterance_data import FIELD
from segkit.errors import OptionError, error_message
from segkit.interfaces import Language
from segkit.io.source import Source
from segkit.pipeline.choose_language import detect_language
from segkit.reading.read import iter_corpus
from segkit.registry.specs import build
from segkit.testing.synthetic import synthetic_meeting

Group: TypeAlias = Literal["ordinary", "tiny", "untimed"]


class Broken(Exception):
    """The component breaks a rule."""


class Skipped(Exception):
    """A rule cannot be tried, for the reason given. Without one, it does not apply."""


def demand(holds: object, otherwise: str) -> None:
    """Fail the rule with the message `otherwise`, unless it `holds`."""
    if not holds:
        raise Broken(otherwise)


@attrs.frozen(eq=False)
class Call:
    """One use of a component.

    Attributes:
        method: Its method, or what messages call `function`.
        expect: Raises `Broken` if the output has the wrong type or shape.
        function: Takes the component and the arguments, in place of the method.
        may_refuse: An `OptionError` is a fair answer, as from a writer that needs times.
        about: What the arguments come from.
    """

    method: str
    arguments: tuple[Any, ...]
    expect: Callable[[Any], None]
    function: Callable[..., Any] | None = None
    may_refuse: bool = False
    about: str = ""

    def __str__(self) -> str:
        return f"{self.method} on {self.about}" if self.about else self.method

    def output(self, component: Any) -> Any:
        """What the component returns, if that has the right form; None if it fairly refuses."""
        try:
            if self.function:
                output = self.function(component, *self.arguments)
            else:
                output = getattr(component, self.method)(*self.arguments)
            self.expect(output)
        except Broken as fault:
            raise Broken(f"{self} {fault}") from None
        except Exception as error:
            if self.may_refuse and isinstance(error, OptionError):
                return None
            raise Broken(f"{self} raised {error_message(error)}") from error
        return output


@attrs.frozen
class Contract:
    """One kind's calls for a group of inputs, and the rules that only this kind has."""

    calls: Callable[[Subject, Group], Iterable[Call]]
    rules: tuple[Callable[[Subject], None], ...] = ()


@attrs.frozen(eq=False)
class Subject:
    """A component under test.

    Attributes:
        samples: The user's files.
        transcripts: What they hold, unless the component is a reader.
        kept: What a contract has prepared for all of its rules.
    """

    component: Any
    contract: Contract
    samples: Sequence[Source]
    transcripts: Sequence[Transcript]
    kept: dict[str, Any] = attrs.field(factory=dict)

    @classmethod
    def of(cls, component: Any, contract: Contract, samples: Sequence[Source]) -> Subject:
        """Reads the samples now, so that a fault in one is not laid on the component."""
        read = () if component.kind == "reader" else iter_corpus(*samples)
        return cls(component, contract, samples, list(read))

    def calls(self, group: Group = "ordinary") -> list[Call]:
        """The calls, with fresh arguments."""
        return list(self.contract.calls(self, group))

    def meetings(self, group: Group) -> list[Transcript]:
        """The group's meetings. Each one's name describes it."""
        synthetic = [with_fields(meeting, self) for meeting in meetings()[group]]
        return [*synthetic, *(self.transcripts if group == "ordinary" else ())]


def with_fields(meeting: Transcript, subject: Subject) -> Transcript:
    """The meeting with the fields that the component needs. Every fifth utterance lacks them.

    Their values come from the samples, or else they are small whole numbers.
    """
    needs = getattr(subject.component, "needs", ())
    said = [utterance.data for sample in subject.transcripts for utterance in sample.utterances]
    values = {
        name: [data[name] for data in said if name in data] or [0, 0, 1, 3, 1, 2, 2]
        for name in (need.removeprefix(FIELD) for need in needs if need.startswith(FIELD))
    }
    utterances = [
        attrs.evolve(u, data={name: v[n % len(v)] for name, v in values.items() if n % 5 != 4})
        for n, u in enumerate(meeting.utterances if values else ())
    ]
    return attrs.evolve(meeting, utterances=utterances) if values else meeting


def on_documents(
    calls: Callable[[Any, Document, Segmentation], Iterable[Call]],
) -> Callable[[Subject, Group], Iterator[Call]]:
    """A contract's calls, from those for a component, a document and its reference."""

    def for_group(subject: Subject, group: Group) -> Iterator[Call]:
        for meeting in subject.meetings(group):
            whole = Segmentation.from_boundaries((), len(meeting))
            reference = meeting.references.get("top", whole)
            for call in calls(subject.component, document_of(meeting), reference):
                yield attrs.evolve(call, about=meeting.name)

    return for_group


def document_of(meeting: Transcript) -> Document:
    """A sample in its own language; any other meeting in English."""
    return Document(meeting, detect_language(meeting) if meeting.source else build(Language, "en"))


@cache
def meetings() -> Mapping[Group, list[Transcript]]:
    """The synthetic meetings that every component must cope with."""
    plain = synthetic_meeting((12, 15), seed=2)
    starts_only = [attrs.evolve(utterance, end=None) for utterance in plain.utterances]
    groups: dict[Group, dict[str, Transcript]] = {
        "ordinary": {
            "an ordinary meeting": synthetic_meeting((30, 45, 25)),
            "another meeting": synthetic_meeting((55, 45), words=6, speakers=2, seed=1),
        },
        "tiny": {
            "one utterance": synthetic_meeting((1,)),
            "two utterances": synthetic_meeting((1, 1), words=1),
            "utterances without words": Transcript(
                Utterance("...", second, second + 1, "AB"[second % 2]) for second in range(4)
            ),
            "utterances at one instant": Transcript(
                Utterance("Yes.", 5, 5, speaker) for speaker in "ABA"
            ),
        },
        "untimed": {
            "an untimed meeting": synthetic_meeting((12, 15), timed=False),
            "a meeting without end times": attrs.evolve(plain, utterances=starts_only),
            "a meeting without speakers": synthetic_meeting((12, 15), speakers=0),
        },
    }
    return {
        group: [attrs.evolve(meeting, id=name) for name, meeting in named.items()]
        for group, named in groups.items()
    }


def array_of(size: int) -> Callable[[Any], None]:
    """Expects that many real numbers."""

    def expect(output: Any) -> None:
        array = np.asarray(output)
        demand(array.dtype.kind in "biuf", f"returned {type(output).__name__}, not real numbers")
        demand(array.shape == (size,), f"returned shape {array.shape}, not ({size},)")

    return expect


def instance_of(kind: Any, description: str) -> Callable[[Any], None]:
    """Expects an instance."""
    return lambda output: demand(
        isinstance(output, kind), f"returned {type(output).__name__}, not {description}"
    )


a_number = instance_of(int | float | np.integer | np.floating | np.bool_, "a number")


def a_share(output: Any) -> None:
    """Expects a number from 0 to 1."""
    a_number(output)
    demand(0 <= output <= 1, f"returned {output}, not a number from 0 to 1")


def leaves(value: Any) -> Iterator[Any]:
    """Every number, text and key in a value, so that values of any type can be compared."""
    if isinstance(value, str | bytes | int | float):
        yield value
    elif isinstance(value, np.ndarray | np.generic):
        yield from value.ravel().tolist()
    elif isinstance(value, Document):
        yield from leaves((value.tokens, value.words, value.stems, value.content))
        yield from (value.utterances, value.name)
    elif attrs.has(type(value)):
        yield from leaves(attrs.astuple(value, recurse=False))
    elif isinstance(value, Mapping):
        yield from leaves(list(value.items()))
    elif isinstance(value, Set):
        yield from sorted(value)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from leaves(item)
    else:
        yield value
