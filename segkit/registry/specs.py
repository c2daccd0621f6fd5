"""Components from `name:key=value` specs and TOML tables, and back to plain data."""

from __future__ import annotations

import copy
import math
import numbers
import re
import types
import typing
from collections.abc import Mapping, Set
from functools import cache
from typing import Any, Literal, TypeAlias, TypeVar

import attrs

from segkit.data.length import Length, Unit
from segkit.data.segmenter_options import HONOURABLE
from segkit.data.utterance_data import FIELD
from segkit.errors import OptionError, PluginError, SegkitError, error_message, unknown
from segkit.interfaces import PRIOR_METHODS, Component, Feature, FeatureLikelihood
from segkit.registry.blame import blame, kind_and_name
from segkit.registry.redaction import HIDDEN, is_secret, without_secrets
from segkit.registry.registry import name_of, registry

Spec: TypeAlias = str | Mapping[str, Any] | Component
C = TypeVar("C", bound=Component)

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_UNDECORATED = type(attrs.field())
_HOW_TO_DECLARE = "Only the fields of an @attrs.frozen class are parameters."
# What each kind's declarations may hold.
_ONE_OF: dict[str, dict[str, tuple[str | None, ...]]] = {
    "prior": {"unit": typing.get_args(Unit)},
    "feature": {"direction": ("rises", "falls", None)},
}
_SOME_OF: dict[str, dict[str, tuple[str, ...]]] = {
    "prior": {"needs": ("times", "ends", "speakers")},
    "feature": {"needs": ("times", "ends", "speakers")},
    "segmenter": {"honours": HONOURABLE, "prior_methods": PRIOR_METHODS},
}


