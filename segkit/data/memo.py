"""Remembers what components computed on one document, so that several systems can share it."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import attrs

Answer = TypeVar("Answer")


class Memo:
    """The answers of components' methods. Components with equal attributes share an answer."""

    def __init__(self) -> None:
        self._answers: dict[Hashable, tuple[object, Any]] = {}

    def __reduce__(self) -> tuple[type[Memo], tuple[()]]:
        # Some keys are addresses, which mean nothing in another process.
        return Memo, ()

    def answer(self, method: Callable[[Any], Answer], argument: Any) -> Answer:
        """`method(argument)`, where the argument is the same on every call."""
        component = getattr(method, "__self__", method)
        key = (_state(component), getattr(method, "__func__", method))
        if key not in self._answers:
            # The component is kept, so that no other object can take its address.
            self._answers[key] = component, method(argument)
        answer: Answer = self._answers[key][1]
        return answer


def _state(component: Any) -> Hashable:
    """The component's class and attributes or, if those cannot be a key, its address."""
    cls = type(component)
    names = [field.name for field in attrs.fields(cls)] if attrs.has(cls) else []
    values = {name: getattr(component, name, None) for name in names}
    state = (cls, *(values | getattr(component, "__dict__", {})).items())
    try:
        hash(state)
    except TypeError:
        return id(component)
    return state
