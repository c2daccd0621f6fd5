"""The error for a component whose optional packages are not installed."""

from importlib.util import find_spec

import segkit


def require_extra(extra: str, *modules: str) -> None:
    """Refuse to go on unless the modules of an extra are there. None of them is imported."""
    if missing := [module for module in modules if find_spec(module) is None]:
        raise segkit.OptionError(
            f"needs the extra {extra!r}, since {missing[0]} is not installed. "
            f'In segkit\'s folder, run: pip install ".[{extra}]"'
        )
