"""A system: a segmenter with the settings that are its own, and not the whole run's."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import attrs

from segkit.errors import OptionError, unknown
from segkit.interfaces import Segmenter
from segkit.registry.registry import registry
from segkit.registry.specs import (
    Spec,
    bare_name,
    build,
    changed_parameters,
    convert,
    parameters_of,
    parse,
    rebuilt,
    spec_text,
    spelt,
    unbracketed,
)

# What any segmenter's spec may hold beside its parameters.
_OWN_TYPES: dict[str, Any] = {
    "priors": tuple[Any, ...],
    "features": tuple[Any, ...],
    "without": tuple[str, ...],
    "seed": int,
    "label": str,
}
_SINGULARS = {"prior": "priors", "feature": "features"}


@attrs.frozen(init=False)
class System:
    """A segmenter with its own `priors`, `features`, `without`, `seed` and `label`.

    `System("cohesion", priors=["newpi", "dns"])` means `"cohesion:priors=newpi+dns"`, but the
    segmenter, priors and features may also be instances.

    Attributes:
        segmenter: Its name, or an instance.
        given: Everything else, by key. A key such as `gamma.topic_words` is a parameter of the
            prior or feature of that name.
    """

    segmenter: str | Segmenter
    given: Mapping[str, Any] = attrs.field(repr=False)

    def __init__(self, segmenter: Spec | System, /, **given: Any):
        inner: Mapping[str, Any] = {}
        if isinstance(segmenter, System):
            inner, segmenter = segmenter.given, segmenter.segmenter
        elif isinstance(segmenter, str | Mapping):
            segmenter, inner = parse(unbracketed(segmenter))
        else:
            segmenter = build(Segmenter, segmenter)
        object.__setattr__(self, "segmenter", segmenter)
        object.__setattr__(self, "given", self._keyed(inner) | self._keyed(given))

    def _keyed(self, given: Mapping[str, Any]) -> dict[str, Any]:
        keyed = {}
        for spelling, value in given.items():
            # In TOML, `gamma.shape = 2` makes a table named gamma.
            is_table = isinstance(value, Mapping) and not self.takes(spelling)
            for key, item in dotted({spelling: value}).items() if is_table else [(spelling, value)]:
                if self.key(key) in keyed:
                    raise OptionError(f"{key!r} is given twice")
                keyed[self.key(key)] = item
        return keyed

    @property
    def _fields(self) -> Mapping[str, Any]:
        if isinstance(self.segmenter, str):
            return parameters_of(registry().find(self.segmenter, Segmenter.kind).load())
        return parameters_of(type(self.segmenter))

    @property
    def keys(self) -> list[str]:
        """The keys without a dot that its spec may hold."""
        return [*self._fields, *_OWN_TYPES]

    def key(self, spelling: str) -> str:
        """The usual spelling of a key. A component's name keeps its hyphens."""
        owner, dot, key = spelling.rpartition(".")
        key = key.replace("-", "_")
        return owner + dot + key if dot or key in self._fields else _SINGULARS.get(key, key)

    def takes(self, spelling: str) -> bool:
        """Whether a key is a parameter of the segmenter, or one that every system has."""
        return self.key(spelling) in self.keys

    def is_own(self, key: str) -> bool:
        """Whether a key is not the segmenter's. Its parameter wins if the two share a name."""
        return "." in key or (key in _OWN_TYPES and key not in self._fields)

    def own(self, key: str) -> Any:
        """Its `priors`, `features`, `without`, `seed` or `label`; None if it has none."""
        if self.given.get(key) is None or not self.is_own(key):
            return None
        value = convert(self.given[key], _OWN_TYPES[key], key)
        if key == "seed" and value < 0:
            raise OptionError(f"seed must be at least 0, not {value}")
        return value

    @property
    def spec(self) -> Spec:
        """The segmenter with its parameters, and nothing else."""
        parameters = {key: value for key, value in self.given.items() if not self.is_own(key)}
        if isinstance(self.segmenter, str):
            # For a class without parameters, `build` has a better message.
            for key in parameters if self._fields else ():
                if key not in self._fields:
                    nests = bool(self.own("priors") or self.own("features"))
                    hint = " Put brackets around a prior or feature that has commas." * nests
                    error = unknown("parameter", key, self.keys)
                    raise OptionError(f"segmenter {self.segmenter!r}: {error}{hint}")
            own = f":name={parameters.pop('name')}" if "name" in parameters else ""
            return {"name": self.segmenter + own, **parameters}
        return rebuilt(self.segmenter, parameters)

    def varied(self, changes: Mapping[str, Any]) -> System:
        """The system with other values for some keys, which its label then shows."""
        if label := self.own("label"):
            shown = " ".join(f"{key}={spelt(value)}" for key, value in changes.items())
            changes = {**changes, "label": f"{label} {shown}".strip()}
        return System(self, **changes)

    def label(self, built: Segmenter) -> str:
        """What scores call it: its own label, or else its spec. `built` is its segmenter."""
        given = {key: value for key, value in self.given.items() if value is not None}
        return self.own("label") or spec_text(bare_name(built), changed_parameters(built) | given)


def dotted(table: Mapping[str, Any]) -> dict[str, Any]:
    """A TOML table whose inner tables are turned back into keys such as `gamma.shape`."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        is_inner = isinstance(value, Mapping) and "name" not in value
        flat |= {f"{key}.{k}": v for k, v in value.items()} if is_inner else {key: value}
    return flat
