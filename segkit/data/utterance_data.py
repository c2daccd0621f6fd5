"""An utterance's own fields, such as its pitch or its dialogue act."""

from __future__ import annotations

import math
import numbers
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn

from segkit.errors import InputError

# A document provides this, followed by the name, for each field that any utterance has.
FIELD = "field:"

# JSON Lines writes the fields beside these keys. The second set holds the reference.
_RESERVED = frozenset(
    {"text", "start", "end", "speaker", "estimated"}
    | {"topic", "subtopic", "topic_summary", "subtopic_summary", "opens"}
)


class UtteranceData(dict[str, Any]):
    """A read-only mapping of names to text, numbers, booleans and tuples of those.

    A value that is None, NaN or infinite is missing, so it is left out.
    """

    __slots__ = ()

    def __init__(self, fields: Mapping[str, Any] | Iterable[tuple[str, Any]]):
        for name, given in dict(fields).items():
            if not isinstance(name, str) or name.strip().lower() in _RESERVED:
                raise InputError(f"an utterance's data cannot have a field called {name!r}")
            if (value := _frozen(given, name)) is not None:
                dict.__setitem__(self, name, value)

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("an utterance's data is read-only; use attrs.evolve(utterance, data=...)")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse


def _frozen(value: Any, name: str, *, in_list: bool = False) -> Any:
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if value is None or type(value) in (str, int, bool):
        return value
    if hasattr(value, "tolist") and type(plain := value.tolist()) is not type(value):  # From NumPy.
        return _frozen(plain, name, in_list=in_list)
    if isinstance(value, str | numbers.Real):
        return str(value) if isinstance(value, str) else _frozen(float(value), name)
    if isinstance(value, list | tuple) and not in_list:
        return tuple(_frozen(item, name, in_list=True) for item in value)
    raise InputError(f"the field {name!r} must hold text, a number, a boolean or a list of those")


NO_DATA = UtteranceData({})
