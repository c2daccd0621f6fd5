"""Notes for the person who is waiting. Unlike a transcript's notes, they enter no result."""

import sys
from functools import cache

import segkit


def say(message: str) -> None:
    """Print a note on standard error."""
    print(f"note: {segkit.printable(message)}", file=sys.stderr)


say_once = cache(say)