def parse(spec: str | Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """A spec's name and raw parameters. Brackets keep a nested spec's commas together."""
    if isinstance(spec, Mapping):
        given = dict(spec)
        if not isinstance(given.get("name"), str):
            raise OptionError(f"the component with the keys {', '.join(given)} needs a name")
        # The key is taken, so a parameter called `name` is written within it: "field:name=f0".
        name, _, own = given.pop("name").partition(":name=")
        return name, given | ({"name": own} if own else {})
    name, _, rest = spec.partition(":")
    given = {}
    for pair in split(rest, ","):
        key, equals, value = pair.partition("=")
        if not equals:
            # It may be the rest of a secret that holds a comma, so it is not quoted.
            place = f"what follows {list(given)[-1]}" if given else "the first parameter"
            raise OptionError(f"in {name!r}, write {place} as key=value (join list items with +)")
        if key.strip() in given:
            raise OptionError(f"in {name!r}, {key!r} is given twice")
        given[key.strip()] = value.strip()
    return name.strip(), given


def split(text: str, separator: str) -> list[str]:
    """The pieces between the separators that stand outside brackets."""
    pieces, depth = [""], 0
    for character in text:
        depth += (character == "(") - (character == ")")
        if character == separator and depth <= 0:
            pieces.append("")
        else:
            pieces[-1] += character
    return [piece.strip() for piece in pieces if piece.strip()]


def unbracketed(spec: str | Mapping[str, Any]) -> str | Mapping[str, Any]:
    """A spec without the brackets that it needs when it is nested."""
    return re.sub(r"^\((.*)\)$", r"\1", spec) if isinstance(spec, str) else spec


def build(kind: type[C], spec: Spec) -> C:
    """The component that a spec names, such as `build(BoundaryPrior, "dns:omega=7")`."""
    if isinstance(spec, kind):
        parameters_of(type(spec))  # This refuses a class whose parameters would not work.
        return _completed(spec)
    if not isinstance(spec, str | Mapping):
        shown = without_secrets(repr(spec))
        raise OptionError(f"{shown} is neither a spec nor an instance of segkit.{kind.__name__}")
    name, given = parse(unbracketed(spec))
    return typing.cast(C, _constructed(registry().find(name, kind.kind).load(), name, given, {}))


def rebuilt(component: C, changes: Mapping[str, Any]) -> C:
    """A component with other values for some parameters, which may be text as in a spec."""
    if not changes:
        return component
    fields = parameters_of(type(component))
    kept = {key: getattr(component, field.name, None) for key, field in fields.items()}
    return _constructed(type(component), name_of(component), changes, kept)


def _constructed(cls: type[C], name: str, given: Mapping[str, Any], kept: Mapping[str, Any]) -> C:
    label = f"{cls.kind} {name!r}"
    fields = parameters_of(cls)
    arguments = dict(kept)
    hidden = {key for key, field in fields.items() if is_secret(field)}
    secrets = [value for key, value in given.items() if key.replace("-", "_") in hidden]
    try:
        for key, value in given.items():
            field = fields.get(key.replace("-", "_"))
            if field is None:
                hint = "" if fields.keys() - {"likelihood"} else f" {_HOW_TO_DECLARE}"
                raise OptionError(f"{unknown('parameter', key, fields)}{hint}")
            arguments[field.alias] = convert(value, field.type, key)
        for key, field in fields.items():
            if field.default is attrs.NOTHING and key not in arguments:
                raise OptionError(f"needs a value for {key}, as in {name}:{key}=VALUE")
        # A plain class with an `__init__` of its own does not take the field that it inherits.
        is_plain = issubclass(cls, Feature) and "__attrs_attrs__" not in vars(cls)
        likelihood = arguments.pop("likelihood", None) if is_plain else None
        return _completed(cls(**arguments), likelihood)
    except ValueError as error:
        cause = str(error.args[0]) if error.args else "a value is invalid"
        raise OptionError(f"{label}: {without_secrets(cause, secrets)}") from None
    except SegkitError:
        raise
    except Exception as error:
        cause = without_secrets(error_message(error), secrets)
        raise PluginError(f"{label} cannot be built: {cause}") from (None if secrets else error)


def _completed(component: C, likelihood: Spec | None = None) -> C:
    """Check the declarations, and build a likelihood that is still a spec or left to default."""
    with blame(component):
        _check_declarations(component)
    if isinstance(component, Feature):
        own = getattr(component, "likelihood", None)
        built = build(FeatureLikelihood, likelihood or own or component.default_likelihood)
        if built is not own:
            component = copy.copy(component)
            object.__setattr__(component, "likelihood", built)
    return component


def _check_declarations(component: Component) -> None:
    """Refuse a misspelt declaration, which would otherwise be ignored or fail far away."""
    for name, choices in _ONE_OF.get(component.kind, {}).items():
        if (value := getattr(component, name)) not in choices:
            raise PluginError(
                f"{kind_and_name(component)}: {name} is {value!r}, not one of {choices}"
            )
    for name, choices in _SOME_OF.get(component.kind, {}).items():
        value = getattr(component, name)
        fields = FIELD if name == "needs" else ()
        if not (
            isinstance(value, Set) and all(v in choices or v.startswith(fields) for v in value)
        ):
            raise PluginError(
                f"{kind_and_name(component)}: {name} is {value!r}, not a set from {choices}"
            )


def parameters_of(cls: type) -> Mapping[str, attrs.Attribute[Any]]:
    """A component's fields by name; an unannotated one has the type of its default."""
    return _typed_fields(cls)


@cache
def _typed_fields(cls: Any) -> Mapping[str, attrs.Attribute[Any]]:
    label = f"{cls.kind} {cls.__name__}"
    for name in dir(cls):
        if isinstance(getattr(cls, name, None), _UNDECORATED):
            raise PluginError(
                f"{label}: the parameter {name} needs @attrs.frozen directly above the class"
            )
    if not attrs.has(cls):
        return {}
    try:
        hints = typing.get_type_hints(cls) if attrs.fields(cls) else {}
    except NameError as error:
        raise PluginError(f"{label}: an annotation cannot be resolved: {error}") from error
    return {
        field.alias: field.evolve(
            type=hints.get(field.name) or field.type or _type_like(field.default)
        )
        for field in attrs.fields(cls)
        if field.init
    }


def _type_like(default: Any) -> Any:
    """The type that a default implies; that of None if it implies none."""
    if isinstance(default, tuple | list):
        return types.GenericAlias(type(default), _type_like(default[0] if default else None))
    if default is attrs.NOTHING or isinstance(default, attrs.Factory):  # type: ignore[arg-type]
        return types.NoneType
    return type(default)


def convert(value: Any, target: Any, key: str) -> Any:
    """A value from a spec, TOML or Python as the annotated type `target`."""
    origin, arguments = typing.get_origin(target), typing.get_args(target)
    text = value.strip().lower() if isinstance(value, str) else None
    if origin in (typing.Union, types.UnionType):
        if type(None) in arguments and (value is None or text == "none"):
            return None
        *others, last = [option for option in arguments if option is not type(None)]
        for option in others:
            try:
                return convert(value, option, key)
            except OptionError:
                continue
        return convert(value, last, key)
    if origin is Literal:
        choices = {str(choice).lower(): choice for choice in arguments}
        if str(value).lower() not in choices:
            raise unknown(key, str(value), choices)
        return choices[str(value).lower()]
    if (origin or target) in (tuple, list):
        items = split(value, "+") if isinstance(value, str) else value
        items = items if isinstance(items, list | tuple) else [items]
        item_type = arguments[0] if arguments else Any
        return (origin or target)(convert(item, item_type, key) for item in items)
    if isinstance(target, type) and issubclass(target, Component):
        return build(target, value)
    if target is Length:
        return Length.parse(value)
    if target is bool:
        if str(value).lower() not in _BOOLEANS:
            raise OptionError(f"{key} must be true or false, not {value!r}")
        return _BOOLEANS[str(value).lower()]
    if target in (int, float):
        return _number(value, target, key)
    if target is str and not isinstance(value, str):
        raise OptionError(f"{key} must be text, not {value!r}")
    if target is types.NoneType and text is not None:
        raise OptionError(f"the type of {key} is unknown: annotate it, as in {key}: float | None")
    return value


def _number(value: Any, target: type, key: str) -> Any:
    try:
        number = target(str(value))
        if math.isfinite(number):
            return number
    except (ValueError, OverflowError):
        pass
    raise OptionError(f"{key} must be a {'whole ' if target is int else ''}number, not {value!r}")


def describe(value: Any) -> Any:
    """A component as plain data with every parameter but its secrets, which `build` reads back."""
    if isinstance(value, Component):
        fields = parameters_of(type(value))
        filled = {
            key: describe(getattr(value, field.name, None))
            for key, field in fields.items()
            if not is_secret(field) and key != "name"
        }
        return {"name": name_of(value), **filled}
    if isinstance(value, tuple | list):
        return [describe(item) for item in value]
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, numbers.Real):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    return without_secrets(str(value))


