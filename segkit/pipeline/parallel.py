"""Runs one function over many items: in this process, in several, or on a Dask cluster."""

from __future__ import annotations

import gc
import os
import pickle
import secrets
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import count, islice
from typing import Any, Protocol, TypeVar

from segkit.errors import OptionError, SegkitError
from segkit.io.progress import hide_progress
from segkit.pipeline.settings import Settings
from segkit.registry.local import load_code, loaded_files
from segkit.registry.registry import registry
from segkit.version import __version__

Item = TypeVar("Item")
Answer = TypeVar("Answer")

# Tasks in flight for each worker: enough that one long meeting does not leave the others idle.
_AHEAD = 8
# A Dask task costs about half as much as a meeting does.
_CHUNK = 6
_PATIENCE_SECONDS = 20
# A fork inherits the loaded kernels, but it is safe only on Linux.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"

# The functions that this process has been sent, by token.
_functions: dict[str, Callable[[Any], Any]] = {}


class _Future(Protocol):
    def result(self) -> Any: ...


# How to submit a task, and how to ask for the present number of workers.
_Pool = tuple[Callable[[Any], _Future], Callable[[], int]]


def ordered_map(
    function: Callable[[Item], Answer],
    items: Iterable[Item],
    settings: Settings,
    *,
    warm: bool = True,
) -> Iterator[Answer]:
    """Each item's answer, once and in order. Only a bounded number of items is held at a time.

    With `warm`, the first item runs here: it loads code and kernels that forked workers inherit.
    """
    items = iter(items)
    each = partial(_each, function)
    if settings.scheduler:
        pool = _cluster(each, settings.scheduler)
    elif settings.jobs == 1:
        yield from map(function, items)
        return
    else:
        yield from map(function, islice(items, int(warm)))
        pool = _processes(each, settings.jobs or os.cpu_count() or 1)
    with pool as (submit, workers):
        pending: deque[_Future] = deque()
        for chunk in _chunks(items, workers, _CHUNK if settings.scheduler else 1):
            pending.append(submit(chunk))
            if len(pending) >= _AHEAD * workers():
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()


def _chunks(
    items: Iterator[Item], workers: Callable[[], int], largest: int
) -> Iterator[list[Item]]:
    """Single items at first, so that a short job spreads out; then several, to share the cost."""
    for number in count():
        if not (chunk := list(islice(items, min(largest, 1 + number // (_AHEAD * workers()))))):
            return
        yield chunk


def _each(function: Callable[[Item], Answer], chunk: list[Item]) -> list[Answer]:
    return list(map(function, chunk))


def _packed(function: Callable[[Any], Any]) -> bytes:
    """The function, with the plugins that a worker cannot find among its installed packages."""
    import cloudpickle

    inner = cloudpickle.dumps((list(registry().local.values()), function))
    return pickle.dumps((__version__, loaded_files, inner))


def _call(token: str, packed: bytes, item: Any) -> Any:
    if token not in _functions:
        version, files, inner = pickle.loads(packed)
        if version != __version__:
            raise SegkitError(f"a worker has segkit {__version__}, not {version}")
        for name, code in files.items():
            load_code(name, code)
        try:
            entries, function = pickle.loads(inner)
        except ImportError as error:
            raise SegkitError(f"install the same plugins on every worker: {error}") from None
        registry().add_local(entries)
        hide_progress()
        for stale in list(_functions)[:-3]:
            _functions.pop(stale, None)
        _functions[token] = function
    return _functions[token](item)


def _start_process(token: str, function: Callable[[Any], Any] | bytes) -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it ends."""
    import multiprocessing

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    hide_progress()
    _functions[token] = (
        (lambda item: _call(f"{token}+", function, item))
        if isinstance(function, bytes)
        else function
    )

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


@contextmanager
def _processes(function: Callable[[Any], Any], jobs: int) -> Iterator[_Pool]:
    # Imported here, so that a run in one process does not wait for them.
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    token, forks = secrets.token_hex(8), START_METHOD == "fork"
    context = multiprocessing.get_context(START_METHOD)
    # Garbage may own threads, as FFmpeg's filters do. A fork that freed it would wait forever.
    gc.collect()
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(
        jobs, context, _start_process, (token, function if forks else _packed(function))
    )
    try:
        yield (lambda item: pool.submit(_call, token, b"", item)), lambda: jobs
    except BaseException as error:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        if isinstance(error, BrokenExecutor):
            raise SegkitError("a worker process died, perhaps for lack of memory") from None
        raise
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _cluster(function: Callable[[Any], Any], address: str) -> Iterator[_Pool]:
    try:
        import distributed
    except ImportError:
        raise OptionError('--scheduler needs the dask extra: pip install ".[dask]"') from None
    try:
        client = distributed.Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError):
        raise OptionError(f"no Dask scheduler answers at {address}") from None
    with client:
        # As a task, the scheduler can make it again when the worker that held it dies.
        token, packed = secrets.token_hex(8), client.submit(bytes, _packed(function), pure=False)
        try:
            # Workers come and go, so their number is asked for again each second.
            threads = lru_cache(1)(lambda _: max(2, sum(client.nthreads().values())))
            if not client.nthreads():
                # A cluster that scales from zero starts its workers only once it has tasks.
                print(f"segkit: waiting for a worker to join {address}", file=sys.stderr)
            yield (
                lambda item: client.submit(_call, token, packed, item, pure=False),
                lambda: threads(int(time.monotonic())),
            )
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise SegkitError(f"the Dask cluster gave up on a task: {error}") from None
