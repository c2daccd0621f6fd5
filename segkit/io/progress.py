"""Progress bars on standard error, shown only on a terminal."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_displays: list[Progress] = []
_hidden = threading.Event()


def hide_progress() -> None:
    """Show no bar from this process, which works for another."""
    _hidden.set()


@contextmanager
def progress(
    description: str, total: int | Callable[[], int] | None, *, shown: bool = True
) -> Iterator[Callable[[int], None]]:
    """Show a bar, below any other; call the value with each amount done, from any thread."""
    if not shown or _hidden.is_set() or not sys.stderr.isatty():
        yield lambda amount: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with ExitStack() as stack:
        if not _displays:
            display = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            _displays.append(stack.enter_context(display))
            stack.callback(_displays.clear)
        display = _displays[0]
        task = display.add_task(description, total=total() if callable(total) else total)
        stack.callback(display.remove_task, task)
        yield lambda amount: display.advance(task, amount)
