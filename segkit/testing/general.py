"""The rules for every kind of component. A docstring's first line is shown to the user."""

import json
import math
import pickle
from collections.abc import Iterable
from typing import Any

import attrs

from segkit.errors import error_message
from segkit.interfaces import KINDS
from segkit.registry.redaction import HIDDEN, secrets_of
from segkit.registry.registry import name_of, registry
from segkit.registry.specs import build, describe, parse
from segkit.testing.subject import Broken, Call, Skipped, Subject, demand, leaves


def shapes(subject: Subject) -> None:
    """It returns the types and shapes that its interface asks for."""
    calls = subject.calls()
    answered = [call for call in calls if call.output(subject.component) is not None]
    if calls and not answered:  # It may refuse some ordinary meetings, but not all.
        attrs.evolve(calls[0], may_refuse=False).output(subject.component)


def finite(subject: Subject) -> None:
    """It returns no NaN, and no infinity but a prior's -inf."""
    _demand_finite(subject.component, subject.calls())


def tiny(subject: Subject) -> None:
    """It copes with the smallest inputs."""
    _demand_finite(subject.component, subject.calls("tiny"))


def untimed(subject: Subject) -> None:
    """It copes without times, ends or speakers, or says that it needs them."""
    _demand_finite(subject.component, subject.calls("untimed"))


def _demand_finite(component: Any, calls: list[Call]) -> None:
    if not calls:
        raise Skipped
    for call in calls:
        for leaf in leaves(call.output(component)):
            if isinstance(leaf, float) and not math.isfinite(leaf):
                demand(leaf < 0 and component.kind == "prior", f"{call} returned {leaf}")


def repeatable(subject: Subject) -> None:
    """The same input gives the same output, whatever came before."""
    first = _outputs(subject.component, subject.calls())
    again = _outputs(subject.component, reversed(subject.calls()))[::-1]
    for call, one, other in zip(subject.calls(), first, again, strict=True):
        demand(one == other, f"{call} gave another output the second time")


def inputs(subject: Subject) -> None:
    """It leaves its inputs unchanged."""
    for call in subject.calls():
        before = list(leaves(call.arguments))
        call.output(subject.component)
        demand(list(leaves(call.arguments)) == before, f"{call} changed its input")


def pickling(subject: Subject) -> None:
    """A pickled copy, such as a worker gets, gives the same output."""
    own = _outputs(subject.component, subject.calls())
    copied = _outputs(pickled(subject.component, "it"), subject.calls())
    for call, one, other in zip(subject.calls(), own, copied, strict=True):
        demand(one == other, f"{call} gave another output after pickling")


def parameters(subject: Subject) -> None:
    """Its parameters can be saved with a result, and read back."""
    component = subject.component
    name, _ = parse(name_of(component))
    if name not in {entry.name for entry in registry().entries(component.kind)}:
        raise Skipped("only a registered component can be read back; see segkit.register")
    saved = json.loads(json.dumps(describe(component), allow_nan=False))
    if HIDDEN in json.dumps(saved):
        raise Skipped("the credentials in its parameters are not saved")
    rebuilt = build(KINDS[component.kind], saved | secrets_of(component))
    demand(describe(rebuilt) == saved, f"{saved} reads back as {describe(rebuilt)}")
    calls = subject.calls()[:1], subject.calls()[:1]
    demand(
        _outputs(rebuilt, calls[0]) == _outputs(component, calls[1]),
        f"its output depends on something that {saved} leaves out; make that an attrs field",
    )


def pickled(value: Any, what: str) -> Any:
    """A copy, made as for a worker."""
    import cloudpickle

    try:
        return pickle.loads(cloudpickle.dumps(value))
    except Exception as error:
        raise Broken(f"{what} cannot be pickled: {error_message(error)}") from error


def _outputs(component: Any, calls: Iterable[Call]) -> list[list[Any]]:
    return [list(leaves(call.output(component))) for call in calls]


RULES = (shapes, finite, tiny, untimed, repeatable, inputs, pickling, parameters)
