"""The built-in components. They register as an outside package does, and load when chosen."""

from importlib import import_module

import segkit

_KINDS = (
    "segmenter",
    "prior",
    "feature",
    "likelihood",
    "metric",
    "reader",
    "language",
    "titler",
    "writer",
)


@segkit.hookimpl
def register_components(register: segkit.Register) -> None:
    for kind in _KINDS:
        package = import_module(f"{__name__}.{kind}s")
        for name, (target, summary) in package.COMPONENTS.items():
            register(kind, name, f"{package.__name__}.{target}", summary)
