"""Errors that are the user's to fix; the CLI prints them without a traceback."""

from collections.abc import Iterable


class SegkitError(Exception):
    """Base of every error whose message is written for the user."""


class InputError(SegkitError, ValueError):
    """A file cannot be read. The message names the file, the line if known, and the cause."""


class NotATranscript(InputError):
    """A file is something else, such as a recording. In a folder it is skipped, not an error."""


class OptionError(SegkitError, ValueError):
    """An option is unknown, invalid, or cannot be honoured."""


class PluginError(SegkitError):
    """A plugin failed to load, raised, or broke its interface's contract."""


class SkippedFile(UserWarning):
    """A file in a corpus was left out, since it is no transcript."""


def unknown(what: str, name: str, choices: Iterable[str]) -> OptionError:
    """The error for a name that is not among `choices`, with the nearest ones."""
    import difflib  # Only a failing run needs it.

    valid = sorted(choices)
    nearest = difflib.get_close_matches(name.lower(), valid, n=3, cutoff=0.5)
    hint = f" Did you mean {' or '.join(map(repr, nearest))}?" if nearest else ""
    listing = ", ".join(valid[:40]) + (", ..." if len(valid) > 40 else "")
    return OptionError(f"unknown {what} {name!r}.{hint} Valid: {listing or 'there are none'}.")


def error_message(error: BaseException) -> str:
    """An error's message, with its type unless it was written for the user."""
    return str(error) if isinstance(error, SegkitError) else f"{type(error).__name__}: {error}"