def changed_parameters(component: Component) -> dict[str, Any]:
    """A component's parameters that are not the default."""
    return {
        key: HIDDEN if is_secret(field) else value
        for key, field in parameters_of(type(component)).items()
        if (value := getattr(component, field.name, None)) != field.default
    }


def label_of(component: Component) -> str:
    """The shortest spec for a component: its name and the parameters that are not the default."""
    return spec_text(bare_name(component), changed_parameters(component))


def bare_name(component: Component) -> str:
    """A component's name without any parameter: `field`, and not `field:name=f0`."""
    return name_of(component).partition(":")[0]


def spec_text(name: str, parameters: Mapping[str, Any]) -> str:
    """A name and some parameters, written as a spec."""
    pairs = ",".join(f"{key}={spelt(value)}" for key, value in parameters.items())
    return f"{name}:{pairs}" if pairs else name


def spelt(value: Any) -> str:
    """A parameter's value as a spec writes it."""
    if isinstance(value, Component) or (isinstance(value, Mapping) and "name" in value):
        label = label_of(value) if isinstance(value, Component) else spec_text(*parse(value))
        return f"({label})" if ":" in label else label
    if isinstance(value, tuple | list):
        return "+".join(map(spelt, value))
    if value is None or isinstance(value, bool):
        return str(value).lower()
    text = without_secrets(str(value))
    return f"({text})" if len(split(text, ",")) > 1 else text
