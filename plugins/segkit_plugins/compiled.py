"""The decorators for every numba kernel. numba is imported only when a kernel needs it.

Loading numba takes longer than Python takes to run the default's loops on one ordinary meeting. So
those loops run as they are for the first transcript of a process, and are compiled after that.
"""

import sys
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from functools import cache, update_wrapper
from typing import Any, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
# This is about what it costs to load numba and its cached code.
_MOST_INTERPRETED_SECONDS = 0.6


class _Interpreter:
    """Decides whether the portable kernels still run as plain Python."""

    def __init__(self) -> None:
        self.seconds_left = 0.0
        self._first: weakref.ref[object] | None = None

    def begin(self, job: object, is_small: bool) -> None:
        if self._first is None:
            self._first, self.seconds_left = weakref.ref(job), _MOST_INTERPRETED_SECONDS
        if not is_small or self._first() is not job:
            self.seconds_left = 0.0

    def run(self, function: Callable[..., None], arguments: tuple[Any, ...]) -> None:
        started = time.process_time()
        plain = list(map(_as_plain, arguments))
        function(*plain)
        for argument, changed in zip(arguments, plain, strict=True):
            if isinstance(changed, list) and argument.flags.writeable:
                argument[:] = changed
        self.seconds_left -= time.process_time() - started


def _as_plain(argument: Any) -> Any:
    """An array as a list or a memoryview, whose items Python reads several times as fast."""
    if not isinstance(argument, np.ndarray):
        return argument
    return argument.tolist() if argument.ndim == 1 else argument.data


_interpreter = _Interpreter()


def begin_job(job: object, *, is_small: bool) -> None:
    """Say what the kernels are about to work on. A small first job is done without numba."""
    _interpreter.begin(job, is_small)


class _Kernel:
    """A function that is compiled at its first call."""

    def __init__(self, function: Callable[..., Any], is_portable: bool):
        update_wrapper(self, function)
        self._function, self._is_portable = function, is_portable
        self._compiled: Any = None

    def __call__(self, *arguments: Any) -> Any:
        if self._is_portable and _interpreter.seconds_left > 0:
            return _interpreter.run(self._function, arguments)
        if self._compiled is None:
            self._compiled = _compiled(self._function, cache=True)
        try:
            return self._compiled(*arguments)
        except Exception:
            # No kernel raises, so the cache is at fault: a damaged file can raise anything.
            with suppress(Exception):
                self._compiled.recompile()  # This also empties the cache's index.
                return self._compiled(*arguments)
        self._compiled = _compiled(self._function, cache=False)
        return self._compiled(*arguments)

    def __reduce__(self) -> str:
        return self._function.__qualname__


def kernel(function: Function) -> Function:
    """Compile a function on first use, and cache the result if any folder is writable.

    The compiled function releases the GIL. The cache does not notice changes in other files, so a
    kernel must call only subroutines in its own file.
    """
    return cast(Function, _Kernel(function, is_portable=False))


def portable_kernel(function: Function) -> Function:
    """A kernel that gives the same result as plain Python, with lists in place of arrays.

    It must return nothing, index its arrays only by whole positions, and never divide by zero.
    """
    return cast(Function, _Kernel(function, is_portable=True))


def subroutine(function: Function) -> Function:
    """A function that kernels can call."""
    import numba

    return cast(Function, numba.njit(**_OPTIONS)(function))


def _compiled(function: Callable[..., Any], cache: bool) -> Any:
    import numba

    try:
        dispatcher = numba.njit(cache=cache, **_OPTIONS)(function)
    except RuntimeError:  # No folder for the cache can be written.
        dispatcher = numba.njit(**_OPTIONS)(function)
    _announced_kernels().add(dispatcher)
    return dispatcher


@cache
def _announced_kernels() -> set[object]:
    """The kernels for which the user is told, once, why there is a wait."""
    from numba.core import event

    kernels: set[object] = set()

    class Announcer(event.Listener):  # type: ignore[misc]
        announced = False

        def on_start(self, started: Any) -> None:
            if not self.announced and started.data["dispatcher"] in kernels:
                self.announced = True
                print("segkit: compiling, which takes a few seconds on first use", file=sys.stderr)

        def on_end(self, ended: Any) -> None:
            pass

    event.register("numba:compile", Announcer())
    return kernels
