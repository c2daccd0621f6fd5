"""The decorator for every numba kernel."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, without the GIL, and cache the result if any folder is writable.

    The cache misses changes in other files, so a kernel calls only kernels of its own file.
    """
    settings = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return cast(Function, numba.njit(cache=True, **settings)(function))
    except RuntimeError:
        return cast(Function, numba.njit(**settings)(function))
