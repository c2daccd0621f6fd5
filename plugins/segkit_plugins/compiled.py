"""The decorator for every numba kernel."""

import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])

_kernels: set[object] = set()


class _Cache(FunctionCache):  # type: ignore[misc]
    """A numba cache that loads without importing the compiler, and survives damaged files."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):  # The disk may be full, or the index still damaged.
            super().save_overload(signature, compiled)


def kernel(function: Function) -> Function:
    """Compile a function on first use, and cache the result if any folder is writable.

    The compiled function releases the GIL. The cache does not notice changes in other files, so a
    kernel must call only kernels in its own file.
    """
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    with suppress(RuntimeError):
        compiled._cache = _Cache(function)
    _kernels.add(compiled)
    return cast(Function, compiled)


class _Announcer(event.Listener):  # type: ignore[misc]
    """Tells the user, once, why there is a wait when a kernel has to be compiled."""

    announced = False

    def on_start(self, started: Any) -> None:
        if not self.announced and started.data["dispatcher"] in _kernels:
            self.announced = True
            print("segkit: compiling, which takes a few seconds on first use", file=sys.stderr)

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
