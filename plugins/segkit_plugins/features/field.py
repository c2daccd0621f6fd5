"""A feature from any field of `Utterance.data`."""

from collections import Counter
from fnmatch import fnmatchcase
from typing import Any, Literal

import attrs
import numpy as np

import segkit
from segkit import Floats
from segkit_plugins.features.word_windows import standardised

_MOST_NAMED = 8


@attrs.frozen
class Field(segkit.Feature):
    """Reads one of the input's own fields, such as a column of pitches or dialogue acts.

    A missing number counts as the median. A field of categories needs `matches`, `read=change` or
    training. To use several fields, give the feature once for each.
    """

    name: str = segkit.parameter("confidence", "The name of the key or column.")
    read: Literal["value", "previous", "rise", "change"] = segkit.parameter(
        "value",
        "Whether to use the utterance's value, the previous utterance's, the first minus the "
        "second, or the size of that difference. A change of category has the size 1.",
    )
    matches: tuple[str, ...] = segkit.parameter(
        (), "Count a value as 1 if it matches one of these, as in qy+qw*, and otherwise as 0."
    )
    direction: Literal["rises", "falls"] | None = segkit.parameter(  # type: ignore[misc]
        None, "What the value does at a boundary. By default it is inferred from each transcript."
    )

    def __attrs_post_init__(self) -> None:
        # The name becomes part of a spec, and of the names of a model's columns.
        if not self.name or {",", "/"} & set(self.name):
            raise ValueError("name cannot be empty, or hold a comma or a slash; rename the field")

    @property
    def needs(self) -> frozenset[str]:
        return frozenset({f"field:{self.name}"})

    def values(self, document: segkit.Document) -> Floats:
        given = self._given(document)
        numbers = self._numbers(given, document)
        if numbers is not None:
            return _readings(numbers)[self.read]
        if self.read == "change":
            return _changes(given)
        common = Counter(str(value) for value in given if value is not None)
        raise segkit.OptionError(
            f"{document.name}: the field {self.name!r} holds categories, such as "
            f"{', '.join(repr(value) for value, _ in common.most_common(_MOST_NAMED))}; choose "
            "some with matches=A+B, use read=change, or train a model on it"
        )

    def columns(self, document: segkit.Document) -> segkit.Columns:
        given = self._given(document)
        numbers = self._numbers(given, document)
        if numbers is None:
            return {"categories": _bags(given), "change": _changes(given)}
        readings = {name: standardised(values) for name, values in _readings(numbers).items()}
        return readings | {"missing": np.array([value is None for value in given], np.float64)}

    def _given(self, document: segkit.Document) -> list[Any]:
        given = [utterance.data.get(self.name) for utterance in document.utterances]
        if not self.matches and any(isinstance(value, tuple) for value in given):
            raise segkit.OptionError(
                f"{document.name}: the field {self.name!r} holds lists; choose items with matches="
            )
        return given

    def _numbers(self, given: list[Any], document: segkit.Document) -> Floats | None:
        """The values, with NaN for the missing ones, or None if they are categories."""
        if self.matches:
            found = {value: float(self._is_match(value)) for value in set(given)}
        else:
            found = {value: _number(value) for value in dict.fromkeys(given)}
            strays = [v for v in given if v is not None and np.isnan(found[v])]
            if 2 * len(strays) > len(given) - given.count(None):
                return None
            if strays:
                raise segkit.OptionError(
                    f"{document.name}: the field {self.name!r} holds numbers, but utterance "
                    f"{given.index(strays[0]) + 1} has {strays[0]!r:.40}"
                )
        return np.array([found[value] for value in given])

    def _is_match(self, value: Any) -> bool:
        items = value if isinstance(value, tuple) else (value,)
        texts = [str(item).lower() for item in items if item is not None]
        return any(fnmatchcase(text, wanted.lower()) for text in texts for wanted in self.matches)


def _number(value: Any) -> float:
    """Some tools write their numbers as text."""
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return np.nan
    return number if abs(number) < 1e100 else np.nan


def _readings(numbers: Floats) -> dict[str, Floats]:
    known = ~np.isnan(numbers)
    usual = float(np.median(numbers[known])) if known.any() else 0.0
    values = np.where(known, numbers, usual)
    # A difference is taken from the last known value, so that a gap is no change.
    rise = np.zeros(len(numbers))
    rise[np.flatnonzero(known)[1:]] = np.diff(numbers[known])
    previous = np.append(usual, values[:-1])
    return {"value": values, "previous": previous, "rise": rise, "change": np.abs(rise)}


def _changes(given: list[Any]) -> Floats:
    codes = {value: code for code, value in enumerate(dict.fromkeys(given))}
    numbers = np.array([np.nan if value is None else codes[value] for value in given], np.float64)
    return np.asarray(np.sign(_readings(numbers)["change"]))


def _bags(given: list[Any]) -> segkit.Bags:
    """The category of each utterance, and that of the one before it."""
    terms = [str(value) for value in given if value is not None]
    codes = {term: code for code, term in enumerate(dict.fromkeys(terms))}
    edges = np.cumsum([0, 0, *(value is not None for value in given)])
    zones = {"previous": (edges[:-2], edges[1:-1]), "own": (edges[1:-1], edges[2:])}
    return segkit.Bags(np.array([codes[term] for term in terms], np.int64), list(codes), zones)
