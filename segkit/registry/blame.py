"""Names the component at fault when a plugin raises."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from segkit.errors import PluginError, SegkitError, error_message
from segkit.interfaces import Component
from segkit.registry.redaction import secrets_of, without_secrets
from segkit.registry.registry import name_of


@contextmanager
def blame(component: Component) -> Iterator[None]:
    """Turn an unexpected exception into a `PluginError` that names the component.

    The component's secrets are taken out of any error's message.
    """
    try:
        yield
    except MemoryError:
        raise
    except SegkitError as error:
        error.args = (without_secrets(str(error), secrets_of(component).values()),)
        raise
    except (Exception, SystemExit) as error:
        # It may have called another, as a segmenter calls the language's `stem`.
        owners = (frame.f_locals.get("self") for frame, _ in traceback.walk_tb(error.__traceback__))
        last = [component, *(owner for owner in owners if isinstance(owner, Component))][-1]
        inner = f" in {kind_and_name(last)}" if last.kind != component.kind else ""
        message = error_message(error)
        shown = without_secrets(
            message, [*secrets_of(component).values(), *secrets_of(last).values()]
        )
        # A traceback would print the cause's own message.
        cause = error if shown == message else None
        raise PluginError(f"{kind_and_name(component)} failed{inner}: {shown}") from cause


def kind_and_name(component: Component) -> str:
    """A component as messages call it: its kind and name."""
    return f"{component.kind} {name_of(component)!r}"
