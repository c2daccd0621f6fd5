"""Results go to standard output or a file; everything else goes to standard error."""

import os
import sys
from collections.abc import Iterable

from segkit.errors import OptionError
from segkit.io.display import printable
from segkit.io.safe_write import check_target, encoded, write_atomically
from segkit.pipeline.settings import Settings


def say(message: str) -> None:
    """Print a message, which may quote a transcript."""
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)


def show(content: str | bytes) -> None:
    """Print a result, in UTF-8 whatever the locale."""
    if isinstance(content, bytes) and sys.stdout.isatty():
        raise OptionError("this format is not text; name a file with --output")
    sys.stdout.flush()
    try:
        sys.stdout.buffer.write(encoded(content))
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        # Else Python tries the rest again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise OptionError(f"standard output cannot be written: {error.strerror}") from None


def check_output(settings: Settings, inputs: Iterable[str]) -> None:
    """Refuse a bad `--output` before any work is done."""
    if str(settings.output).endswith(("/", os.sep)):
        raise OptionError(f"{settings.output}: names a folder, but this command writes one file")
    if path := settings.output_path:
        check_target(path, force=settings.force, inputs=[*inputs, *settings.files])


def deliver(content: str | bytes, settings: Settings) -> None:
    """Print a result, or write it to `--output`."""
    if path := settings.output_path:
        write_atomically(path, content)
    else:
        show(content)
