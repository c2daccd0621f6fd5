"""The decorator for every numba kernel."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

_kernels: set[object] = set()


def kernel(function: Function) -> Function:
    """Compile on first use, without the GIL, and cache the result if any folder is writable.

    The cache misses changes in other files, so a kernel calls only kernels of its own file.
    """
    settings = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        compiled = numba.njit(cache=True, **settings)(function)
    except RuntimeError:
        compiled = numba.njit(**settings)(function)
    _kernels.add(compiled)
    return cast(Function, compiled)


class _Announcer(event.Listener):  # type: ignore[misc]
    """Explains the wait, once, when a kernel is not in the cache."""

    announced = False

    def on_start(self, started: Any) -> None:
        if not self.announced and started.data["dispatcher"] in _kernels:
            self.announced = True
            print("segkit: compiling, which takes a few seconds on first use", file=sys.stderr)

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
