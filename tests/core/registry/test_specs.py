from importlib.util import find_spec
from typing import Literal

import attrs
import pytest

import segkit
from segkit.registry.registry import Registry, registry
from segkit.registry.specs import convert, label_of


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("poison", "Did you mean 'poisson'"),
        ("dns:omgea=3", "Did you mean 'omega'"),
        ("dns:omega=2.5", "omega must be a whole number"),
        ("dns:omega=0", "'omega' must be >= 1"),
        ("dns:delta=nan", "delta must be a number"),
        ("dns:uniform=maybe", "true or false"),
        ("dns:omega", "key=value"),
        ("dns:omega=1,omega=2", "twice"),
        ({"omega": 3}, "needs a name"),
        (3, "neither a spec nor"),
    ],
)
def test_bad_spec_says_what_would_be_accepted(spec, message):
    with pytest.raises(segkit.OptionError, match=message):
        segkit.build(segkit.BoundaryPrior, spec)


def test_values_take_their_annotated_types():
    assert convert("1+2", tuple[int, ...], "key") == (1, 2)
    assert convert("None", int | None, "key") is None
    assert convert("B", Literal["a", "b"], "key") == "b"
    assert convert("1.5m", segkit.Length, "key") == segkit.Length(90, "seconds")
    nested = convert("newpi+(dns:omega=2,xi=1)", tuple[segkit.BoundaryPrior, ...], "key")
    assert list(map(label_of, nested)) == ["newpi", "dns:omega=2,xi=1.0"]


@pytest.mark.parametrize("entry", registry().entries(), ids=lambda e: f"{e.kind}/{e.name}")
def test_every_component_reads_back_from_its_description_and_has_help(entry):
    base = segkit.interfaces.KINDS[entry.kind]
    if entry.name == "t5" and not find_spec("transformers"):
        pytest.skip("the extra is not installed")
    required = {"chat": ":url=http://127.0.0.1/v1,model=any"}
    component = segkit.build(base, entry.name + required.get(entry.name, ""))
    described = segkit.describe(component)
    assert segkit.describe(segkit.build(base, described)) == described
    assert all(field.metadata["help"] for field in attrs.fields(type(component)) if field.init)


def plugin(*arguments):
    class Plugin:
        @segkit.hookimpl
        def register_components(self, register):
            register(*arguments)

    return Plugin()


@pytest.mark.parametrize("origins", [("first", "second"), ("second", "first")])
def test_a_name_registered_twice_is_refused_whatever_the_order(origins):
    found = Registry()
    for origin in origins:
        found.add_plugin(plugin("prior", "mine", f"{origin}:Prior"), origin)
    with pytest.raises(segkit.PluginError, match="registered by first and second"):
        found.find("mine")


def test_a_class_of_the_wrong_kind_is_refused():
    found = Registry()
    found.add_plugin(plugin("prior", "mine", dict), "package")
    with pytest.raises(segkit.PluginError, match=r"not a subclass of segkit\.BoundaryPrior"):
        found.find("mine").load()


def test_kind_settles_a_clash_between_kinds():
    with pytest.raises(segkit.OptionError, match="likelihood/poisson"):
        registry().find("poisson")
    assert registry().find("prior/poisson").kind == "prior"
