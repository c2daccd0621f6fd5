"""The packages in contrib/ are examples for outside authors, so they use only public names."""

import ast
from importlib import import_module
from pathlib import Path

import pytest

PACKAGES = sorted((Path(__file__).parents[1] / "contrib").glob("segkit-*"))


def private_names(code):
    """The names that the code takes from segkit or its built-ins, and that no `__all__` lists."""
    used = set()
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.ImportFrom(module=str(module)):
                used |= {(module, alias.name) for alias in node.names}
            case ast.Import():
                used |= {(alias.name, "*") for alias in node.names if alias.name != "segkit"}
            case ast.Attribute(value=ast.Name(id="segkit")):
                used.add(("segkit", node.attr))
    return {
        f"{module}.{name}"
        for module, name in used
        if module.partition(".")[0] in ("segkit", "segkit_plugins")
        and name not in getattr(import_module(module), "__all__", ())
    }


@pytest.mark.parametrize("package", PACKAGES, ids=lambda package: package.name)
def test_a_package_uses_only_public_names(package):
    files = list((package / "src").rglob("*.py"))
    assert files
    assert set().union(*(private_names(file.read_text("utf-8")) for file in files)) == set()


@pytest.mark.parametrize(
    "code",
    [
        "from segkit_plugins.features.word_windows import gaps",
        "from segkit_plugins.inference.engine import solve",
        "import segkit_plugins.compiled",
        "segkit.hookspecs",
    ],
)
def test_a_private_name_is_found(code):
    assert len(private_names(code)) == 1
